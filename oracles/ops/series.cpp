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

namespace series {

Series operator+(const Series& a, const Series& b) { return arb(arb_poly_add_series, a, b); }
Series operator-(const Series& a, const Series& b) { return arb(arb_poly_sub_series, a, b); }
Series operator*(const Series& a, const Series& b) {
  // Arb takes the zero series times anything for zero.
  return arb_is_finite(a[0]) == 0 ? a : arb_is_finite(b[0]) == 0 ? b : arb(arb_poly_mullow, a, b);
}
Series operator/(const Series& a, const Series& b) {
  // And so over anything.
  return arb_is_finite(b[0]) == 0 || arb_contains_zero(b[0]) != 0 ? undefined(a)
                                                                  : arb(arb_poly_div_series, a, b);
}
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

Series with_value(Series result, BallFunction function, const Series& x) {
  Ball value;
  function(value, x[0], x.precision());
  result.set(0, value);
  return result;
}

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

static Series fraction(const mpq_class& number, const Series& like) {
  Real low(like.precision());
  Real high(like.precision());
  mpfr_set_q(low, number.get_mpq_t(), MPFR_RNDD);
  mpfr_set_q(high, number.get_mpq_t(), MPFR_RNDU);
  return like.constant(Ball(low, high, like.precision()));
}

Series whole_part(Family family, const Series& x) {
  const bool nearest = family == Family::round || family == Family::rint;
  const Ball place = (x + (nearest ? 0.5 : 0))[0];
  if (arb_contains_int(place) != 0) return undefined(x);
  Ball whole;
  (family == Family::ceil || (family == Family::trunc && is_negative(x)) ? arb_ceil : arb_floor)(
      whole, place, x.precision());
  return x.constant(whole);
}

Series choose(const Series& test, const Series& if_negative, const Series& if_positive) {
  return is_negative(test) ? if_negative : is_positive(test) ? if_positive : undefined(test);
}

}  // namespace series

Series expand(const Expr& expr, std::span<const Series> arguments) {
  using namespace series;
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

}  // namespace lastbit
