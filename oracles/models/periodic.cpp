#include "oracles/models/periodic.h"

#include <algorithm>
#include <bit>
#include <complex>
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

constexpr int overrun = 16;  // For a vector.

struct Rotations {
  std::vector<double> cosines;
  std::vector<double> sines;
};

struct Nearest {
  double value = std::numeric_limits<double>::quiet_NaN();  // If no precision tells.
  bool exact = false;
};

// Within half an ulp and 2^-60 of the value, which keeps a rotation within 2^-53.
Nearest nearest_double(const Expr& expr, double x) {
  for (mpfr_prec_t precision = 63; precision < 600; precision *= 2) {
    const Interval value = lastbit::enclose(expr, std::array{Interval::point(x)}, precision);
    const double near = mpfr_get_d(value.low.value, MPFR_RNDN);
    if (value.is_point()) return {near, mpfr_cmp_d(value.low.value, near) == 0};
    const Interval width = subtract(value, value, precision);
    if (value.sign() == 0 || !width.known || mpfr_cmp_d(width.high.value, 0x1p-60 * std::abs(near)) > 0)
      continue;
    // No enclosure shows that sinpi(1/6) is a half.
    const std::optional<mpq_class> rational =
        std::abs(near) == 0.5 ? rational_value(expr, std::array{mpq_class(x)}) : std::nullopt;
    return {near, rational == mpq_class(near)};
  }
  return {};
}

std::complex<double> rotation_by(const Expr& angle, double x, bool half_turns) {
  return {nearest_double(call(half_turns ? "cospi" : "cos", angle), x).value,
          nearest_double(call(half_turns ? "sinpi" : "sin", angle), x).value};
}

// By `start`, and then by what i steps add to the angle, for i below `count`. Each bit of i is one factor.
Rotations tabulate(std::complex<double> start, const Expr& angle, double step, uint32_t count,
                   bool half_turns) {
  const Expr added =
      angle - rebuilt(angle, [](const Expr& part) { return part == Expr::variable(0) ? 0.0 : part; });
  Rotations table{{start.real()}, {start.imag()}};
  table.cosines.resize(count + overrun);
  table.sines.resize(count + overrun);
  for (uint32_t size = 1; size < count; size *= 2) {
    const std::complex<double> factor = rotation_by(added, step * size, half_turns);
    for (uint32_t i = 0; i < size; ++i) {
      table.cosines[size + i] = table.cosines[i] * factor.real() - table.sines[i] * factor.imag();
      table.sines[size + i] = table.sines[i] * factor.real() + table.cosines[i] * factor.imag();
    }
  }
  return table;
}

class PeriodicModel final : public Model {
 public:
  PeriodicModel(const Primitive& primitive, const Expr& angle, const Grid& grid)
      : family_(primitive.family),
        stride_(std::min(grid.count, block_size)),
        coarse_(tabulate(rotation_by(angle, grid.origin, primitive.half_turns), angle, grid.step * stride_,
                         grid.count / stride_, primitive.half_turns)),
        fine_(tabulate(1, angle, grid.step, stride_, primitive.half_turns)) {}

  // The last entries have every factor.
  [[nodiscard]] bool has_all_factors() const {
    return !std::isnan(coarse_.cosines.end()[-overrun - 1] + fine_.cosines.end()[-overrun - 1]);
  }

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
  RepeatingModel(const Expr& expr, const Grid& grid, uint32_t period) : period_(period) {
    for (uint32_t i = 0; i < period; ++i) {
      const auto [value, exact] = nearest_double(expr, grid[i]);
      values_.push_back(std::isnan(value) ? 1 : value);
      errors_.push_back(exact ? 0 : std::isnan(value) ? no_bound : 0x1p-52 * std::abs(value));
    }
  }

  void enclose(uint32_t first, uint32_t count, Enclosures out) override {
    // Doubling the copies, since a period may be a single input.
    const uint32_t once = std::min(count, period_);
    for (uint32_t i = 0, place = first % period_; i < once;
         ++i, place = place + 1 < period_ ? place + 1 : 0) {
      out.lead[i] = values_[place];
      out.high[i] = errors_[place];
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

bool is_line(const Expr& expr) {
  using Kind = Expr::Kind;
  if (expr.is_constant() || expr == Expr::variable(0)) return true;
  const bool scaled = (expr->kind == Kind::multiply && expr[0].is_constant()) ||
                      ((expr->kind == Kind::multiply || expr->kind == Kind::divide) && expr[1].is_constant());
  return (scaled || expr->kind == Kind::add) && is_line(expr[0]) && is_line(expr[1]);
}

// Whether it is x times doubles, and then perhaps over one. MPFR finds each whole angle of those exactly.
bool is_plain_multiple(const Expr& line) {
  using Kind = Expr::Kind;
  const bool over_one = line->kind == Kind::divide && line[1]->kind == Kind::constant && line[1] != 0.0;
  return !(over_one ? line[0] : line).has([](const Expr::Node& node) {
    return node.kind != Kind::multiply && node.kind != Kind::constant && node.kind != Kind::variable;
  });
}

}  // namespace

bool has_periodic_model(const Expr& expr) {
  return is_line(expr[0]) && (!expr->primitive.half_turns || is_plain_multiple(expr[0]));
}

std::unique_ptr<Model> make_periodic_model(const Expr& expr, const Grid& grid) {
  const std::optional<mpq_class> step = rational_value(expr[0], std::array{mpq_class(grid.step)});
  if (expr->primitive.half_turns && step) {
    const mpz_class period = std::min(mpq_class(*step / 2).get_den(), mpz_class(grid.count));
    if (period <= block_size)
      return std::make_unique<RepeatingModel>(expr, grid, static_cast<uint32_t>(period.get_ui()));
  }
  auto model = std::make_unique<PeriodicModel>(expr->primitive, expr[0], grid);
  return model->has_all_factors() ? std::move(model) : nullptr;
}

}  // namespace lastbit
#endif
