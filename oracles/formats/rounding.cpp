#include "oracles/formats/rounding.h"

#include <algorithm>

namespace lastbit {
namespace {

enum class Remainder { none, under_half, half, over_half };

// A magnitude as a whole number of ulps and what is left over.
struct Split {
  uint64_t whole;
  Remainder remainder;
};

Split split(mpfr_srcptr number, int ulp_exponent, int outward) {
  Real scaled(mpfr_get_prec(number));
  mpfr_mul_2si(scaled, number, -ulp_exponent, MPFR_RNDN);
  mpfr_abs(scaled, scaled, MPFR_RNDN);
  const uint64_t whole = mpfr_get_uj(scaled, MPFR_RNDZ);
  mpfr_frac(scaled, scaled, MPFR_RNDN);
  if (mpfr_zero_p(scaled) != 0) {
    if (outward < 0) return {whole - 1, Remainder::over_half};
    return {whole, outward > 0 ? Remainder::under_half : Remainder::none};
  }
  int against_half = mpfr_cmp_ui_2exp(scaled, 1, -1);
  if (against_half == 0) against_half = outward;
  if (against_half == 0) return {whole, Remainder::half};
  return {whole, against_half < 0 ? Remainder::under_half : Remainder::over_half};
}

bool goes_outward(const Split& parts, Rounding mode, bool negative) {
  if (parts.remainder == Remainder::none) return false;
  if (mode != Rounding::nearest) return rounds_outward(mode, negative);
  return parts.remainder == Remainder::half ? parts.whole % 2 == 1 : parts.remainder == Remainder::over_half;
}

// As if the format had IEEE 754's layout throughout.
Rounded round_freely(const Format& format, mpfr_srcptr number, int nudge, Rounding mode) {
  const int top_ulp = format.emax() - format.fraction_bits();
  if (mpfr_nan_p(number) != 0) return {format.quiet_nan(), top_ulp, 0};

  const bool zero = mpfr_zero_p(number) != 0;
  const bool negative = zero && nudge != 0 ? nudge < 0 : mpfr_signbit(number) != 0;
  const Bits sign = negative ? format.sign_bit() : 0;
  const int outward = negative ? -nudge : nudge;

  const bool infinite = mpfr_inf_p(number) != 0;
  if (infinite && nudge == 0) return {sign | format.infinity(), top_ulp, 0};
  long exponent = format.emin();
  if (!zero && !infinite) {
    const bool power_of_two = mpfr_min_prec(number) == 1;
    exponent = mpfr_get_exp(number) - 1;
    // A power of two has the smaller of its two gaps, unless it is the first that overflows.
    if (power_of_two && (outward < 0 || (outward == 0 && exponent <= format.emax()))) --exponent;
  }
  if (infinite || exponent > format.emax()) {
    const bool to_infinity = goes_outward({0, Remainder::over_half}, mode, negative);
    return {sign | (to_infinity ? format.infinity() : format.max_finite()), top_ulp, 0};
  }

  const auto binade = static_cast<int>(std::max<long>(exponent, format.emin()));
  const int ulp_exponent = binade - format.fraction_bits();
  const Split parts = split(number, ulp_exponent, outward);
  const Bits below = format.power_of_two(binade) - format.min_normal() + parts.whole;
  if (goes_outward(parts, mode, negative)) return {sign | (below + 1), ulp_exponent, -1};
  return {sign | below, ulp_exponent, parts.remainder == Remainder::none ? 0 : 1};
}

Rounded round_to_integer(const Format& format, mpfr_srcptr number, int nudge, Mode mode) {
  const Rounded undefined{format.lowest(), 0, 0, false};
  if (mpfr_nan_p(number) != 0) return undefined;
  const bool negative = mpfr_zero_p(number) != 0 ? nudge < 0 : mpfr_signbit(number) != 0;
  const Bits end = negative ? format.lowest() : format.largest();
  const Bits limit = format.magnitude(end);
  const Rounded beyond = mode.saturate ? Rounded{end, 0, 0} : undefined;
  if (mpfr_inf_p(number) != 0 || (mpfr_zero_p(number) == 0 && mpfr_get_exp(number) > 64)) return beyond;
  const Split parts = split(number, 0, negative ? -nudge : nudge);
  const bool outward = goes_outward(parts, mode.direction(format), negative);
  const bool exact = parts.remainder == Remainder::none;
  if (parts.whole > limit || (parts.whole == limit && (outward || (mode.saturate && !exact)))) return beyond;
  const Bits size = parts.whole + (outward ? 1 : 0);
  return {(negative ? 0 - size : size) & format.all_bits(), 0, exact ? 0 : outward == negative ? 1 : -1};
}

}  // namespace

Rounded round_to(const Format& format, mpfr_srcptr number, int nudge, Mode mode) {
  if (format.is_integer()) return round_to_integer(format, number, nudge, mode);
  const Rounding direction = mode.direction(format);
  const Rounded rounded = round_freely(format, number, nudge, direction);
  if (format.is_nan(rounded.bits)) return format.has_nan() ? rounded : Rounded{format.lowest(), 0, 0, false};
  const Bits size = format.magnitude(rounded.bits);
  if (size + (rounded.side > 0 ? 1 : 0) <= format.largest()) return rounded;

  const bool infinite = mpfr_inf_p(number) != 0 && nudge == 0;
  const bool inward =
      direction != Rounding::nearest && !rounds_outward(direction, format.is_negative(rounded.bits));
  if (mode.saturates(format) || (inward && !infinite))
    return {(rounded.bits & format.sign_bit()) | format.largest(), format.gap_exponent(format.largest()), 0};
  return size == format.largest() || format.has_infinity() ? rounded : Rounded{format.quiet_nan(), 0, 0};
}

Bits round_to(const Format& format, double number) {
  return round_to(format, Real::exactly(number), 0, {Rounding::nearest, false, !format.has_infinity()}).bits;
}

Real to_real(const Format& format, Bits bits) {
  if (!format.is_integer()) {
    Real real = Real::exactly(format.to_double(bits));
    if (format.is_nan(bits)) mpfr_setsign(real, real, format.is_negative(bits) ? 1 : 0, MPFR_RNDN);
    return real;
  }
  Real real(64);
  mpfr_set_uj(real, format.magnitude(bits), MPFR_RNDN);
  if (format.is_negative(bits)) mpfr_neg(real, real, MPFR_RNDN);
  return real;
}

}  // namespace lastbit
