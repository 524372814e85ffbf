#include "oracles/models/limit.h"

#include <algorithm>

#include "oracles/ops/series.h"

namespace lastbit {
namespace {

constexpr mpfr_prec_t working_precision = 127;
// 2^-40 ulp is far enough below 1e-4 that only its sign can matter.
constexpr int negligible = -40;

// On which side of `level` the whole interval lies, if it is within 2^reach of it and does not touch it.
int side_of(const Interval& value, double level, int reach) {
  const Interval beside = subtract(value, Interval::point(level), working_precision);
  if (mpfr_cmp_si_2exp(beside.low.value, -1, reach) < 0 || mpfr_cmp_si_2exp(beside.high.value, 1, reach) > 0)
    return 0;
  return beside.sign();
}

Piece with_remainder(Piece piece, int side, double reach) {
  const double least = std::min(least_remainder, reach * 0x1p-20);
  piece.error_low = side > 0 ? least : -reach;
  piece.error_high = side > 0 ? reach : -least;
  return piece;
}

// Whether its two ends already show that it is neither level nor in proportion to x. That spares MPFR, which
// takes milliseconds for erfc(10).
bool plainly_curved(const Expr& expr, double near, double far, const Format& out) {
  const auto at = [&](double x) {
    const Ball value = expand(expr, Series(Ball(x), 1, 64))[0];
    return arb_rel_accuracy_bits(value) >= 40 ? value.midpoint() : std::numeric_limits<double>::quiet_NaN();
  };
  const auto apart = [](double a, double b) { return std::abs(a - b) > 0x1p-36 * std::abs(a); };
  const double first = at(near);
  if (!(std::abs(first) > std::ldexp(1.0, out.gap_exponent(0) + negligible + 2) &&
        std::abs(first) < std::ldexp(1.0, out.emax())))
    return false;
  const double last = at(far);
  return apart(first, last) && apart(first / near, last / far);
}

}  // namespace

std::optional<Piece> find_limit(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                double far, Format out) {
  out.encoding = Encoding::ieee;  // What lies past its largest value is the mode's business.
  const double near = grid[first];
  if (plainly_curved(expr, near, far, out)) return std::nullopt;
  const Interval x = Interval::closed(std::min(near, far), std::max(near, far));
  const Interval value = enclose(expr, {&x, 1}, working_precision);
  if (!value.known) return std::nullopt;

  Piece piece{.first = first, .count = count};
  const Rounded low = round_to(out, value.low.value, value.low.open ? 1 : 0);
  const Rounded high = round_to(out, value.high.value, value.high.open ? -1 : 0);
  piece.constant = out.to_double(low.bits);
  if (low == high && low.side == 0) {
    // A run with both a pole and an overflow is neither.
    const bool pole_at_an_end = (mpfr_inf_p(value.low.value) != 0 && !value.low.open) ||
                                (mpfr_inf_p(value.high.value) != 0 && !value.high.open);
    if (!std::isinf(piece.constant) || (pole_at_an_end && value.is_point())) return piece;
    piece.constant = std::copysign(overflowed, piece.constant);
    return pole_at_an_end ? std::nullopt : std::optional(piece);
  }

  if (low == high && out.is_finite(low.bits) &&
      (piece.constant == 0 || std::abs(piece.constant) > least_modelled)) {
    const int reach = negligible + out.gap_exponent(low.bits) - 1;
    // Beside an f64 zero the bound would underflow. The judge's scale for such values is to match.
    if (const int side = side_of(value, piece.constant, reach))
      return with_remainder(piece, side, std::ldexp(1.0, std::max(reach, -1000)));
  }

  // Close to a multiple of x, as the activations are. The ratio's reach is relative.
  const Interval ratio = enclose_ratio(expr, x, working_precision);
  if (!ratio.known || ratio.sign() == 0) return std::nullopt;
  Real slope(8);
  mpfr_set(slope, ratio.low.value, MPFR_RNDN);
  piece.slope = mpfr_get_d(slope, MPFR_RNDN);
  if (!(std::abs(piece.slope) > 0x1p-60 && std::abs(piece.slope) < 0x1p60 &&
        std::abs(piece.slope * near) > least_modelled))
    return std::nullopt;
  const int reach = negligible - out.precision + std::ilogb(piece.slope);
  const int side = side_of(ratio, piece.slope, reach);
  if (side == 0) return std::nullopt;
  piece.constant = 0;
  return with_remainder(piece, near < 0 ? -side : side, std::ldexp(std::abs(far), reach));
}

std::optional<Piece> find_level(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                const Format& out) {
  const std::array ends{grid[first], grid[first + count - 1]};
  if (plainly_curved(expr, ends[0], ends[1], out)) return std::nullopt;
  const Interval x = Interval::closed(std::ranges::min(ends), std::ranges::max(ends));
  const Interval value = enclose(expr, {&x, 1}, working_precision);
  const double level = mpfr_get_d(value.low.value, MPFR_RNDD);
  // Half of it is for the roundings on the way to an answer.
  const double error = 0x1p-46 * std::abs(level);
  if (!value.known ||
      !(error > 0x1p-500 && error < 0x1p400 && mpfr_get_d(value.high.value, MPFR_RNDU) - level <= error / 2))
    return std::nullopt;
  const double half_ulps = std::ldexp(level, out.precision - std::ilogb(level));
  if (std::abs(half_ulps - std::round(half_ulps)) < 0x1p-16) return std::nullopt;
  return Piece{.first = first,
               .count = count,
               .anchored = false,
               .terms = 1,
               .coefficients = {level},
               .error_low = -error,
               .error_high = error,
               .block_terms = 1};
}

}  // namespace lastbit
