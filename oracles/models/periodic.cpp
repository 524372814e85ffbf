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

Rotations rotation_by(double angle) {
  Real cosine(53);
  Real sine(53);
  mpfr_sin_cos(sine, cosine, Real::exactly(angle), MPFR_RNDN);
  return {{mpfr_get_d(cosine, MPFR_RNDN)}, {mpfr_get_d(sine, MPFR_RNDN)}};
}

// By start + i * step for i below `count`, with one factor for each bit of i.
Rotations tabulate(double start, double step, uint32_t count) {
  Rotations table = rotation_by(start);
  table.cosines.resize(count + 16);
  table.sines.resize(count + 16);
  for (uint32_t size = 1; size < count; size *= 2) {
    const Rotations factor = rotation_by(step * size);
    for (uint32_t i = 0; i < size; ++i) {
      table.cosines[size + i] = table.cosines[i] * factor.cosines[0] - table.sines[i] * factor.sines[0];
      table.sines[size + i] = table.sines[i] * factor.cosines[0] + table.cosines[i] * factor.sines[0];
    }
  }
  return table;
}

class PeriodicModel final : public Model {
 public:
  PeriodicModel(Family family, const Grid& grid)
      : family_(family),
        stride_(std::min(grid.count, block_size)),
        coarse_(tabulate(grid.origin, grid.step * stride_, grid.count / stride_)),
        fine_(tabulate(0, grid.step, stride_)) {}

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

}  // namespace

std::unique_ptr<Model> make_periodic_model(Family family, const Grid& grid) {
  return std::make_unique<PeriodicModel>(family, grid);
}

}  // namespace lastbit
#endif
