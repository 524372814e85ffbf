// Interval arithmetic on MPFR numbers, with open ends.
//
// Open ends decide what no precision could: sigmoid(1e30) lies in (1 - tiny, 1), so it is not 1.
#pragma once

#include <span>

#include "oracles/formats/real.h"
#include "oracles/ops/expr.h"

namespace lastbit {

struct Interval {
  struct End {
    Real value;
    bool open = false;
  };

  End low;
  End high;
  bool known = true;       // If not, it may hold anything, NaN included.
  bool undefined = false;  // It is unknown because of inf - inf, inf * 0, 0 / 0 or inf / inf.

  static Interval closed(double low, double high) { return {{Real::exactly(low)}, {Real::exactly(high)}}; }
  static Interval point(const Real& value) { return {{value}, {value}}; }
  static Interval point(double value) { return point(Real::exactly(value)); }

  [[nodiscard]] bool is_nan() const { return known && mpfr_nan_p(low.value) != 0; }
  [[nodiscard]] bool has_equal_ends() const { return known && mpfr_equal_p(low.value, high.value) != 0; }
  // From -0 to +0 is not one: it holds a zero of either sign.
  [[nodiscard]] bool is_point() const {
    return has_equal_ends() && (mpfr_signbit(low.value) != 0) == (mpfr_signbit(high.value) != 0);
  }
  // 1 or -1 if every number in it has that sign and is not zero; else 0.
  [[nodiscard]] int sign() const {
    if (!known || is_nan()) return 0;
    if (mpfr_sgn(low.value) + (low.open ? 1 : 0) > 0) return 1;
    return mpfr_sgn(high.value) - (high.open ? 1 : 0) < 0 ? -1 : 0;
  }
};

Interval subtract(const Interval& a, const Interval& b, mpfr_prec_t precision);

// Holds the expression's value for all arguments in the given intervals.
Interval enclose(const Expr& expr, std::span<const Interval> arguments, mpfr_prec_t precision);

// The same from Arb, whose exponents have no limit, but whose ends are closed.
Interval enclose_in_ball(const Expr& expr, std::span<const Interval> arguments, mpfr_prec_t precision);

// Holds f(x) / x for all x in an interval without zero. Dividing afterwards would lose that gelu(x) / x is
// just under 1 for large x.
Interval enclose_ratio(const Expr& expr, const Interval& x, mpfr_prec_t precision);

}  // namespace lastbit
