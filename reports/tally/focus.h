// What a run works out beyond the usual, so that its report can decide a given budget.
#pragma once

#include <vector>

#include "oracles/inputs/input_set.h"

namespace lastbit {

// A result meets it if |error| <= atol + rtol * |exact|, or if its figure in ulp is at most max_ulp.
struct Tolerance {
  BitRange inputs;
  double atol = 0;
  double rtol = 0;
  double max_ulp = -1;

  // An error in ulp that is within atol and rtol for all answers between these magnitudes.
  [[nodiscard]] double sure_ulps(const Format& format, Bits least, Bits most) const;

  bool operator==(const Tolerance&) const = default;
};

// Errors and findings are tallied by cell. The cells are the input's binades, divided further at the cuts.
struct Focus {
  std::vector<Bits> cuts;             // Ascending. Each starts a cell, and none starts a binade.
  std::vector<Tolerance> tolerances;  // Each covers whole cells.

  [[nodiscard]] uint32_t cell_of(const Format& format, Bits input) const {
    return format.binade(input) + static_cast<uint32_t>(std::ranges::upper_bound(cuts, input) - cuts.begin());
  }
  [[nodiscard]] Bits last_in_cell(const Format& format, Bits input) const {
    const auto next = std::ranges::upper_bound(cuts, input);
    return std::min(input | (format.min_normal() - 1), next != cuts.end() ? *next - 1 : format.all_bits());
  }
  // By cell number.
  [[nodiscard]] std::vector<BitRange> cells(const Format& format) const;

  [[nodiscard]] const Tolerance* tolerance_at(Bits input) const {
    const auto found = std::ranges::find_if(
        tolerances, [&](const Tolerance& tolerance) { return tolerance.inputs.holds(input); });
    return found != tolerances.end() ? &*found : nullptr;
  }
};

}  // namespace lastbit
