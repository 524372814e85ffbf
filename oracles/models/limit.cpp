#include "oracles/models/limit.h"

#include <algorithm>

namespace lastbit {
namespace {

constexpr mpfr_prec_t precision = 127;

// Far enough below 1e-4 ulp that only its sign can matter.
constexpr double negligible_ulps = 0x1p-40;

// On which side of `level` the whole interval lies, if it is within `reach` of it and does not touch it.
int side_of(const Interval& value, double level, double reach) {
  const Interval beside = subtract(value, Interval::point(level), precision);
  if (mpfr_cmp_d(beside.low.value, -reach) < 0 || mpfr_cmp_d(beside.high.value, reach) > 0) return 0;
  return beside.sign();
}

Piece with_remainder(Piece piece, int side, double reach) {
  piece.error_low = side > 0 ? least_remainder : -reach;
  piece.error_high = side > 0 ? reach : -least_remainder;
  return piece;
}

// The smallest gap beside a value.
double gap_at(const Format& format, Bits bits) { return std::ldexp(0.5, format.gap_exponent(bits)); }

}  // namespace

std::optional<Piece> find_limit(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                const Format& out) {
  const double near = grid[first];
  const double far = grid[first + count - 1];
  const Interval x = Interval::closed(std::min(near, far), std::max(near, far));
  const Interval value = enclose(expr, {&x, 1}, precision);
  if (!value.known) return std::nullopt;

  Piece piece{.first = first, .count = count};
  const Rounded low = round_to(out, value.low.value, value.low.open ? 1 : 0);
  const Rounded high = round_to(out, value.high.value, value.high.open ? -1 : 0);
  piece.constant = out.to_double(low.bits);
  if (low == high && low.side == 0) return piece;

  // Near zero a polynomial says more: the remainder's size as well as its sign.
  if (std::abs(near) < 1) return std::nullopt;
  if (low == high && out.is_finite(low.bits)) {
    const double reach = negligible_ulps * gap_at(out, low.bits);
    if (const int side = side_of(value, piece.constant, reach)) return with_remainder(piece, side, reach);
  }

  // Close to x itself, as the activations are. The ratio's reach is relative.
  const Interval ratio = enclose_ratio(expr, x, precision);
  if (!ratio.known) return std::nullopt;
  const double reach = std::ldexp(negligible_ulps, -out.precision);
  const int side = side_of(ratio, 1, reach);
  if (side == 0) return std::nullopt;
  piece.slope = 1;
  return with_remainder(piece, near < 0 ? -side : side, reach * std::abs(far));
}

}  // namespace lastbit
