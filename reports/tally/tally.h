// What the judge has seen: integers, bits and witnesses only. Merging is associative and commutative, so
// a result does not depend on how its work was divided.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "oracles/exact/ulps.h"
#include "oracles/inputs/block.h"
#include "oracles/support/digest.h"
#include "reports/tally/cause.h"
#include "reports/tally/checksums.h"
#include "reports/tally/finding.h"
#include "reports/tally/focus.h"
#include "reports/tally/histogram.h"
#include "reports/tally/layout.h"
#include "reports/tally/tensor_figures.h"

namespace lastbit {

// One result, with its place in the array that the kernel was given.
struct Example {
  Input input{};
  Bits got = 0;
  Bits want = 0;
  Layout layout{};
  uint32_t index = 0;

  // The lowest input first; then full blocks before probes.
  [[nodiscard]] bool precedes(const Example& other) const {
    return std::tuple(input, layout.code(), index, got) <
           std::tuple(other.input, other.layout.code(), other.index, other.got);
  }
  void merge(const Example& other) {
    if (other.precedes(*this)) *this = other;
  }
  bool operator==(const Example&) const = default;
};

// Numeric errors are kept apart, so that a flushed subnormal does not hide the error everywhere else.
// `subnormal` has the inputs that are subnormal or whose exact value is below the normal range.
enum class Stratum : uint32_t { normal, subnormal, flushed };
constexpr std::array<std::string_view, 3> stratum_names{"normal", "subnormal", "flushed"};

template <class Kind>
struct InCell {
  Kind kind;
  uint32_t cell;

  auto operator<=>(const InCell&) const = default;
};

struct Peak {
  Ulps error;
  Example example;     // The first that reaches `error`.
  uint64_t steps = 0;  // The greatest distance from the correctly rounded result, which may be elsewhere.

  void merge(const Peak& other);
};

struct Occurrences {
  uint64_t count = 0;
  Example first;
  // Where a finding compares: what the sweep gave for first.input, or for the input before it if it is
  // non-monotonic. For `flags`, those that are wrong in the high byte and those raised in the low.
  Bits other = 0;
  Bits last = 0;  // The first argument of the last input.

  void merge(const Occurrences& more);
};

// A slice of the input set. Its digests are of residues: got - want, as bit patterns. A block that is all
// correctly rounded adds nothing, and so costs nothing.
struct Slice {
  Digest residues{};  // With all NaNs as one.
  Digest nan_bits{};
  uint64_t misrounded = 0;
  uint64_t excused = 0;  // Their residue is not zero, but they are right as well, or have no answer.
  uint64_t first_nan_ordinal = UINT64_MAX;
  Bits first_nan = 0;

  void merge(const Slice& other);
};

uint64_t blocks_per_slice(uint64_t set_size);
uint64_t slice_count(uint64_t set_size);

// Small input sets have their outputs stored whole, and no checksums.
constexpr bool keeps_outputs(size_t input_bits, uint64_t set_size) {
  return input_bits <= 16 && set_size <= 1 << 16;
}

struct Tally {
  Focus focus;  // Given, and the same in all tallies that merge.

  // Of the sweep: the one fixed layout of full blocks.
  uint64_t inputs = 0;
  uint64_t unjudged = 0;
  Histogram histogram{};
  std::map<InCell<Finding>, Occurrences> findings;
  std::map<uint64_t, Slice> slices;
  Checksums checksums;
  // Instead of checksums, for inputs of up to 16 bits.
  std::vector<Bits> residues;
  std::vector<Bits> nan_bits;

  // Of the inputs that also went through the probes, each counted once.
  uint64_t probed = 0;
  std::map<InCell<Finding>, Occurrences> probe_findings;
  Digest probe_digest;  // Of the results that are not those of a full block.

  // Of a search, which may meet an input twice.
  uint64_t searched = 0;
  std::map<InCell<Finding>, Occurrences> search_findings;

  std::vector<Explanation> causes;
  std::optional<TensorFigures> tensor;

  // Of all.
  std::map<InCell<Stratum>, Peak> peaks;
  std::map<size_t, Example> beyond_tolerance;  // The first, for each of focus.tolerances that has one.

  void merge(const Tally& other);
};

// Adds `value` to the map's entry, or makes it the first.
template <class Key, class Value>
void merge_into(std::map<Key, Value>& map, const Key& key, const Value& value) {
  const auto [entry, inserted] = map.try_emplace(key, value);
  if (!inserted) entry->second.merge(value);
}

// As bytes without the focus, between processes of one build. The first appends, and the second takes from
// the front.
void pack(const Tally& tally, std::vector<uint8_t>& bytes);
Tally unpack_tally(std::span<const uint8_t>& bytes);

}  // namespace lastbit
