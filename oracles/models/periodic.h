// sin, cos and tan of large arguments, by angle addition.
//
// Neighbouring inputs may be many periods apart, but each is a sum of at most 24 powers of two. So
// (cos x, sin x) is a product of at most 24 rotations, each taken from MPFR.
#pragma once

#include "oracles/models/model.h"

namespace lastbit {

// For a call of one of them: whether its angle is a x + b, and for half turns a plain multiple of x.
bool has_periodic_model(const Expr& expr);

// Null if the angle's constants are too large, or no numbers.
std::unique_ptr<Model> make_periodic_model(const Expr& expr, const Grid& grid);

}  // namespace lastbit
