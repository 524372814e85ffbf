// Plain loops, which the compiler vectorises for each of Highway's targets. Their bounds rest on a true fused
// multiply-add, which a target without one gets from the C library.
#include "oracles/lanes/balls.h"

#include <bit>

#include "oracles/models/taylor.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/lanes/balls.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

using In = const Balls& HWY_RESTRICT;
using Out = Balls& HWY_RESTRICT;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
// Covers the roundings within a radius, and anything that underflows.
constexpr double round_up = 1 + 0x1p-45;
constexpr double underflow = 0x1p-1000;

HWY_INLINE double size(double x) { return __builtin_fabs(x); }
HWY_INLINE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
HWY_INLINE bool is_nan(double x) { return __builtin_isnan(x) != 0; }
HWY_INLINE double with_sign(double x, double sign) { return __builtin_copysign(x, sign); }

struct Sum {
  double rounded;
  double rest;
};

// Knuth's: exact.
HWY_INLINE Sum two_sum(double a, double b) {
  const double sum = a + b;
  const double moved = sum - a;
  return {sum, (a - (sum - moved)) + (b - moved)};
}

HWY_INLINE void put(Out out, size_t i, double high, double low, double radius, bool nan) {
  const bool known = (size(high) <= most_modelled) & ((size(high) >= least_modelled) | (high == 0)) &
                     (radius <= most_modelled);
  out.high[i] = nan ? not_a_number : known ? high : 1;
  out.low[i] = known ? low : 0;
  out.radius[i] = known ? radius : infinity;
}

// Adding nothing must leave -0 alone.
HWY_INLINE void put_sum(Out out, size_t i, double high, double low, double radius, bool nan) {
  const Sum sum = two_sum(high, low);
  put(out, i, low == 0 ? high : sum.rounded, sum.rest, radius, nan);
}

HWY_INLINE bool is_point(In a, size_t i) { return (a.low[i] == 0) & (a.radius[i] == 0); }
HWY_INLINE bool has_sign(In a, size_t i) { return (a.radius[i] == 0) | (4 * a.radius[i] < size(a.high[i])); }

template <class BitsAt>
HWY_INLINE void decode_floats(const Format& format, BitsAt bits_at, Out out, size_t count) {
  const int shift = 52 - format.fraction_bits();
  const int to_sign = 64 - format.width;
  const Bits mask = format.sign_bit() - 1;
  const Bits min_normal = format.min_normal();
  const Bits top = format.infinity();
  const Bits rebias = static_cast<Bits>(1023 - format.bias) << 52;
  const auto smallest_normal = std::bit_cast<double>(rebias + (Bits{1} << 52));
  for (size_t i = 0; i < count; ++i) {
    const Bits bits = bits_at(i);
    const Bits magnitude = bits & mask;
    const bool subnormal = magnitude < min_normal;
    const auto lifted =
        __builtin_bit_cast(double, ((subnormal ? magnitude + min_normal : magnitude) << shift) + rebias);
    const double value = lifted - (subnormal ? smallest_normal : 0);
    const bool known =
        (magnitude < top) & (value <= most_modelled) & ((value >= least_modelled) | (magnitude == 0));
    const double high = magnitude > top ? not_a_number : known ? value : 1;
    out.high[i] = __builtin_bit_cast(double, __builtin_bit_cast(Bits, high) | (bits & ~mask) << to_sign);
    out.low[i] = 0;
    out.radius[i] = known | (magnitude > top) ? 0 : infinity;
  }
}

void decode(const Format& format, const Column& column, uint32_t first, Out out, uint32_t count) {
  if (format.is_integer()) {
    for (uint32_t i = 0; i < count; ++i) {
      const Bits bits = column[first + i];
      const Bits magnitude = format.magnitude(bits);
      const double sign = format.is_negative(bits) ? -1 : 1;
      put_sum(out, i, sign * 0x1p32 * static_cast<double>(magnitude >> 32),
              sign * static_cast<double>(magnitude & UINT32_MAX), 0, false);
    }
  } else if (column.listed != nullptr) {
    decode_floats(
        format, [listed = column.listed + first](size_t i) HWY_ATTR { return listed[i]; }, out, count);
  } else {
    decode_floats(
        format,
        [start = column[first], steps = 0 - column.step](size_t i) HWY_ATTR { return start + (i & steps); },
        out, count);
  }
}

void enclose(In in, Enclosures out, uint32_t count) {
  double* HWY_RESTRICT lead = out.lead;
  double* HWY_RESTRICT below = out.low;
  double* HWY_RESTRICT above = out.high;
  for (size_t i = 0; i < count; ++i) {
    const double low = in.low[i];
    const double radius = in.radius[i];
    const double reach = radius == 0         ? 0
                         : radius < infinity ? fused(size(low), 0x1p-52, radius) * round_up
                                             : no_bound;
    const double least =
        with_sign(size(low) * 0x1p-20 < least_remainder ? size(low) * 0x1p-20 : least_remainder, low);
    lead[i] = in.high[i];
    below[i] = radius != one_sided ? low - reach : low < 0 ? low : least;
    above[i] = radius != one_sided ? low + reach : low < 0 ? least : low;
  }
}

