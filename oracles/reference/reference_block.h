// The right answers for a block of inputs, as the judge reads them.
#pragma once

#include <optional>

#include "oracles/exact/exact.h"
#include "oracles/inputs/block.h"

namespace lastbit {

// What holds for all of a full block's exact values. Most blocks are judged from this alone.
struct Outline {
  // In the first two they share a sign and an ulp. Those of a `mixed` block are only known to be normal, and
  // an `integer` one has only the bounds on its offsets.
  enum class Kind { normal, below_normal, mixed, infinite, nan, integer, unjudged };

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

  // In a `mixed` block, each estimate's own error, which may be far below `estimate_error`.
  Lanes<float> own_error{};
  // Bounds as an Answer has them, but they may span zero unless `want` is zero or a power of two.
  Lanes<double> low{};
  Lanes<double> high{};

  // Counts the lanes that are not judged. While it is zero, `standing` is stale.
  uint32_t unanswered = 0;
  Lanes<Standing> standing{};
  std::optional<Outline> outline;
  double estimate_error = 0;  // In ulps.

  [[nodiscard]] Standing standing_of(uint32_t lane) const {
    if (outline && outline->kind == Outline::Kind::unjudged) return Standing::unjudged;
    return unanswered == 0 ? Standing::judged : standing[lane];
  }
  void leave_unanswered(uint32_t lane, Standing why) {
    if (unanswered++ == 0) standing.fill(Standing::judged);
    standing[lane] = why;
  }
};

}  // namespace lastbit
