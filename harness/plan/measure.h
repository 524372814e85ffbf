// Measures a catalog's entries on a pool of workers, and makes the report.
#pragma once

#include <functional>

#include "harness/plan/catalog.h"

namespace lastbit {

struct MeasureOptions {
  std::string generator{InputSpec::quick};
  uint64_t seed = 0;
  std::string range{};  // As typed: each format rounds it for itself.
  Oracle oracle = Oracle::fast;
  unsigned jobs = 1;
  WorkerOptions workers{};
};

// With the fraction done, and what is being measured.
using OnProgress = std::function<void(double, const Subject&)>;

Report measure(const std::vector<Entry>& entries, const MeasureOptions& options,
               const OnProgress& on_progress);

}  // namespace lastbit
