#include "oracles/exact/decimal_line.h"

#include <cmath>

namespace lastbit {
namespace {

// An expression that is a straight line over a run, as its values at the two ends.
using Ends = std::array<mpq_class, 2>;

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

}  // namespace

std::optional<int> side_of_decimals(const Exact& exact, Bits first, Bits last, int ulp_exponent) {
  const Format& in = *exact.formats().in;
  const std::array x{in.to_double(first), in.to_double(last)};
  const mpq_class unit = mpq_class(std::ldexp(1.0, ulp_exponent)) / 10'000;
  const auto is_multiple = [&](const mpq_class& value) { return mpq_class(value / unit).get_den() == 1; };
  if (const std::optional<Ends> ends = straight(exact.expr(), {x[0], x[1]})) {
    const bool decimal = is_multiple((*ends)[0]) &&
                         is_multiple(((*ends)[1] - (*ends)[0]) / static_cast<unsigned long>(last - first));
    return decimal ? std::optional(0) : std::nullopt;
  }

  // Or a decimal multiple of x and a little more, as mish is near zero.
  constexpr mpfr_prec_t precision = 400;
  const Interval ratio =
      enclose_ratio(exact.expr(), Interval::closed(std::min(x[0], x[1]), std::max(x[0], x[1])), precision);
  const double scaled = std::round(1e4 * mpfr_get_d(ratio.low.value, MPFR_RNDN));
  if (ratio.sign() == 0 || x[0] == 0 || !std::isfinite(scaled)) return std::nullopt;
  const mpq_class slope = mpq_class(scaled) / 10'000;
  const Interval rest = subtract(ratio, enclose(Expr::exactly(slope), {}, precision), precision);
  const double reach =
      std::max(-mpfr_get_d(rest.low.value, MPFR_RNDD), mpfr_get_d(rest.high.value, MPFR_RNDU)) *
      std::abs(x[1]);
  if (rest.sign() == 0 || !(reach < std::ldexp(1.0, ulp_exponent - 21)) ||
      !is_multiple(slope * std::ldexp(1.0, in.gap_exponent(first))))
    return std::nullopt;
  return x[0] < 0 ? -rest.sign() : rest.sign();
}

}  // namespace lastbit
