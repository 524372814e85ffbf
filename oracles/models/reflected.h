// The gammas among their poles, by reflection: |gamma(x)| = (pi / |sin(pi x)|) / gamma(1 - x).
//
// The first factor depends only on the distance to the nearest integer, so one model of it serves every gap
// between two poles. The second is smooth.
#pragma once

#include "oracles/models/model.h"

namespace lastbit {

// For a negative binade, from -4 on, that has fractions.
std::unique_ptr<Model> make_reflected_model(Family family, const Grid& grid);

// What C's Annex F gives at a negative integer.
double value_at_poles(Family family);

}  // namespace lastbit
