// The right answers for a block of inputs, as the judge reads them.
#pragma once

#include <optional>

#include "oracles/inputs/block.h"

namespace lastbit {

// What is known of a whole block whose exact values are all NaN, or have one sign and one ulp.
struct Uniform {
  enum class Kind { normal, below_normal, infinite, nan };

  Kind kind;
  Bits sign = 0;
  int ulp_exponent = 0;
  // Bounds on the answers' magnitudes, and the last magnitude before the gap doubles.
  Bits least = 0;
  Bits most = 0;
  Bits top = 0;
  // Bounds on every lane's offset.
  double low = 0;
  double high = 0;
};

// A lane's offset is (|exact| - |want|) / ulp(exact). Word is uint32_t, or uint64_t for 64-bit outputs.
template <class Word>
struct ReferenceBlock {
  Lanes<Word> want{};
  std::optional<Uniform> uniform;

  // How much has been worked out. Most blocks are judged without the later stages.
  enum class Detail { answers, estimates, bounds } detail = Detail::answers;

  // Each offset is in estimate + [estimate_low, estimate_high]. Only a uniform block has estimates.
  Lanes<double> estimate{};
  double estimate_low = 0;
  double estimate_high = 0;

  // Bounds as an Answer has them, but they may span zero unless `want` is zero or a power of two.
  Lanes<double> low{};
  Lanes<double> high{};
};

}  // namespace lastbit
