#include "oracles/ops/erfcx.h"

#include <cmath>

namespace lastbit {
namespace series {
namespace {

// Far out, the coefficient of power k is (-1)^k U((k + 1) / 2, 1 / 2, x^2) / sqrt(pi): DLMF 7.18.4 and
// 7.18.10. Nearer in that is slow, and the product cancels only some bits for each term.
Series erfcx_at(const Ball& point, slong length, slong precision) {
  Series x(point, length, precision + 16 * length);
  x.set(1, Ball(1));
  if (!is_positive(x + -std::sqrt(2.0 * static_cast<double>(x.precision()))))
    return arb(arb_poly_exp_series, x * x) * arb(arb_hypgeom_erfc_series, x);
  const Ball square = (x * x)[0];
  Series tricomi = x.constant({});
  for (int power = 0; power < length; ++power) {
    Ball term;
    arb_hypgeom_u(term, Ball(0.5 * (power + 1)), Ball(0.5), square, x.precision());
    if (power % 2 == 1) arb_neg(term, term);
    tricomi.set(power, term);
  }
  return tricomi * arb(arb_poly_rsqrt_series, pi(x));
}

}  // namespace

// Every derivative is monotonic, so the ends of a ball bound it.
Series erfcx(const Series& x) {
  const auto at_end = [&](auto get_bound) {
    Ball end;
    get_bound(arb_midref(static_cast<arb_ptr>(end)), x[0], x.precision());
    return erfcx_at(end, x.length(), x.precision());
  };
  const Series lower = at_end(arb_get_lbound_arf);
  const bool is_point = arb_is_exact(x[0]) != 0 && arb_bits(x[0]) <= x.precision();
  const Series upper = is_point ? lower : at_end(arb_get_ubound_arf);
  Series between = x.constant({});
  for (int power = 0; power < x.length(); ++power) {
    Ball both;
    arb_union(both, lower[power], upper[power], x.precision());
    between.set(power, both);
  }
  Series step = x;
  step.set(0, Ball());
  return arb(arb_poly_compose_series, between, step);
}

}  // namespace series

int rounded_erfcx(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  // exp(-x) has the same special values, rounds alike beside zero, and overflows too.
  if (mpfr_regular_p(x) == 0 || mpfr_get_exp(x) < -mpfr_get_prec(result) - 3 || mpfr_cmp_d(x, -0x1p31) < 0) {
    Real negated(mpfr_get_prec(x));
    mpfr_neg(negated, x, mode);
    return mpfr_exp(result, negated, mode);
  }
  for (slong precision = std::max(mpfr_get_prec(result), mpfr_get_prec(x)) + 16;; precision *= 2) {
    Ball value = series::erfcx(Series(Ball(x, x, precision), 1, precision))[0];
    if (arb_is_positive(value) == 0 || arb_is_finite(value) == 0) continue;
    // Apart, since it may be past MPFR's range.
    const slong exponent = fmpz_get_si(ARF_EXPREF(arb_midref(static_cast<arb_ptr>(value))));
    arb_mul_2exp_si(value, value, -exponent);
    Real low(precision);
    Real high(precision);
    arb_get_interval_mpfr(low, high, value);
    Real from_high(mpfr_get_prec(result));
    const int side = mpfr_set(result, low, mode);
    if (side * mpfr_set(from_high, high, mode) <= 0 || mpfr_equal_p(result, from_high) == 0) continue;
    const int out_of_range = mpfr_mul_2si(result, result, exponent, mode);
    return out_of_range != 0 ? out_of_range : side;
  }
}

}  // namespace lastbit