void add(In a, In b, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const Sum sum = two_sum(a.high[i], b.high[i]);
    const double lows = a.low[i] + b.low[i];
    const double low = sum.rest + lows;
    const double rounding = lows == 0 ? 0 : fused(size(lows) + size(low), 0x1p-52, underflow);
    put_sum(out, i, sum.rounded, low, (a.radius[i] + b.radius[i] + rounding) * round_up,
            is_nan(a.high[i]) | is_nan(b.high[i]));
  }
}

void multiply(In a, In b, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double product = a.high[i] * b.high[i];
    const double left = a.high[i] * b.low[i];
    const double right = a.low[i] * b.high[i];
    const double low = fused(a.high[i], b.high[i], -product) + (left + right);
    const double rounding =
        (size(left) + size(right) + size(low)) * 0x1p-51 + size(a.low[i] * b.low[i]) + underflow;
    const double spread = size(a.high[i]) * b.radius[i] + (size(b.high[i]) + b.radius[i]) * a.radius[i];
    const bool vanished = (product == 0) & (a.high[i] != 0) & (b.high[i] != 0);
    const double radius = vanished                          ? infinity
                          : is_point(a, i) & is_point(b, i) ? 0
                                                            : (rounding + spread) * round_up;
    put_sum(out, i, product, low, radius, is_nan(a.high[i]) | is_nan(b.high[i]));
  }
}

// With the divisor known to within a quarter, doubling covers its nearer end.
void divide(In a, In b, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double quotient = a.high[i] / b.high[i];
    const double inverse = 1 / b.high[i];
    const double rest = fused(-quotient, b.high[i], a.high[i]);
    const double share = quotient * b.low[i];
    const double rounding = (size(rest) + size(a.low[i]) + size(share)) * 0x1p-49;
    const double spread = 2 * (a.radius[i] + size(quotient) * b.radius[i]);
    const bool sound = (4 * b.radius[i] < size(b.high[i])) & ((quotient != 0) | (a.high[i] == 0));
    const bool exact = is_point(a, i) & is_point(b, i) & (rest == 0);
    const double radius = !sound  ? infinity
                          : exact ? 0
                                  : fused(rounding + spread + underflow, size(inverse), underflow) * round_up;
    put_sum(out, i, quotient, (rest + a.low[i] - share) * inverse, radius,
            is_nan(a.high[i]) | is_nan(b.high[i]));
  }
}

void negate(In a, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) put(out, i, -a.high[i], -a.low[i], a.radius[i], is_nan(a.high[i]));
}

void magnitude(In a, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i)
    put(out, i, size(a.high[i]), with_sign(1, a.high[i]) * a.low[i], has_sign(a, i) ? a.radius[i] : infinity,
        is_nan(a.high[i]));
}

void square_root(In a, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double root = __builtin_sqrt(size(a.high[i]));
    const double rest = fused(-root, root, a.high[i]);
    const double half_inverse = root == 0 ? 0 : 0.5 / root;
    const double error = (size(rest) + size(a.low[i])) * 0x1p-49 + 2 * a.radius[i] + underflow;
    const double radius = !has_sign(a, i)                ? infinity
                          : is_point(a, i) & (rest == 0) ? 0
                                                         : fused(error, half_inverse, underflow) * round_up;
    put_sum(out, i, with_sign(root, a.high[i]), (rest + a.low[i]) * half_inverse, radius,
            is_nan(a.high[i]) | (has_sign(a, i) & (a.high[i] < 0)));
  }
}

void by_sign(const Balls& test, const Balls& if_negative, const Balls& if_positive, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const bool negative = with_sign(1, test.high[i]) < 0;
    const auto pick = [&](double first, double second) HWY_ATTR { return negative ? first : second; };
    const double high = pick(if_negative.high[i], if_positive.high[i]);
    const double radius = pick(if_negative.radius[i], if_positive.radius[i]);
    put(out, i, high, pick(if_negative.low[i], if_positive.low[i]), has_sign(test, i) ? radius : infinity,
        is_nan(test.high[i]) | (has_sign(test, i) & is_nan(high)));
  }
}

void copy_sign(In a, In b, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double flip = with_sign(1, a.high[i]) * with_sign(1, b.high[i]);
    put(out, i, flip * a.high[i], flip * a.low[i], has_sign(a, i) & has_sign(b, i) ? a.radius[i] : infinity,
        is_nan(a.high[i]));
  }
}

