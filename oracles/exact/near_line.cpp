#include "oracles/exact/near_line.h"

#include <cmath>

namespace lastbit {
namespace {

using Ends = std::array<mpq_class, 2>;

// If the expression is a line exactly.
std::optional<Ends> straight(const Expr& expr, const Ends& x) {
  std::vector<Ends> operands;
  for (const Expr& operand : expr->operands) {
    const std::optional<Ends> ends = straight(operand, x);
    if (!ends) return std::nullopt;
    operands.push_back(*ends);
    if (expr->kind != Expr::Kind::by_sign) continue;
    return (*ends)[0] * (*ends)[1] > 0 ? straight(expr[(*ends)[0] < 0 ? 1 : 2], x) : std::nullopt;
  }
  const auto flat = [&](size_t operand) { return operands[operand][0] == operands[operand][1]; };
  const Family family = expr->primitive.family;
  const bool chooses = expr->kind == Expr::Kind::call && family >= Family::fmin && family <= Family::maximum;
  if (chooses
          ? (operands[0][0] - operands[1][0]) * (operands[0][1] - operands[1][1]) < 0
          : expr->kind == Expr::Kind::call || (expr->kind == Expr::Kind::multiply && !flat(0) && !flat(1)) ||
                (expr->kind == Expr::Kind::divide && !flat(1)))
    return std::nullopt;
  const std::optional<mpq_class> first = rational_value(expr, {&x[0], 1});
  const std::optional<mpq_class> last = rational_value(expr, {&x[1], 1});
  return first && last ? std::optional(Ends{*first, *last}) : std::nullopt;
}

bool is_within(const Interval& rest, double near) {
  return rest.known && !rest.is_nan() && mpfr_cmp_d(rest.low.value, -near) >= 0 &&
         mpfr_cmp_d(rest.high.value, near) <= 0;
}

// Each part is line + rest whatever line is guessed, so only the use of the result hangs on the guesses.
class Splitter {
 public:
  struct Parts {
    Ends line;
    Interval rest;
  };

  Splitter(std::array<double, 2> x, mpfr_prec_t precision)
      : ends_{x[0], x[1]},
        run_(Interval::closed(std::min(x[0], x[1]), std::max(x[0], x[1]))),
        farthest_(std::max(std::abs(x[0]), std::abs(x[1]))),
        precision_(precision) {}

  [[nodiscard]] Parts split(const Expr& expr, double near) const {
    using Kind = Expr::Kind;
    if (const std::optional<Ends> line = straight(expr, ends_)) return {*line, Interval::point(0)};
    if (expr->kind == Kind::add) {
      const Parts a = split(expr[0], near);
      const Parts b = split(expr[1], near);
      return {{a.line[0] + b.line[0], a.line[1] + b.line[1]},
              with(Expr::variable(0) + Expr::variable(1), {a.rest, b.rest})};
    }
    if (expr->kind == Kind::by_sign) {
      if (const int sign = with(expr[0], {run_}).sign()) return split(expr[sign < 0 ? 1 : 2], near);
    }
    for (size_t i = expr->kind == Kind::multiply ? 0 : expr->kind == Kind::divide ? 1 : 2; i < 2; ++i) {
      const std::optional<Ends> operand = straight(expr[i], ends_);
      if (!operand || (*operand)[0] != (*operand)[1] || (*operand)[0] == 0) continue;
      const mpq_class factor = expr->kind == Kind::divide ? 1 / (*operand)[0] : (*operand)[0];
      const Parts other = split(expr[1 - i], near / std::abs(factor.get_d()));
      return {{factor * other.line[0], factor * other.line[1]},
              with(Expr::exactly(factor) * Expr::variable(0), {other.rest})};
    }
    return split_whole(expr, near);
  }

 private:
  [[nodiscard]] Interval with(const Expr& expr, const std::vector<Interval>& arguments) const {
    return enclose(expr, arguments, precision_);
  }

  // A short decimal or binary number that it may be near, as a level line.
  [[nodiscard]] Parts level(const Interval& value, double near) const {
    const double scaled = 1e4 * mpfr_get_d(value.low.value, MPFR_RNDN);
    const double step = std::exp2(std::logb(std::max(0x1p17 * near, 0x1p-45 * std::abs(scaled))));
    const double snapped = std::round(scaled / step) * step;
    const mpq_class guess = mpq_class(std::isfinite(snapped) ? snapped : 0) / 10'000;
    return {{guess, guess}, with(Expr::variable(0) - Expr::exactly(guess), {value})};
  }

  // As a constant, or else as a multiple of x.
  [[nodiscard]] Parts split_whole(const Expr& expr, double near) const {
    Parts constant = level(with(expr, {run_}), near);
    if (is_within(constant.rest, near) || run_.is_point() || run_.sign() == 0) return constant;
    const Parts slope = level(enclose_ratio(expr, run_, precision_), near / farthest_);
    return {{slope.line[0] * ends_[0], slope.line[0] * ends_[1]},
            with(Expr::variable(0) * Expr::variable(1), {slope.rest, run_})};
  }

  Ends ends_;
  Interval run_;
  double farthest_;
  mpfr_prec_t precision_;
};

}  // namespace

std::optional<NearLine> near_line(const Expr& expr, std::array<double, 2> x, double near,
                                  mpfr_prec_t precision) {
  const auto [line, rest] = Splitter(x, precision).split(expr, near);
  if (!is_within(rest, near) || (rest.sign() == 0 && !rest.is_point())) return std::nullopt;
  return NearLine{line, rest.sign()};
}

}  // namespace lastbit
