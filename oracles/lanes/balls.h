// Lanes of double-double numbers with proved radii, and the vector code that computes with them.
#pragma once

#include "oracles/models/piece.h"

namespace lastbit {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

// So many at a time that an expression's steps stay in the nearest cache.
constexpr uint32_t chunk_size = 256;

// Each value is within `radius` of high + low, and `high` is that sum rounded. A NaN in `high` is the value.
// An infinite radius means that nothing is known; so it is for infinities, and outside the modelled range.
struct alignas(64) Balls {
  using Part = std::array<double, chunk_size + 8>;  // With room for a model's last vector.
  Part high;
  Part low;
  Part radius;
};

// As a radius, in a last step only: the value lies beyond `high`, by no more than `low`.
constexpr double one_sided = -1;

// A piece that holds between its points, with what evaluating it needs.
struct Curve {
  Piece piece;
  double center = 0;
  double inverse_radius = 0;
  // Bounds on the derivative by u: of the polynomial, and of its terms that are in plain doubles.
  double steepness = 0;
  double late_steepness = 0;
};

// Each takes the number of lanes last, and may write one vector past them.
struct BallArithmetic {
  using One = void (*)(const Balls&, Balls&, uint32_t);
  using Two = void (*)(const Balls&, const Balls&, Balls&, uint32_t);

  void (*decode)(const Format&, const Column&, uint32_t first, Balls&, uint32_t);
  void (*enclose)(const Balls&, Enclosures, uint32_t);
  void (*follow)(const Curve&, const Balls&, Balls&, uint32_t begin, uint32_t end);
  Two add, multiply, divide;
  One negate, magnitude, square_root;
  void (*by_sign)(const Balls& test, const Balls& if_negative, const Balls& if_positive, Balls&, uint32_t);
  void (*choose)(Family, const Balls&, const Balls&, Balls&, uint32_t);  // fmin and its kin, and copysign.
  void (*whole)(Family, const Balls&, Balls&, uint32_t);
};

BallArithmetic ball_arithmetic();

}  // namespace lastbit
