#include "oracles/exact/interval.h"

#include <optional>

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
  if (order == 0) end.open = end.open && candidate.open;
  if (order * direction > 0) end = std::move(candidate);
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

std::vector<const End*> ends(const Interval& a) {
  if (a.is_point()) return {&a.low};
  return {&a.low, &a.high};
}

// Whether this operand fixes the result alone, so that it is attained even if the other end is open.
bool absorbs(Binary function, const End& end) {
  const bool additive = function == mpfr_add || function == mpfr_sub;
  return !end.open && (mpfr_inf_p(end.value) != 0 || (!additive && mpfr_zero_p(end.value) != 0));
}

Interval combine(Binary function, const Interval& a, const Interval& b, mpfr_prec_t precision) {
  if (a.is_nan() || b.is_nan()) return not_a_number();
  if (!a.known || !b.known) return unknown();
  if (a.is_point() && b.is_point()) return image(precision, function, a.low.value, b.low.value);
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

Interval apply(const Primitive& primitive, const Interval& a, mpfr_prec_t precision) {
  if (!a.known || a.is_nan()) return a;
  if (a.is_point()) return image(precision, primitive.evaluate, a.low.value);
  if (mpfr_cmp_d(a.high.value, primitive.domain_low) < 0 ||
      mpfr_cmp_d(a.low.value, primitive.domain_high) > 0) {
    return not_a_number();
  }
  if (primitive.monotonic != nullptr && !primitive.monotonic(a.low.value, a.high.value)) return unknown();
  const bool strictly = !rounds_to_integer(primitive.family);
  Hull hull;
  for (const End* end : ends(a))
    hull.add(image(precision, primitive.evaluate, end->value), end->open && strictly);
  return hull.take();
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
    case Expr::Kind::pi: return image(precision, mpfr_const_pi);
    case Expr::Kind::add: return combine(mpfr_add, operand(0), operand(1), precision);
    case Expr::Kind::multiply: return combine(mpfr_mul, operand(0), operand(1), precision);
    case Expr::Kind::divide: return combine(mpfr_div, operand(0), operand(1), precision);
    case Expr::Kind::call: return apply(expr->primitive, operand(0), precision);
    case Expr::Kind::by_sign: {
      const Interval test = operand(0);
      if (test.is_nan()) return not_a_number();
      if (const Expr* chosen = branch(expr, test)) return enclose(*chosen, arguments, precision);
    }
  }
  return unknown();
}

Interval enclose_ratio(const Expr& expr, const Interval& x, mpfr_prec_t precision) {
  const auto value = [&](const Expr& part) { return enclose(part, {&x, 1}, precision); };
  const auto ratio = [&](const Expr& part) { return enclose_ratio(part, x, precision); };
  switch (expr->kind) {
    case Expr::Kind::variable: return Interval::point(1);
    case Expr::Kind::add: return combine(mpfr_add, ratio(expr[0]), ratio(expr[1]), precision);
    case Expr::Kind::multiply: return combine(mpfr_mul, ratio(expr[0]), value(expr[1]), precision);
    case Expr::Kind::divide: return combine(mpfr_div, ratio(expr[0]), value(expr[1]), precision);
    case Expr::Kind::by_sign: {
      const Expr* chosen = branch(expr, value(expr[0]));
      return chosen != nullptr ? ratio(*chosen) : unknown();
    }
    default: return combine(mpfr_div, value(expr), x, precision);
  }
}

}  // namespace lastbit
