// Classifies every result of a block and raises the tally's peaks. It handles any block and any results.
#pragma once

#include <functional>

#include "harness/judge/peak_finder.h"

namespace lastbit {

template <class Word>
class Inspector {
 public:
  // Called for each span that has findings, with their marks, while lanes().marks describes it.
  using OnFindings = std::function<void(const Span&, uint32_t marks)>;

  struct Summary {
    uint32_t marks = 0;
    Extent steps{0, 0};
    uint32_t numeric = 0;
    uint32_t excused = 0;  // Not misrounded, though their residue is not zero.
    uint32_t unjudged = 0;
  };

  explicit Inspector(Reference<Word>& reference);

  Summary inspect(const Outputs<Word>& outputs, Tally& tally, const OnFindings& on_findings);

  // After inspect(), zero past the block's last input.
  Findings<Word>& lanes() { return lanes_; }

  [[nodiscard]] const std::array<Bits, 2>& answers_at_zeros() const { return at_zeros_; }

  // The op's range, rounded outward, as signed magnitudes.
  [[nodiscard]] Extent range() const { return range_; }

 private:
  [[nodiscard]] uint32_t may_be_second_answers(const InputBlock& inputs) const;
  [[nodiscard]] Span span_from(const Outputs<Word>& outputs, uint32_t begin, const Focus& focus) const;
  void inspect_span(const Outputs<Word>& outputs, const Span& span, Tally& tally,
                    const OnFindings& on_findings, Summary& summary);
  void check_tolerance(const Outputs<Word>& outputs, const Span& span, const Tolerance& tolerance,
                       Tally& tally);
  bool under_bar(const Outputs<Word>& outputs, const Survey& survey, double bar);
  uint32_t answer_open_questions(const Outputs<Word>& outputs, const Span& span, Summary& summary);
  bool is_flush(const Outputs<Word>& outputs, uint32_t lane, uint32_t marks);
  bool is_as_if_flushed(Input input, Bits got);

  Findings<Word> lanes_;
  PeakFinder<Word> peaks_;
  Reference<Word>& reference_;
  Signature formats_;
  std::array<Bits, 2> at_zeros_;  // The answers for +0 and -0.
  Extent range_;
  bool has_second_answers_;
  std::map<Input, Bits> flushed_answers_;
  Passes<Word> passes_ = passes<Word>(*formats_.out);
};

}  // namespace lastbit
