// Turns many small input ranges into the few that a person can read.
#pragma once

#include "reports/report/report.h"

namespace lastbit {

// Joins ascending parts in the same or neighbouring binades, and then bridges the narrowest gaps until at
// most eight are left. It never joins across the sign.
std::vector<CountedRange> join_ranges(const Format& format, const std::vector<CountedRange>& parts);

}  // namespace lastbit
