#include "oracles/exact/interval.h"

#include <optional>
#include <ranges>

#include "oracles/ops/series.h"

namespace lastbit {
namespace {

using End = Interval::End;
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

Interval unknown() {
  Interval anything = Interval::point(0);
  anything.known = false;
  return anything;
}

Interval not_a_number() { return Interval::point(std::numeric_limits<double>::quiet_NaN()); }

// One MPFR call: its ternary value says on which side of the rounded result the true one lies. This also
// holds when the result leaves MPFR's exponent range.
template <class Function, class... Arguments>
Interval image(mpfr_prec_t precision, Function function, const Arguments&... arguments) {
  Real value(precision);
  const int ternary = function(value, arguments..., MPFR_RNDN);
  Interval result{{value, ternary != 0}, {std::move(value), ternary != 0}};
  if (ternary > 0) mpfr_nextbelow(result.low.value);
  if (ternary < 0) mpfr_nextabove(result.high.value);
  return result;
}

void extend(End& end, End candidate, int direction) {
  const int order = mpfr_cmp(candidate.value, end.value);
  if (order == 0) candidate.open = end.open = end.open && candidate.open;
  const bool outer_zero = order == 0 && (mpfr_signbit(candidate.value) != 0) == (direction < 0);
  if (order * direction > 0 || outer_zero) end = std::move(candidate);
}

// The hull of a monotonic function's values at the corners of its arguments.
class Hull {
 public:
  void add(Interval corner, bool open) {
    corner.low.open |= open;
    corner.high.open |= open;
    if (corner.is_nan()) {
      hull_ = unknown();
    } else if (!hull_) {
      hull_ = std::move(corner);
    } else if (hull_->known) {
      extend(hull_->low, std::move(corner.low), -1);
      extend(hull_->high, std::move(corner.high), 1);
    }
  }
  Interval take() { return std::move(*hull_); }

