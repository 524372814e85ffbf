#include "oracles/models/reflected.h"

#include <algorithm>
#include <vector>

#include "oracles/models/piecewise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/models/reflected.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Joins the smooth factor in `out` with the periodic one, whose relative error is `periodic_error`.
void join_factors(Family family, const double* periodic, double periodic_error, uint32_t count,
                  Enclosures out) {
  const hn::ScalableTag<double> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto low = hn::LoadU(d, out.low + i);
    const auto high = hn::LoadU(d, out.high + i);
    const auto smooth = hn::MulAdd(low + high, hn::Set(d, 0.5), hn::LoadU(d, out.lead + i));
    // 2^-50 of each operand covers the roundings here.
    const auto smooth_error =
        hn::MulAdd(hn::Abs(smooth), hn::Set(d, 0x1p-50), (high - low) * hn::Set(d, 0.51));
    const auto factor = hn::LoadU(d, periodic + i);
    const auto factor_error = hn::Abs(factor) * hn::Set(d, periodic_error + 0x1p-50);
    const bool product = family == Family::gamma;
    const auto error = product ? hn::MulAdd(smooth_error, hn::Abs(factor), factor_error * hn::Abs(smooth))
                               : smooth_error + factor_error;
    hn::StoreU(product ? smooth * factor : smooth + factor, d, out.lead + i);
    hn::StoreU(hn::Neg(error), d, out.low + i);
    hn::StoreU(error, d, out.high + i);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {
namespace {

HWY_EXPORT(join_factors);

// From here on gamma is below 2^-270 at every input of 24 bits: the periodic factor is under 2^24, and
// gamma(65) is over 2^295.
constexpr double vanishes_from = -64;

Expr smooth_factor(Family family) {
  const Expr log_gamma = call("lgamma", 1.0 - Expr::variable(0));
  return family == Family::gamma ? call("exp", -log_gamma) : -log_gamma;
}

// The periodic factor, with gamma's sign, at each input of two periods and a block beyond.
struct PeriodicFactor {
  std::vector<double> values;
  double relative_error = 0;

  PeriodicFactor(Family family, uint32_t period) : values(2 * period + block_size + 16) {
    const Expr factor = Expr::pi() / call("sin", Expr::pi() * Expr::variable(0));
    // It starts one step after the pole, and ends at 1/2.
    Piecewise model(family == Family::gamma ? factor : call("log", factor),
                    {1.0 / period, 1.0 / period, period / 2});
    const auto lanes = std::make_unique<EnclosureLanes>();
    for (uint32_t first = 0; first < period / 2; first += block_size) {
      const uint32_t count = std::min(block_size, period / 2 - first);
      model.enclose(first, count, lanes->view());
      for (uint32_t i = 0; i < count; ++i) {
        const double value = lanes->lead[i] + (lanes->low[i] + lanes->high[i]) / 2;
        relative_error = std::max(relative_error, 0x1p-51 + 0.51 * (lanes->high[i] - lanes->low[i]) / value);
        const uint32_t distance = first + i + 1;
        values[period + distance] = values[2 * period - distance] = value;
        values[distance] = values[period - distance] = family == Family::gamma ? -value : value;
      }
    }
    values[0] = values[period] = value_at_poles(family);
    for (size_t i = size_t{2} * period; i < values.size(); ++i) values[i] = values[i - size_t{2} * period];
  }
};

// The binade starts at an even integer, so gamma is negative in its first period.
class ReflectedModel final : public Model {
 public:
  ReflectedModel(Family family, const Grid& grid, uint32_t period)
      : family_(family), period_(period), smooth_(smooth_factor(family), grid), periodic_(family, period) {}

  void enclose(uint32_t first, uint32_t count, Enclosures out) override {
    smooth_.enclose(first, count, out);
    HWY_DYNAMIC_DISPATCH(join_factors)
    (family_, &periodic_.values[first % (2 * period_)], periodic_.relative_error, count, out);
  }

 private:
  Family family_;
  uint32_t period_;
  Piecewise smooth_;
  PeriodicFactor periodic_;
};

class VanishingGamma final : public Model {
 public:
  explicit VanishingGamma(uint32_t period) : period_(period) {}

  [[nodiscard]] bool gives_plain_values() const override { return false; }

  void enclose(uint32_t first, uint32_t count, Enclosures out) override {
    for (uint32_t i = 0; i < count; ++i) {
      const bool negative = ((first + i) & period_) == 0;
      const bool pole = ((first + i) & (period_ - 1)) == 0;
      out.lead[i] = pole ? value_at_poles(Family::gamma) : (negative ? -0.0 : 0.0);
      out.low[i] = negative ? -0x1p-270 : least_remainder;
      out.high[i] = negative ? -least_remainder : 0x1p-270;
    }
  }

 private:
  uint32_t period_;
};

}  // namespace

double value_at_poles(Family family) {
  return family == Family::gamma ? std::numeric_limits<double>::quiet_NaN()
                                 : std::numeric_limits<double>::infinity();
}

std::unique_ptr<Model> make_reflected_model(Family family, const Grid& grid) {
  const auto period = static_cast<uint32_t>(-1 / grid.step);
  if (family == Family::gamma && grid.origin <= vanishes_from)
    return std::make_unique<VanishingGamma>(period);
  return std::make_unique<ReflectedModel>(family, grid, period);
}

}  // namespace lastbit
#endif
