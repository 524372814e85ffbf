// sin, cos and tan of large arguments, by angle addition.
//
// Neighbouring inputs may be many periods apart, but each is a sum of at most 24 powers of two. So
// (cos x, sin x) is a product of at most 24 rotations, each taken from MPFR.
#pragma once

#include "oracles/models/model.h"

namespace lastbit {

// For a binade of normal numbers.
std::unique_ptr<Model> make_periodic_model(const Primitive& primitive, const Grid& grid);

}  // namespace lastbit
