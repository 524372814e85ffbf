// The right answers for a block of inputs, as the judge reads them.
#pragma once

#include <optional>

#include "oracles/inputs/block.h"

namespace lastbit {

// What holds for all of a full block's exact values. Most blocks are judged from this alone.
struct Outline {
  // Except in a `mixed` block, whose values are only known to be normal, they share a sign and an ulp.
  enum class Kind { normal, below_normal, mixed, infinite, nan };

  Kind kind;
  Bits sign = 0;
  int ulp_exponent = 0;
  // Bounds on the answers' magnitudes, and one up to which no gap is wider than any lane's ulp.
  Bits least = 0;
  Bits most = 0;
  Bits top = 0;
  // Bounds on every lane's offset.
  double low = 0;
  double high = 0;
};

constexpr double estimate_unit = 0x1p-32;

// A lane's offset is (|exact| - |want|) / ulp(exact). Word is uint32_t, or uint64_t for 64-bit outputs.
template <class Word>
struct ReferenceBlock {
  Lanes<Word> want{};

  // Offsets in estimate units. Only blocks with an outline and outputs of up to 32 bits have them.
  Lanes<float> estimate{};

  // Bounds as an Answer has them, but they may span zero unless `want` is zero or a power of two.
  Lanes<double> low{};
  Lanes<double> high{};

  std::optional<Outline> outline;
  double estimate_error = 0;  // In ulps.
};

}  // namespace lastbit
