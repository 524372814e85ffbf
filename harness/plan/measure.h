// Measures a catalog's entries on a pool of workers, and makes the report.
#pragma once

#include <functional>

#include "harness/plan/work.h"
#include "reports/gate/budgets.h"

namespace lastbit {

struct MeasureOptions {
  Oracle oracle = Oracle::fast;
  unsigned jobs = 1;
  WorkerOptions workers{};
  std::vector<std::string> environment{};  // As --env has set it.
  Shard shard{};
  std::filesystem::path checkpoint{};  // Empty for none.
  bool resume = false;
};

// With the fraction done, and what is being measured.
using OnProgress = std::function<void(double, const Subject&)>;

// With no results yet.
Report begin_report(const Host& host, const MeasureOptions& options);

// Has the run work out what its report needs to decide these budgets.
void focus_on(const Budgets& budgets, Catalog& catalog);

// Each entry has its inputs.
Report measure(const Catalog& catalog, const MeasureOptions& options, const OnProgress& on_progress);

}  // namespace lastbit
