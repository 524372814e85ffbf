// What every certified model gives: enclosures of an op's values for runs of neighbouring inputs.
#pragma once

#include <cmath>
#include <memory>

#include "oracles/exact/exact.h"
#include "oracles/inputs/block.h"

namespace lastbit {

// Evenly spaced inputs, such as a binade's. All of them are exact in a double.
struct Grid {
  double origin;
  double step;
  uint32_t count;  // A power of two.

  static Grid of_binade(const Format& format, uint32_t binade) {
    const Bits start = format.binade_start(binade);
    const double origin = format.to_double(start);
    return {origin, std::copysign(std::ldexp(1.0, format.gap_exponent(start)), origin),
            static_cast<uint32_t>(format.min_normal())};
  }
  double operator[](uint32_t index) const { return origin + step * index; }
};

// Each value lies in [lead + low, lead + high], with the sums taken exactly. A value that is not zero has
// the sign of its lead, and a lead of NaN or infinity is the value. Writers may overrun by one vector.
struct Enclosures {
  double* lead;
  double* low;
  double* high;

  Enclosures operator+(uint32_t lanes) const { return {lead + lanes, low + lanes, high + lanes}; }
};

struct EnclosureLanes {
  Lanes<double> lead{};
  Lanes<double> low{};
  Lanes<double> high{};

  Enclosures view() { return {lead.data(), low.data(), high.data()}; }
};

// Bounds this wide decide nothing, so MPFR is asked.
constexpr double no_bound = 0x1p600;

// Models that work between a grid's points keep to this range, where no rounding error underflows.
constexpr double least_modelled = 0x1p-850;
constexpr double most_modelled = 0x1p990;

// Stands for a remainder that is not zero but has no lower bound. For outputs of up to 32 bits it is less
// than least_offset ulps, so it says no more than the sign does.
constexpr double least_remainder = 0x1p-700;

// Stands for a finite value beyond every format's range.
constexpr double overflowed = 0x1p1000;

struct Piece;

// An op on one binade of its input.
class Model {
 public:
  virtual ~Model() = default;

  // For at most a block of consecutive grid points.
  virtual void enclose(uint32_t first, uint32_t count, Enclosures out) = 0;

  // Whether each lead is within +-high of its value, with no more to it.
  [[nodiscard]] virtual bool gives_plain_values() const { return true; }

  // The polynomial that covers this point, if the model is made of such.
  virtual const Piece* piece_at(uint32_t /*index*/) { return nullptr; }
};

std::unique_ptr<Model> make_model(const Exact& exact, uint32_t binade);

}  // namespace lastbit
