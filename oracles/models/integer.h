// floor, ceil, trunc, round and rint, which doubles compute exactly.
#pragma once

#include "oracles/models/model.h"

namespace lastbit {

// For a binade from 1/2 on that has fractions.
std::unique_ptr<Model> make_integer_model(Family family, const Grid& grid);

}  // namespace lastbit