void choose(Family family, In a, In b, Out out, uint32_t count) {
  if (family == Family::copysign) return copy_sign(a, b, out, count);
  const double toward = family == Family::fmax || family == Family::maximum ? 1 : -1;
  const double nan_wins = family == Family::minimum || family == Family::maximum ? 1 : 0;
  for (size_t i = 0; i < count; ++i) {
    const double apart = toward * (a.high[i] - b.high[i]);
    const double doubt = size(a.low[i]) + size(b.low[i]) + a.radius[i] + b.radius[i];
    const bool any_nan = is_nan(a.high[i]) | is_nan(b.high[i]);
    const bool first = is_nan(b.high[i]) | (apart > 0) | ((apart == 0) & (with_sign(1, a.high[i]) == toward));
    const auto pick = [&](double left, double right) HWY_ATTR { return first ? left : right; };
    const double high = pick(a.high[i], b.high[i]);
    const double radius = pick(a.radius[i], b.radius[i]);
    put(out, i, high, pick(a.low[i], b.low[i]), any_nan | (2 * doubt <= size(apart)) ? radius : infinity,
        is_nan(high) | (any_nan & (nan_wins > 0)));
  }
}

template <class Round>
HWY_INLINE void whole_by(Round round, In a, Out out, uint32_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double reach = is_point(a, i) ? 0 : 2 * fused(size(a.high[i]), 0x1p-52, a.radius[i]);
    const bool sure = has_sign(a, i) & (round(a.high[i] - reach) == round(a.high[i] + reach));
    put(out, i, with_sign(round(a.high[i]), a.high[i]), 0, sure ? 0 : infinity, is_nan(a.high[i]));
  }
}

void whole(Family family, In a, Out out, uint32_t count) {
  if (family == Family::floor) whole_by([](double x) HWY_ATTR { return __builtin_floor(x); }, a, out, count);
  if (family == Family::ceil) whole_by([](double x) HWY_ATTR { return __builtin_ceil(x); }, a, out, count);
  if (family == Family::trunc) whole_by([](double x) HWY_ATTR { return __builtin_trunc(x); }, a, out, count);
  if (family == Family::rint)
    whole_by([](double x) HWY_ATTR { return __builtin_nearbyint(x); }, a, out, count);
  if (family != Family::round) return;
  whole_by(
      [](double x) HWY_ATTR {
        const double inward = __builtin_trunc(x);
        return inward + (size(x - inward) >= 0.5 ? with_sign(1, x) : 0);
      },
      a, out, count);
}

// u is (high - center) / radius, which is exact, plus a small part from `low`. The terms in plain doubles
// leave that part out, and the others its square; the derivative's bounds cover both.
void follow(const Curve& shared, In in, Out out, uint32_t begin, uint32_t end) {
  const Curve& HWY_RESTRICT curve = shared;
  const Piece& piece = curve.piece;
  const double constant = piece.slope == 0 ? piece.constant : 0;
  for (size_t i = begin; i < end; ++i) {
    const double x = in.high[i];
    const double u = (x - curve.center) * curve.inverse_radius;
    const double u_low = in.low[i] * curve.inverse_radius;
    const double u_radius = in.radius[i] * size(curve.inverse_radius);
    double high = piece.coefficients[Piece::max_terms - 1];
    double low = 0;
#pragma GCC unroll 8
    for (int k = Piece::max_terms - 2; k >= Piece::double_terms; --k)
      high = fused(high, u, piece.coefficients[k]);
#pragma GCC unroll 4
    for (int k = Piece::double_terms - 1; k >= 0; --k) {
      const double product = high * u;
      const double rest = fused(low, u, fused(high, u_low, fused(high, u, -product)));
      const Sum sum = two_sum(piece.coefficients[k], product);
      high = sum.rounded;
      low = rest + (sum.rest + piece.low_parts[k]);
    }
    const double line = piece.slope * x;
    const double line_rest = fused(piece.slope, x, -line);
    const double line_low = piece.slope * in.low[i];
    const Sum sum = two_sum(line + constant, high);
    const double rounding = (size(sum.rest) + size(low) + size(line_rest) + size(line_low)) * 0x1p-51;
    const double spread =
        size(u_low) * fused(curve.steepness, fused(size(u_low), 8, 0x1p-48), curve.late_steepness) +
        u_radius * curve.steepness + in.radius[i] * size(piece.slope);
    const double radius = size(u_low) + u_radius <= overhang
                              ? (piece.error_high + rounding + spread) * round_up + underflow
                              : infinity;
    put_sum(out, i, sum.rounded, (sum.rest + low) + (line_rest + line_low), radius, false);
  }
}

void list_functions(BallArithmetic& functions) {
  functions = {decode, enclose,   follow,      add,     multiply, divide,
               negate, magnitude, square_root, by_sign, choose,   whole};
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(list_functions);

BallArithmetic ball_arithmetic() {
  BallArithmetic functions{};
  HWY_DYNAMIC_DISPATCH(list_functions)(functions);
  return functions;
}

}  // namespace lastbit
#endif
