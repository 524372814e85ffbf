// Groups the targets on which a case came out the same.
#pragma once

#include <string>
#include <vector>

#include "reports/report/case_filter.h"
#include "reports/report/report.h"

namespace lastbit {

struct Agreement {
  const Result* result;  // The first of them.
  std::string targets;   // Separated by spaces.
};

// In the report's order, skipped results included.
std::vector<Agreement> agreements(const Report& report, const CaseFilter& filter);

}  // namespace lastbit
