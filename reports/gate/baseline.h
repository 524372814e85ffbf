// Holds a result to an earlier one on the same inputs.
#pragma once

#include "reports/gate/assess.h"

namespace lastbit {

// A higher maximum, overall or in any binade, and a new or more frequent finding.
std::vector<Failure> regressions(Evidence now, Evidence before, double slack_ulp);

// "0.9 → 1.1"; empty if the figures are the same.
std::string describe_change(const Result& now, const Result& before);

}  // namespace lastbit
