#include "oracles/models/periodic.h"

#include <algorithm>
#include <bit>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/models/periodic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Turns (cosines, sines) by the angle whose cosine and sine are given.
void rotate(Family family, double cosine, double sine, const double* cosines, const double* sines,
            uint32_t count, Enclosures out) {
  // As complex numbers, each factor is within 2^-53 of a unit, and each product adds at most sqrt(5) * 2^-53
  // (Brent, Percival and Zimmermann; less if fused). 24 of both come to under 78 * 2^-53.
  constexpr double rotation_error = 80 * 0x1p-53;
  const hn::ScalableTag<double> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto table_cosine = hn::LoadU(d, cosines + i);
    const auto table_sine = hn::LoadU(d, sines + i);
    const auto c = hn::NegMulAdd(hn::Set(d, sine), table_sine, hn::Set(d, cosine) * table_cosine);
    const auto s = hn::MulAdd(hn::Set(d, cosine), table_sine, hn::Set(d, sine) * table_cosine);
    auto value = family == Family::cosine ? c : s;
    auto error = hn::Set(d, rotation_error);
    if (family == Family::tangent) {
      // The angle is off by at most about rotation_error, and tan' = 1 + tan^2. Doubling covers the division,
      // and the growth of tan' while |tan| < 2^42. Beyond that this bound spans many ulps and decides
      // nothing.
      value = s / hn::CopySign(hn::Max(hn::Abs(c), hn::Set(d, 0x1p-60)), c);
      error = (error + error) * hn::MulAdd(value, value, hn::Set(d, 1));
    }
    hn::StoreU(value, d, out.lead + i);
    hn::StoreU(hn::Neg(error), d, out.low + i);
    hn::StoreU(error, d, out.high + i);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {
namespace {

HWY_EXPORT(rotate);

struct Rotations {
  std::vector<double> cosines;
  std::vector<double> sines;
};

Rotations rotation_by(double angle, bool half_turns) {
  Real cosine(53);
  Real sine(53);
  (half_turns ? mpfr_sinpi : mpfr_sin)(sine, Real::exactly(angle), MPFR_RNDN);
  (half_turns ? mpfr_cospi : mpfr_cos)(cosine, Real::exactly(angle), MPFR_RNDN);
  return {{mpfr_get_d(cosine, MPFR_RNDN)}, {mpfr_get_d(sine, MPFR_RNDN)}};
}

// By start + i * step for i below `count`, with one factor for each bit of i.
Rotations tabulate(double start, double step, uint32_t count, bool half_turns) {
  Rotations table = rotation_by(start, half_turns);
  table.cosines.resize(count + 16);
  table.sines.resize(count + 16);
  for (uint32_t size = 1; size < count; size *= 2) {
    const Rotations factor = rotation_by(step * size, half_turns);
    for (uint32_t i = 0; i < size; ++i) {
      table.cosines[size + i] = table.cosines[i] * factor.cosines[0] - table.sines[i] * factor.sines[0];
      table.sines[size + i] = table.sines[i] * factor.cosines[0] + table.cosines[i] * factor.sines[0];
    }
  }
  return table;
}

class PeriodicModel final : public Model {
 public:
  PeriodicModel(const Primitive& primitive, const Grid& grid)
      : family_(primitive.family),
        stride_(std::min(grid.count, block_size)),
        coarse_(tabulate(grid.origin, grid.step * stride_, grid.count / stride_, primitive.half_turns)),
        fine_(tabulate(0, grid.step, stride_, primitive.half_turns)) {}

  void enclose(uint32_t first, uint32_t count, Enclosures out) override {
    for (uint32_t done = 0; done < count;) {
      const uint32_t coarse = (first + done) / stride_;
      const uint32_t fine = (first + done) % stride_;
      const uint32_t length = std::min(count - done, stride_ - fine);
      HWY_DYNAMIC_DISPATCH(rotate)
      (family_, coarse_.cosines[coarse], coarse_.sines[coarse], &fine_.cosines[fine], &fine_.sines[fine],
       length, out + done);
      done += length;
    }
  }

 private:
  Family family_;
  uint32_t stride_;
  Rotations coarse_;
  Rotations fine_;
};

// A period of 2 that has few inputs: each of them from MPFR, so that the many exact ones stay exact.
class RepeatingModel final : public Model {
 public:
  RepeatingModel(const Primitive& primitive, const Grid& grid, uint32_t period) : period_(period) {
    Real value(53);
    for (uint32_t i = 0; i < period; ++i) {
      const bool exact = primitive.evaluate(value, Real::exactly(grid[i]), MPFR_RNDN) == 0;
      values_.push_back(mpfr_get_d(value, MPFR_RNDN));
      errors_.push_back(exact ? 0 : 0x1p-52 * std::abs(values_.back()));
    }
  }

  void enclose(uint32_t first, uint32_t count, Enclosures out) override {
    // Doubling the copies, since a period may be a single input.
    const uint32_t once = std::min(count, period_);
    for (uint32_t i = 0; i < once; ++i) {
      out.lead[i] = values_[(first + i) & (period_ - 1)];
      out.high[i] = errors_[(first + i) & (period_ - 1)];
      out.low[i] = -out.high[i];
    }
    for (uint32_t done = once; done < count; done *= 2) {
      for (double* lanes : {out.lead, out.low, out.high})
        std::copy_n(lanes, std::min(done, count - done), lanes + done);
    }
  }

 private:
  uint32_t period_;
  std::vector<double> values_;
  std::vector<double> errors_;
};

}  // namespace

std::unique_ptr<Model> make_periodic_model(const Primitive& primitive, const Grid& grid) {
  const double period = std::clamp(2 / std::abs(grid.step), 1.0, static_cast<double>(grid.count));
  if (primitive.half_turns && period <= block_size)
    return std::make_unique<RepeatingModel>(primitive, grid, static_cast<uint32_t>(period));
  return std::make_unique<PeriodicModel>(primitive, grid);
}

}  // namespace lastbit
#endif
