// The judge's vector loops. Those that take `begin` and `end` may read and write one vector past the end.
#pragma once

#include <limits>

#include "oracles/reference/reference_block.h"
#include "reports/tally/tally.h"

namespace lastbit {

// What the judge knows of a lane, as bits.
namespace mark {

constexpr uint32_t of(Finding finding) { return 1U << static_cast<uint32_t>(finding); }
constexpr uint32_t of(Stratum stratum) { return 1U << (17 + static_cast<uint32_t>(stratum)); }
constexpr uint32_t findings = 2 * of(Finding::undecided) - 1;
constexpr uint32_t numeric = of(Stratum::normal) | of(Stratum::subnormal) | of(Stratum::flushed);
constexpr uint32_t gave_nan = 1U << 20;

// Bits alone cannot classify these rare lanes.
constexpr uint32_t as_if_input_flushed = 1U << 21;
constexpr uint32_t as_if_result_flushed = 1U << 22;
constexpr uint32_t at_min_normal = 1U << 23;
constexpr uint32_t one_step_from_infinity = 1U << 24;
constexpr uint32_t excused = 1U << 25;
constexpr uint32_t open_questions =
    as_if_input_flushed | as_if_result_flushed | at_min_normal | one_step_from_infinity;

}  // namespace mark

struct Extent {
  int64_t least;
  int64_t most;
};

// Lanes whose inputs share a cell, and all have a subnormal argument or all have none.
struct Span {
  uint32_t begin;
  uint32_t end;
  uint32_t cell;
  bool subnormal;
  // If subnormal: the answers for +0 and for the zero of the inputs' sign. With several arguments there are
  // none, and any wrong result may be a flush.
  std::optional<std::array<Bits, 2>> as_if_flushed{};
  Extent range{};  // The op's, as signed magnitudes.
};

struct Residues {
  Extent steps{0, 0};
  // A bound on the errors, if there were estimates and no step is longer than an ulp.
  double bound = std::numeric_limits<double>::infinity();
  bool as_bytes = false;
};

template <class Word>
struct Findings {
  Lanes<Word> residue{};  // got - want, with all NaNs as one.
  Lanes<Word> nan_bits{};
  Lanes<Word> marks{};
  // Whole steps from want to got: their number, and signed but capped. Zero without a numeric error.
  Lanes<Word> distance{};
  Lanes<Word> steps{};
};

struct Survey {
  uint32_t marks;  // Of any lane.
  Extent steps;
  Extent ordinals;  // Of the results with a numeric error: magnitudes, negated if the sign is not want's.
};

// The size of each lane's error is in whole + [lower, upper], with the sums taken exactly.
struct Errors {
  Lanes<double> whole{};
  Lanes<double> lower{};
  Lanes<double> upper{};
};

struct Marked {
  uint32_t count;
  uint32_t first;
  uint32_t last;
};

struct RightResults {
  uint32_t nans;
  Extent sizes;  // Of the answers.
};

template <class Word>
struct Passes {
  // Between a kernel's arrays, of `bytes` bytes an element, and words.
  void (*count_up)(Bits first, void* inputs, size_t bytes);
  void (*fill)(Bits bits, void* outputs, size_t bytes);
  void (*widen)(const Format&, const void* outputs, Word* words);
  // In a format with one zero, that zero takes the answer's sign.
  void (*sign_zeros)(const Format&, const Word* got, const Word* want, Word* signed_results);

  // For whole blocks.
  // If they are all small, the residues may go to `bytes` instead, unless that is null.
  Residues (*subtract)(const Word* got, const ReferenceBlock<Word>&, bool with_estimates, Word* residue,
                       int8_t* bytes);
  bool (*all_same)(const Word* got);
  Extent (*magnitudes)(const Format&, const Word* got);
  void (*orient)(const Format&, const Word* residue, const Word* want, Word* steps);
  // A bound on the numeric errors, from estimates.
  double (*bound_by_values)(const Format&, const Word* got, const ReferenceBlock<Word>&);
  uint32_t (*count_at_least)(const Word* signed_words, int32_t threshold);
  // Small residues are counted and hashed as bytes, four times as fast.
  bool (*fit_bytes)(const Word* signed_words);
  void (*narrow)(const Word* signed_words, int8_t* bytes);
  uint32_t (*count_bytes_at_least)(const int8_t* bytes, int32_t threshold);
  uint32_t (*count_nonzero)(const Word* words);
  // The lanes after `begin` whose result is below that of the lane before, or above it if `falling`.
  Marked (*find_reversals)(const Format&, const Word* got, uint32_t begin, uint32_t end, bool falling);
  // The same in a whole block of numbers that share a sign, by their magnitudes.
  Marked (*find_plain_reversals)(const Word* got, bool falling);
  // Nothing unless every result is its answer, or NaN where that is.
  std::optional<RightResults> (*check_right)(const Format&, const Word* got, const ReferenceBlock<Word>&,
                                             Word* nan_bits);
  // The largest offsets in the normal and the subnormal stratum, or -1 for one without a number. The lanes
  // from `subnormal.least` to `subnormal.most` have a subnormal input.
  std::array<double, 2> (*largest_offsets)(const Format&, const ReferenceBlock<Word>&, Extent subnormal);

  Survey (*survey)(const Format&, const Span&, const Word* got, const ReferenceBlock<Word>&, Findings<Word>&);
  void (*measure)(const Format&, const Span&, const Word* got, const ReferenceBlock<Word>&, Errors&);

  // Over the lanes that have one of the marks in `mask`. They rely on zeros after the span.
  Marked (*select)(const Span&, const Word* marks, uint32_t mask);
  Word (*largest_distance)(const Span&, const Findings<Word>&, uint32_t mask);
  // The first lane whose error may exceed `bar`, or the one that may by most; span.end if none may.
  uint32_t (*first_over)(const Span&, const Word* marks, uint32_t mask, const Errors&, double bar);
  uint32_t (*most_over)(const Span&, const Word* marks, uint32_t mask, const Errors&, double bar);
};

template <class Word>
Passes<Word> passes(const Format& out);

}  // namespace lastbit
