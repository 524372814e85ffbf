#include "oracles/ops/series.h"

namespace lastbit {

Series::Series(const Ball& constant, slong length, slong precision) : length_(length), precision_(precision) {
  arb_poly_init(value_);
  set(0, constant);
}

Series::Series(const Series& other) : length_(other.length_), precision_(other.precision_) {
  arb_poly_init(value_);
  arb_poly_set(value_, other);
}

Ball Series::operator[](int power) const {
  Ball coefficient;
  arb_poly_get_coeff_arb(coefficient, value_, power);
  return coefficient;
}

namespace {

// Calls one of Arb's series functions.
template <class Function, class... Rest>
Series arb(Function function, const Series& first, const Rest&... rest) {
  Series result = first.constant({});
  function(result, first, rest..., first.length(), first.precision());
  return result;
}

Series operator+(const Series& a, const Series& b) { return arb(arb_poly_add_series, a, b); }
Series operator-(const Series& a, const Series& b) { return arb(arb_poly_sub_series, a, b); }
Series operator*(const Series& a, const Series& b) {
  // Arb takes the zero series times anything for zero.
  return arb_is_finite(a[0]) == 0 ? a : arb_is_finite(b[0]) == 0 ? b : arb(arb_poly_mullow, a, b);
}
Series operator/(const Series& a, const Series& b) { return arb(arb_poly_div_series, a, b); }
Series operator+(const Series& a, double b) { return a + a.constant(Ball(b)); }
Series operator*(const Series& a, double b) { return a * a.constant(Ball(b)); }

Series undefined(const Series& like) {
  Ball unknown;
  arb_indeterminate(unknown);
  Series result = like.constant({});
  for (int power = 0; power < like.length(); ++power) result.set(power, unknown);
  return result;
}

Series pi(const Series& like) {
  Ball value;
  arb_const_pi(value, like.precision());
  return like.constant(value);
}

Series log_of(unsigned number, const Series& like) {
  Ball value;
  arb_log_ui(value, number, like.precision());
  return like.constant(value);
}

using BallFunction = void (*)(arb_ptr, arb_srcptr, slong);

Series with_value(Series result, BallFunction function, const Series& x) {
  Ball value;
  function(value, x[0], x.precision());
  result.set(0, value);
  return result;
}

// f(x), from f and the series of f'(x).
Series antiderivative(BallFunction function, const Series& derivative, const Series& x) {
  Series inner = x.constant({});
  arb_poly_derivative(inner, x, x.precision());
  Series result = x.constant({});
  arb_poly_integral(result, derivative * inner, x.precision());
  arb_poly_truncate(result, x.length());
  return with_value(result, function, x);
}

bool is_negative(const Series& x) { return arb_is_negative(x[0]) != 0; }
bool is_positive(const Series& x) { return arb_is_positive(x[0]) != 0; }

Series fraction(const mpq_class& number, const Series& like) {
  Real low(like.precision());
  Real high(like.precision());
  mpfr_set_q(low, number.get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(high, number.get_mpq_t(), MPFR_RNDU);
  return like.constant(Ball(low, high, like.precision()));
}

// A constant, where x stays clear of the steps.
Series whole_part(Family family, const Series& x) {
  const bool nearest = family == Family::round || family == Family::rint;
  const Ball place = (x + (nearest ? 0.5 : 0))[0];
  if (arb_contains_int(place) != 0) return undefined(x);
  Ball whole;
  (family == Family::ceil || (family == Family::trunc && is_negative(x)) ? arb_ceil : arb_floor)(
      whole, place, x.precision());
  return x.constant(whole);
}

// The first if the test is negative, the second if it is positive.
Series choose(const Series& test, const Series& if_negative, const Series& if_positive) {
  return is_negative(test) ? if_negative : is_positive(test) ? if_positive : undefined(test);
}

}  // namespace

Series expand(const Expr& expr, std::span<const Series> arguments) {
  const Series& like = arguments[0];
  const auto operand = [&](size_t index) { return expand(expr[index], arguments); };
  switch (expr->kind) {
    case Expr::Kind::variable: return arguments[expr->variable];
    case Expr::Kind::constant: return like.constant(Ball(expr->constant));
    case Expr::Kind::fraction: return fraction(expr->fraction, like);
    case Expr::Kind::pi: return pi(like);
    case Expr::Kind::add: return operand(0) + operand(1);
    case Expr::Kind::multiply: return operand(0) * operand(1);
    case Expr::Kind::divide: return operand(0) / operand(1);
    case Expr::Kind::by_sign: {
      const Series test = operand(0);
      if (is_negative(test)) return operand(1);
      return is_positive(test) ? operand(2) : undefined(like);
    }
    case Expr::Kind::call: break;
  }
  const Primitive& primitive = expr->primitive;
  const Series x = operand(0);
  // Arb bounds sin and the like whatever their argument, but ours may be NaN.
  if (arb_is_finite(x[0]) == 0) return undefined(like);
  if (takes_two(primitive.family)) {
    const Series y = operand(1);
    return arb_is_finite(y[0]) != 0 ? primitive.series_two(x, y) : undefined(like);
  }
  return primitive.series != nullptr ? primitive.series(x) : whole_part(primitive.family, x);
}

namespace series {

Series exp(const Series& x) { return arb(arb_poly_exp_series, x); }
Series expm1(const Series& x) { return with_value(exp(x), arb_expm1, x); }
Series log(const Series& x) { return arb(arb_poly_log_series, x); }
Series log1p(const Series& x) { return arb(arb_poly_log1p_series, x); }
Series sin(const Series& x) { return arb(arb_poly_sin_series, x); }
Series cos(const Series& x) { return arb(arb_poly_cos_series, x); }
Series tan(const Series& x) { return arb(arb_poly_tan_series, x); }
Series asin(const Series& x) { return arb(arb_poly_asin_series, x); }
Series acos(const Series& x) { return arb(arb_poly_acos_series, x); }
Series atan(const Series& x) { return arb(arb_poly_atan_series, x); }
Series sinh(const Series& x) { return arb(arb_poly_sinh_series, x); }
Series cosh(const Series& x) { return arb(arb_poly_cosh_series, x); }
Series erf(const Series& x) { return arb(arb_hypgeom_erf_series, x); }
Series erfc(const Series& x) { return arb(arb_hypgeom_erfc_series, x); }
Series sqrt(const Series& x) { return arb(arb_poly_sqrt_series, x); }
Series rsqrt(const Series& x) { return arb(arb_poly_rsqrt_series, x); }

template <unsigned base>
Series exp_base(const Series& x) {
  return exp(x * log_of(base, x));
}
template Series exp_base<2>(const Series&);
template Series exp_base<10>(const Series&);

template <unsigned base>
Series log_base(const Series& x) {
  return log(x) / log_of(base, x);
}
template Series log_base<2>(const Series&);
template Series log_base<10>(const Series&);

// In terms of a small exponential: sinh / cosh cancels, and wide balls blow up.
Series tanh(const Series& x) {
  const double sign = is_negative(x) ? -1 : 1;
  return with_value(x.constant(Ball(2 * sign)) / (exp(x * (-2 * sign)) + 1), arb_tanh, x);
}

Series asinh(const Series& x) { return antiderivative(arb_asinh, rsqrt(x * x + 1), x); }
Series acosh(const Series& x) { return antiderivative(arb_acosh, rsqrt(x + -1) * rsqrt(x + 1), x); }
Series atanh(const Series& x) { return (log1p(x) - log1p(x * -1)) * 0.5; }

Series cbrt(const Series& x) {
  const double sign = is_negative(x) ? -1 : 1;
  Ball third(1);
  arb_div_ui(third, third, 3, x.precision());
  return arb(arb_poly_pow_arb_series, x * sign, third) * sign;
}

// Both gammas are reflected for negative arguments, where Arb's log-gamma has no series.
Series gamma(const Series& x) {
  if (!is_negative(x)) return exp(log_gamma(x));
  return pi(x) / sinpi(x) * exp(log_gamma(x * -1 + 1) * -1);
}

Series log_gamma(const Series& x) {
  if (is_positive(x)) return arb(arb_poly_lgamma_series, x);
  if (!is_negative(x)) return undefined(x);
  const Series sine = sinpi(x);
  return log(pi(x)) - log(sine * (is_negative(sine) ? -1 : 1)) - log_gamma(x * -1 + 1);
}

Series sinpi(const Series& x) { return arb(arb_poly_sin_pi_series, x); }
Series cospi(const Series& x) { return arb(arb_poly_cos_pi_series, x); }
Series tanpi(const Series& x) { return sinpi(x) / cospi(x); }
Series asinpi(const Series& x) { return asin(x) / pi(x); }
Series acospi(const Series& x) { return acos(x) / pi(x); }
Series atanpi(const Series& x) { return atan(x) / pi(x); }

Series pow(const Series& x, const Series& y) {
  if (is_positive(x)) return exp(y * log(x));
  const bool whole_power = arb_poly_length(y) <= 1 && arb_is_int(y[0]) != 0;
  return whole_power && is_negative(x) ? exp(y * log(x * -1)) * cospi(y) : undefined(x);
}

Series atan2(const Series& x, const Series& y) {
  if (is_positive(y)) return atan(x / y);
  return choose(x, pi(x) * -0.5, pi(x) * 0.5) - atan(y / x);
}

Series hypot(const Series& x, const Series& y) { return sqrt(x * x + y * y); }
Series fmod(const Series& x, const Series& y) { return x - y * whole_part(Family::trunc, x / y); }
Series remainder(const Series& x, const Series& y) { return x - y * whole_part(Family::rint, x / y); }
Series fdim(const Series& x, const Series& y) { return choose(x - y, x.constant({}), x - y); }
Series copysign(const Series& x, const Series& y) { return choose(x * y, x * -1, x); }
Series min(const Series& x, const Series& y) { return choose(x - y, x, y); }
Series max(const Series& x, const Series& y) { return choose(x - y, y, x); }

}  // namespace series
}  // namespace lastbit
