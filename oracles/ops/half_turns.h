// Makes sines and cosines of rational multiples of pi exact, as those of whole degrees are.
#pragma once

#include "oracles/ops/expr.h"

namespace lastbit {

// The same value, in a form that shows sin(pi / 180 * x) to be a half at 30, and zero at 180.
Expr with_exact_half_turns(const Expr& expr);

}  // namespace lastbit
