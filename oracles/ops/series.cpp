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
Series operator*(const Series& a, const Series& b) { return arb(arb_poly_mullow, a, b); }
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

}  // namespace

Series expand(const Expr& expr, const Series& x) {
  switch (expr->kind) {
    case Expr::Kind::variable: return x;
    case Expr::Kind::constant: return x.constant(Ball(expr->constant));
    case Expr::Kind::pi: return pi(x);
    case Expr::Kind::add: return expand(expr[0], x) + expand(expr[1], x);
    case Expr::Kind::multiply: return expand(expr[0], x) * expand(expr[1], x);
    case Expr::Kind::divide: return expand(expr[0], x) / expand(expr[1], x);
    case Expr::Kind::by_sign: {
      const Series test = expand(expr[0], x);
      if (is_negative(test)) return expand(expr[1], x);
      return is_positive(test) ? expand(expr[2], x) : undefined(x);
    }
    case Expr::Kind::call:
      if (expr->primitive.series != nullptr) return expr->primitive.series(expand(expr[0], x));
  }
  return undefined(x);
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
  return pi(x) / arb(arb_poly_sin_pi_series, x) * exp(log_gamma(x * -1 + 1) * -1);
}

Series log_gamma(const Series& x) {
  if (is_positive(x)) return arb(arb_poly_lgamma_series, x);
  if (!is_negative(x)) return undefined(x);
  const Series sine = arb(arb_poly_sin_pi_series, x);
  return log(pi(x)) - log(sine * (is_negative(sine) ? -1 : 1)) - log_gamma(x * -1 + 1);
}

}  // namespace series
}  // namespace lastbit
