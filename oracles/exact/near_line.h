// An expression as a rational line and a little more, as tanh(x) / 5 is near zero and far from it. An
// enclosure of the whole would lose that little beside the rounding of 1 / 5.
#pragma once

#include "oracles/exact/interval.h"

namespace lastbit {

struct NearLine {
  std::array<mpq_class, 2> ends;  // The line's values at the two inputs.
  int side;  // The sign of the value less the line, throughout. Zero if the value is the line.
};

// For an expression of one argument, at every input from one to the other. They may be the same.
// Nothing unless it stays within `near` of a line, and on one side.
std::optional<NearLine> near_line(const Expr& expr, std::array<double, 2> x, double near,
                                  mpfr_prec_t precision);

}  // namespace lastbit
