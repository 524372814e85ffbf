// The explanations of wrong results. One is named only when its model reproduces the kernel's outputs.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace lastbit {

enum class Cause : uint32_t {
  truncation,
  rounds_up,
  rounds_down,
  rounds_to_nearest,
  ties_away,
  ties_to_even,
  double_rounding,
  value_as_bits,
  bits_as_value,
  low_precision,
  low_precision_input,
  // These are shown by experiments on inputs of their own.
  narrow_accumulator,
  narrow_operands,
  one_pass_variance,
  no_max,
  row_cross_talk,
};

struct CauseInfo {
  std::string_view name;
  std::string_view words;  // With a place for the number of significant bits, if it has one.
};

constexpr std::array cause_table{
    CauseInfo{"truncation", "rounds toward zero"},
    CauseInfo{"rounds-up", "rounds up"},
    CauseInfo{"rounds-down", "rounds down"},
    CauseInfo{"rounds-to-nearest", "rounds to nearest"},
    CauseInfo{"ties-away", "rounds ties away from zero"},
    CauseInfo{"ties-to-even", "rounds ties to even"},
    CauseInfo{"double-rounding", "rounds twice, first to {} significant bits"},
    CauseInfo{"value-as-bits", "stores the value, as an integer, where its bits belong"},
    CauseInfo{"bits-as-value", "takes the bits, as an integer, for the value"},
    CauseInfo{"low-precision", "keeps only {} significant bits of its result"},
    CauseInfo{"low-precision-input", "keeps only {} significant bits of its input"},
    CauseInfo{"narrow-accumulator", "adds with at most {} significant bits"},
    CauseInfo{"narrow-operands", "keeps only {} significant bits of its operands"},
    CauseInfo{"one-pass-variance", "takes the variance as the mean square less the squared mean"},
    CauseInfo{"no-max", "takes exp without first subtracting the maximum"},
    CauseInfo{"row-cross-talk", "lets in elements that the output does not depend on"},
};

constexpr const CauseInfo& info(Cause kind) { return cause_table[std::to_underlying(kind)]; }

struct Explanation {
  Cause kind;
  uint32_t bits = 0;
  uint64_t inputs = 0;     // On which it was tried, without one miss.
  uint64_t explained = 0;  // The wrong results among them.

  bool operator==(const Explanation&) const = default;
};

}  // namespace lastbit
