// Gives the usual ways of writing a formula a form that interval arithmetic and series can follow.
#pragma once

#include "oracles/ops/expr.h"

namespace lastbit {

// The same value, without the cancellation of 1 + erf(x), the overflow of log(1 + exp(x)) and the like. It
// looks at the top node only.
Expr rewritten(const Expr& expr);

// log(1 + exp(x)), split because exp(x) leaves even MPFR's range.
Expr softplus(const Expr& x);

}  // namespace lastbit
