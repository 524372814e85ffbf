// Keeps exact what enclosures would blur: the sine of 30 degrees, or round(x / 0.1) at a tie.
#pragma once

#include "oracles/ops/expr.h"

namespace lastbit {

// The same value. Where a function steps or has half turns, its constants come so that a whole number stays
// whole, and its rational values are known.
Expr with_exact_steps(const Expr& expr);

}  // namespace lastbit
