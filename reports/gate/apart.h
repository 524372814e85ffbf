// Whether budgets expect a difference between machines.
#pragma once

#include "reports/diff/diff.h"
#include "reports/gate/assess.h"

namespace lastbit {

// The most whole steps by which the two sides can differ, excused inputs aside; any_distance if a NaN or an
// infinity leaves that open. It is exact where all differing inputs are known, and else adds both sides'
// errors.
uint64_t bound_on_distance(const Difference& difference, const Budgets& budgets);

// The least max_apart among the rules for this result. A rule without one counts as `otherwise`.
uint64_t allowed_distance(Evidence result, const Budgets& budgets, uint64_t otherwise);

bool may_skip(Evidence result, const Budgets& budgets);

// Why the budgets do not expect the comparison's outcome; empty if they do.
std::string why_unexpected(const Comparison& comparison, const Budgets& budgets, uint64_t otherwise);

}  // namespace lastbit
