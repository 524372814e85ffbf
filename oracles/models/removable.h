// Quotients such as sin(x) / x, which are 0 / 0 at zero. Near there, balls lose what cancels.
#pragma once

#include <optional>

#include "oracles/ops/expr.h"

namespace lastbit {

// A bound on the Taylor coefficient of this power anywhere from zero to `end`. Nothing if the expression has
// no such quotient, or is not smooth there.
std::optional<double> coefficient_from_zero(const Expr& expr, double end, int power);

}  // namespace lastbit