 private:
  std::optional<Interval> hull_;
};

auto ends(const Interval& a) {
  return std::array{&a.low, &a.high} | std::views::take(a.is_point() || a.is_nan() ? 1 : 2);
}

// Whether this operand fixes the result alone, so that it is attained even if the other end is open.
bool absorbs(Binary function, const End& end) {
  const bool additive = function == mpfr_add || function == mpfr_sub;
  return !end.open && (mpfr_inf_p(end.value) != 0 || (!additive && mpfr_zero_p(end.value) != 0));
}

Interval combine(Binary function, const Interval& a, const Interval& b, mpfr_prec_t precision) {
  if (a.is_nan() || b.is_nan()) return not_a_number();
  if (!a.known || !b.known) return a.undefined || b.known ? a : b;
  if (a.is_point() && b.is_point()) {
    Interval result = image(precision, function, a.low.value, b.low.value);
    result.undefined = result.is_nan();
    result.known = !result.undefined;
    return result;
  }
  if (function == mpfr_div && mpfr_sgn(b.low.value) <= 0 && mpfr_sgn(b.high.value) >= 0) return unknown();
  Hull hull;
  for (const End* left : ends(a)) {
    for (const End* right : ends(b)) {
      const bool open =
          (left->open || right->open) && !absorbs(function, *left) && !absorbs(function, *right);
      hull.add(image(precision, function, left->value, right->value), open);
    }
  }
  return hull.take();
}

Series series_of(const Interval& a, slong length, mpfr_prec_t precision) {
  return {Ball(a.low.value, a.high.value, precision), length, precision};
}

Interval interval_of(const Ball& ball, mpfr_prec_t precision) {
  // Beyond this, MPFR's exponents end.
  const auto within_reach = [](const fmpz* exponent) { return fmpz_bits(exponent) < 28; };
  const arb_srcptr value = ball;
  if (arb_is_finite(ball) == 0 || !within_reach(ARF_EXPREF(arb_midref(value))) ||
      !within_reach(MAG_EXPREF(arb_radref(value))) || arb_is_zero(ball) != 0)
    return unknown();
  Interval result{{Real(precision)}, {Real(precision)}};
  arb_get_interval_mpfr(result.low.value, result.high.value, ball);
  return result;
}

Interval apply(const Primitive& primitive, const Interval& a, mpfr_prec_t precision) {
  if (!a.known || a.is_nan()) return a;
  if (a.is_point()) return image(precision, primitive.evaluate, a.low.value);
  if (mpfr_cmp_d(a.high.value, primitive.domain_low) < 0 ||
      mpfr_cmp_d(a.low.value, primitive.domain_high) > 0) {
    return not_a_number();
  }
  if (primitive.monotonic != nullptr && !primitive.monotonic(a.low.value, a.high.value)) {
    Series x = series_of(a, 2, precision);
    if (arb_is_finite(x[0]) == 0) return unknown();
    x.set(1, Ball(1));
    const Series with_slope = primitive.series(x);
    if (arb_is_finite(with_slope[0]) == 0 || arb_contains_zero(with_slope[1]) != 0)
      return interval_of(with_slope[0], precision);
  }
  const bool strictly = !rounds_to_integer(primitive.family);
  Hull hull;
  for (const End* end : ends(a))
    hull.add(image(precision, primitive.evaluate, end->value), end->open && strictly);
  return hull.take();
}

bool holds_no_integer(const Interval& a) {
  Real next(mpfr_get_prec(a.low.value));
  mpfr_ceil(next, a.low.value);
  return mpfr_greater_p(next, a.high.value) != 0;
}

// Whether it is monotonic in each argument while the other stays put.
bool peaks_at_corners(Family family, const Interval& a, const Interval& b) {
  const auto one_signed = [](const Interval& side) {
    return side.is_point() || side.is_nan() || side.sign() != 0;
  };
  switch (family) {
    case Family::power: return a.sign() > 0 || (b.is_point() && one_signed(a));
    case Family::angle: return a.sign() != 0 || b.sign() > 0;
    case Family::hypotenuse:
    case Family::copysign: return one_signed(a) && one_signed(b);
    case Family::fmod:
    case Family::remainder: return false;
    default: return true;
  }
}

Interval apply(const Primitive& primitive, const Interval& a, const Interval& b, mpfr_prec_t precision) {
  if (!a.known || !b.known) return a.undefined || b.known ? a : b;
  Interval corner = image(precision, primitive.evaluate_two, a.low.value, b.low.value);
  if (ends(a).size() + ends(b).size() == 2) return corner;
  // Only a single value, such as pow's 1 or hypot's infinity, can outweigh a NaN.
  if ((a.is_nan() || b.is_nan()) && corner.is_nan()) {
    const Interval& other = a.is_nan() ? b : a;
    const bool may_outweigh = primitive.family == Family::power && !holds_no_integer(other);
    return may_outweigh ? unknown() : corner;
  }
  if (primitive.family == Family::power && a.sign() < 0 && mpfr_inf_p(a.low.value) == 0 &&
      holds_no_integer(b))
    return not_a_number();
  if (!peaks_at_corners(primitive.family, a, b))
    return interval_of(primitive.series_two(series_of(a, 1, precision), series_of(b, 1, precision))[0],
                       precision);
  Hull hull;
  for (const End* left : ends(a)) {
    for (const End* right : ends(b))
      hull.add(image(precision, primitive.evaluate_two, left->value, right->value), false);
  }
  return hull.take();
}

bool has_factor_x(const Expr& expr) {
  if (expr->kind == Expr::Kind::multiply) return has_factor_x(expr[0]) || has_factor_x(expr[1]);
  return expr->kind == Expr::Kind::divide ? has_factor_x(expr[0]) : expr->kind == Expr::Kind::variable;
}

// For a function that is smooth from zero on and vanishes there: two terms of f(x) / x, and Lagrange's
// remainder. Unlike a quotient of intervals, it shows that tanh(x) / x is just under 1.
Interval ratio_from_zero(const Expr& expr, const Interval& x, mpfr_prec_t precision) {
  const auto series_at = [&](const Ball& place) {
    Series argument(place, 4, precision);
    argument.set(1, Ball(1));
    return expand(expr, argument);
  };
  const Series at_zero = series_at(Ball());
  if (arb_is_zero(at_zero[0]) == 0) return unknown();
  Ball run(x.low.value, x.high.value, precision);
  arb_union(run, run, Ball(), precision);
  const Series between = series_at(run);
  if (arb_is_finite(between[0]) == 0) return unknown();
  Interval ratio = interval_of(between[3], precision);
  for (const int power : {2, 1}) {
    if (arb_is_finite(between[power]) == 0) return unknown();
    const Ball term = at_zero[power];
    ratio = combine(mpfr_add, combine(mpfr_mul, ratio, x, precision),
                    arb_is_zero(term) != 0 ? Interval::point(0) : interval_of(term, precision), precision);
  }
  return ratio;
}

// The operand that by_sign picks, unless the test has both signs or none.
const Expr* branch(const Expr& expr, const Interval& test) {
  if (!test.known || test.is_nan()) return nullptr;
  if (test.is_point()) return &expr[mpfr_signbit(test.low.value) != 0 ? 1 : 2];
  if (test.sign() == 0) return nullptr;
  return &expr[test.sign() < 0 ? 1 : 2];
}

}  // namespace

Interval subtract(const Interval& a, const Interval& b, mpfr_prec_t precision) {
  return combine(mpfr_sub, a, b, precision);
}

Interval enclose(const Expr& expr, std::span<const Interval> arguments, mpfr_prec_t precision) {
  const auto operand = [&](size_t index) { return enclose(expr[index], arguments, precision); };
  switch (expr->kind) {
    case Expr::Kind::variable: return arguments[expr->variable];
    case Expr::Kind::constant: return Interval::point(expr->constant);
    case Expr::Kind::fraction: return image(precision, mpfr_set_q, expr->fraction.get_mpq_t());
    case Expr::Kind::pi: return image(precision, mpfr_const_pi);
    case Expr::Kind::add: return combine(mpfr_add, operand(0), operand(1), precision);
    case Expr::Kind::multiply: return combine(mpfr_mul, operand(0), operand(1), precision);
    case Expr::Kind::divide: return combine(mpfr_div, operand(0), operand(1), precision);
    case Expr::Kind::call:
      return takes_two(expr->primitive.family) ? apply(expr->primitive, operand(0), operand(1), precision)
                                               : apply(expr->primitive, operand(0), precision);
    case Expr::Kind::by_sign: {
      Interval test = operand(0);
      if (test.is_nan() || test.undefined) return test;
      if (const Expr* chosen = branch(expr, test)) return enclose(*chosen, arguments, precision);
    }
  }
  return unknown();
}

Interval enclose_in_ball(const Expr& expr, std::span<const Interval> arguments, mpfr_prec_t precision) {
  std::vector<Series> balls;
  for (const Interval& argument : arguments) {
    if (mpfr_number_p(argument.low.value) == 0) return unknown();
    balls.push_back(series_of(argument, 1, precision));
  }
  return interval_of(expand(expr, balls)[0], precision);
}

Interval enclose_ratio(const Expr& expr, const Interval& x, mpfr_prec_t precision) {
  const auto value = [&](const Expr& part) { return enclose(part, {&x, 1}, precision); };
  const auto ratio = [&](const Expr& part) { return enclose_ratio(part, x, precision); };
  switch (expr->kind) {
    case Expr::Kind::variable: return Interval::point(1);
    case Expr::Kind::add: return combine(mpfr_add, ratio(expr[0]), ratio(expr[1]), precision);
    case Expr::Kind::multiply: {
      const size_t with_x = !has_factor_x(expr[0]) && has_factor_x(expr[1]) ? 1 : 0;
      return combine(mpfr_mul, ratio(expr[with_x]), value(expr[1 - with_x]), precision);
    }
    case Expr::Kind::divide: return combine(mpfr_div, ratio(expr[0]), value(expr[1]), precision);
    case Expr::Kind::by_sign: {
      const Expr* chosen = branch(expr, value(expr[0]));
      return chosen != nullptr ? ratio(*chosen) : unknown();
    }
    default: {
      const bool tiny = mpfr_cmp_d(x.low.value, -0x1p-16) > 0 && mpfr_cmp_d(x.high.value, 0x1p-16) < 0;
      Interval near_zero = tiny ? ratio_from_zero(expr, x, precision) : unknown();
      return near_zero.known ? near_zero : combine(mpfr_div, value(expr), x, precision);
    }
  }
}

}  // namespace lastbit
