#include "oracles/exact/exact.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr mpfr_prec_t precision_cap = 1 << 14;

// Infinity counts as the step after the largest number.
Interval as_number(const Format& format, Bits bits) {
  Real value =
      Real::exactly(static_cast<double>(format.significand(bits)) * (format.is_negative(bits) ? -1 : 1));
  mpfr_mul_2si(value, value, format.gap_exponent(bits), MPFR_RNDN);
  return {{value}, {value}};
}

mpq_class as_rational(mpfr_srcptr value) {
  mpq_class rational;
  mpfr_get_q(rational.get_mpq_t(), value);
  return rational;
}

std::optional<mpq_class> rational_value(const Expr& expr, std::span<const mpq_class> arguments) {
  if (expr->kind == Expr::Kind::variable) return arguments[expr->variable];
  if (expr->kind == Expr::Kind::constant) return mpq_class(expr->constant);
  std::vector<mpq_class> operands;
  for (const Expr& operand : expr->operands) {
    const auto value = rational_value(operand, arguments);
    if (!value) return std::nullopt;
    operands.push_back(*value);
  }
  if (expr->kind == Expr::Kind::add) return operands[0] + operands[1];
  if (expr->kind == Expr::Kind::multiply) return operands[0] * operands[1];
  if (expr->kind == Expr::Kind::divide && operands[1] != 0) return operands[0] / operands[1];
  if (expr->primitive.rational != nullptr) return expr->primitive.rational(operands[0]);
  return std::nullopt;
}

// The figure for one end of an enclosure of got - exact.
Ulps figure(const Interval::End& end, int ulp_exponent, bool nearer_to_zero) {
  const bool strictly = end.open && nearer_to_zero;
  if (mpfr_zero_p(end.value) != 0) return strictly ? Ulps().next() : Ulps();
  // A rational with an exponent near MPFR's limit would take a gigabit.
  if (mpfr_get_exp(end.value) < ulp_exponent - 20) return Ulps().next();
  Real error(end.value);
  mpfr_mul_2si(error, error, -ulp_exponent, MPFR_RNDN);
  return Ulps::covering(abs(as_rational(error)), strictly);
}

bool has_numeric_error(const Format& format, const Rounded& want, Bits got) {
  if (format.is_finite(got) && format.is_finite(want.bits)) return true;
  if (format.is_nan(got) || format.is_nan(want.bits)) return false;
  const bool within_a_step = std::max(got, want.bits) - std::min(got, want.bits) <= 1;
  return within_a_step && (format.is_finite(want.bits) || want.side < 0 || got == want.bits);
}

}  // namespace

Interval Exact::value(std::span<const Bits> input, mpfr_prec_t precision) const {
  std::vector<Interval> arguments;
  for (const Bits bits : input) arguments.push_back(Interval::point(formats_.in->to_double(bits)));
  for (const Op::Value& limit : op_->limits) {
    if (formats_.in->to_double(input[0]) == limit.input) return Interval::point(limit.output);
  }
  return enclose(op_->expr, arguments, precision);
}

Exact::Settled Exact::settle(std::span<const Bits> input, mpfr_prec_t& precision) const {
  for (; precision <= precision_cap; precision *= 2) {
    Interval exact = value(input, precision);
    if (!exact.known) continue;
    const Rounded low = round_to(*formats_.out, exact.low.value, exact.low.open ? 1 : 0, rounding_);
    if (exact.is_point() ||
        low == round_to(*formats_.out, exact.high.value, exact.high.open ? -1 : 0, rounding_)) {
      return {std::move(exact), low};
    }
  }
  throw Error("{} bits do not decide {}({})", precision_cap, op_->name, to_hex(*formats_.in, input[0]));
}

Answer Exact::answer(std::span<const Bits> input) const {
  mpfr_prec_t precision = first_precision();
  const Settled settled = settle(input, precision);
  const Rounded& rounded = settled.rounded;
  if (rounded.side == 0) return {rounded.bits, 0, 0};

  const Format& format = *formats_.out;
  const double want = std::ldexp(static_cast<double>(format.significand(rounded.bits)),
                                 format.gap_exponent(rounded.bits) - rounded.ulp_exponent);
  Real scaled(precision);
  const auto offset = [&](const Interval::End& end, mpfr_rnd_t direction) {
    mpfr_abs(scaled, end.value, direction);
    mpfr_mul_2si(scaled, scaled, -rounded.ulp_exponent, direction);
    mpfr_sub_d(scaled, scaled, want, direction);
    const double bound = mpfr_get_d(scaled, direction);
    return rounded.side > 0 ? std::max(bound, least_offset) : std::min(bound, -least_offset);
  };
  const bool negative = format.is_negative(rounded.bits);
  return {rounded.bits, offset(negative ? settled.value.high : settled.value.low, MPFR_RNDD),
          offset(negative ? settled.value.low : settled.value.high, MPFR_RNDU)};
}

std::optional<Bits> Exact::also_right(Bits input) const {
  for (const Op::Value& second : op_->also_right) {
    if (round_to(*formats_.in, second.input) == input) return round_to(*formats_.out, second.output);
  }
  return std::nullopt;
}

bool Exact::within(Bits input, Bits got, double atol, double rtol) const {
  const auto size = [](const Expr& a) { return by_sign(a, -a, a); };
  const Expr exact = Expr::variable(0);
  const Expr room = atol + rtol * size(exact) - size(Expr::variable(1) - exact);
  if (!formats_.out->is_finite(got)) return got == answer(input).want;
  for (mpfr_prec_t precision = 256; precision <= precision_cap; precision *= 4) {
    const Interval left =
        enclose(room, std::array{value({&input, 1}, precision), as_number(*formats_.out, got)}, precision);
    if (left.known && mpfr_sgn(left.low.value) >= 0) return true;
    if (left.known && mpfr_sgn(left.high.value) < 0) return false;
  }
  return false;
}

std::optional<Ulps> Exact::error(std::span<const Bits> input, Bits got) const {
  const Format& format = *formats_.out;
  const Interval result = as_number(format, got);
  for (mpfr_prec_t precision = first_precision();; precision *= 2) {
    const auto [value, rounded] = settle(input, precision);
    if (!has_numeric_error(format, rounded, got)) return std::nullopt;

    const Interval difference =
        subtract(result, rounded.side == 0 ? as_number(format, rounded.bits) : value, precision);
    const bool negative = mpfr_sgn(difference.low.value) < 0;
    const Ulps least = figure(negative ? difference.high : difference.low, rounded.ulp_exponent, true);
    const Ulps most = figure(negative ? difference.low : difference.high, rounded.ulp_exponent, false);
    // Past the cap the larger figure stands, so that no budget is met by a doubt.
    if (least == most || precision * 2 > precision_cap) return std::max(least, most);

    // reciprocal(5) is off by exactly 0.2 ulp, which no enclosure tells from 0.2 and a little.
    std::vector<mpq_class> arguments;
    for (const Bits bits : input) arguments.push_back(as_rational(as_number(*formats_.in, bits).low.value));
    if (const auto exact = rational_value(op_->expr, arguments)) {
      const mpq_class ulp(std::ldexp(1.0, rounded.ulp_exponent));
      return Ulps::covering(abs(as_rational(result.low.value) - *exact) / ulp);
    }
  }
}

}  // namespace lastbit
