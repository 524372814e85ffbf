#include "oracles/lanes/balls.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/lanes/balls.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "oracles/lanes/numbers-inl.h"
#include "oracles/models/taylor.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

// Covers the roundings within a radius, and anything that underflows.
constexpr double round_up = 1 + 0x1p-45;
constexpr double underflow = 0x1p-1000;

// One vector of a Balls.
struct Some {
  Numbers high;
  Numbers low;
  Numbers radius;

  static HWY_INLINE Some of(const Balls& balls, size_t i) {
    return {Numbers::at(&balls.high[i]), Numbers::at(&balls.low[i]), Numbers::at(&balls.radius[i])};
  }
  HWY_INLINE void store(Balls& balls, size_t i) const {
    high.store(&balls.high[i]), low.store(&balls.low[i]), radius.store(&balls.radius[i]);
  }
};

HWY_INLINE Some checked(Numbers high, Numbers low, Numbers radius, Truths nan) {
  const Truths known = (size(high) <= most_modelled) & ((size(high) >= least_modelled) | (high == 0)) &
                       (radius <= most_modelled);
  return {pick(nan, no_number, pick(known, high, 1)), only(known, low), pick(known, radius, unbounded)};
}

// Adding nothing must leave -0 alone.
HWY_INLINE Some summed(Numbers high, Numbers low, Numbers radius, Truths nan) {
  const Sum sum = two_sum(high, low);
  return checked(pick(low == 0, high, sum.rounded), sum.rest, radius, nan);
}

HWY_INLINE Some pick(Truths test, const Some& yes, const Some& no) {
  return {pick(test, yes.high, no.high), pick(test, yes.low, no.low), pick(test, yes.radius, no.radius)};
}
HWY_INLINE Truths is_point(const Some& a) { return (a.low == 0) & (a.radius == 0); }
HWY_INLINE Truths has_sign(const Some& a) { return (a.radius == 0) | (4 * a.radius < size(a.high)); }
HWY_INLINE Truths never() { return Numbers(0) < 0; }

template <auto function, class... Operands>
void each(const Operands&... operands, Balls& out, uint32_t count) {
  for (size_t i = 0; i < count; i += Numbers::count) function(Some::of(operands, i)...).store(out, i);
}

void decode_floats(const Format& format, const Column& column, uint32_t first, Balls& out, uint32_t count) {
  const Longs d;
  const auto word = [](Bits bits) HWY_ATTR { return set_signed<uint64_t>(bits); };
  const Bits rebias = static_cast<Bits>(1023 - format.bias) << 52;
  const auto mask = word(format.sign_bit() - 1);
  const auto min_normal = word(format.min_normal());
  const auto top = word(format.infinity());
  const int shift = 52 - format.fraction_bits();
  const int to_sign = 64 - format.width;
  // A copy, since a set's column may end within a vector.
  std::array<Bits, chunk_size + 8> patterns;  // NOLINT: written next.
  if (column.listed != nullptr) std::copy_n(column.listed + first, count, patterns.begin());
  for (uint32_t i = 0; column.listed == nullptr && i < count; ++i)
    patterns[i] = column.first + column.step * (first + i);
  std::fill_n(&patterns[count], 8, 0);
  for (size_t i = 0; i < count; i += Numbers::count) {
    const auto bits = load_signed(&patterns[i]);
    const auto magnitude = bits & mask;
    const auto subnormal = magnitude < min_normal;
    const auto lifted =
        hn::ShiftLeftSame(magnitude + hn::IfThenElseZero(subnormal, min_normal), shift) + word(rebias);
    const Numbers value =
        hn::BitCast(Doubles(), lifted) -
        hn::BitCast(Doubles(), hn::IfThenElseZero(subnormal, word(rebias + (Bits{1} << 52))));
    const Truths nan{hn::RebindMask(Doubles(), magnitude > top)};
    const Truths known =
        Truths{hn::RebindMask(Doubles(), magnitude < top)} & (value <= most_modelled) &
        ((value >= least_modelled) | Truths{hn::RebindMask(Doubles(), magnitude == hn::Zero(d))});
    const Numbers sign = hn::BitCast(Doubles(), hn::ShiftLeftSame(bits, to_sign));
    Some{with_sign(pick(nan, no_number, pick(known, value, 1)), sign), 0, unless(known | nan, unbounded)}
        .store(out, i);
  }
}

void decode(const Format& format, const Column& column, uint32_t first, Balls& out, uint32_t count) {
  if (!format.is_integer()) return decode_floats(format, column, first, out, count);
  for (uint32_t i = 0; i < count; ++i) {
    const Bits bits = column[first + i];
    const Bits magnitude = format.magnitude(bits);
    const double sign = format.is_negative(bits) ? -1 : 1;
    out.high[i] = sign * 0x1p32 * static_cast<double>(magnitude >> 32);
    out.low[i] = sign * static_cast<double>(magnitude & UINT32_MAX);
  }
  for (size_t i = 0; i < count; i += Numbers::count)
    summed(Numbers::at(&out.high[i]), Numbers::at(&out.low[i]), 0, never()).store(out, i);
}

void enclose(const Balls& in, Enclosures out, uint32_t count) {
  for (size_t i = 0; i < count; i += Numbers::count) {
    const auto [high, low, radius] = Some::of(in, i);
    const Numbers reach =
        unless(radius == 0, pick(radius < unbounded, fused(size(low), 0x1p-52, radius) * round_up, no_bound));
    const Numbers least =
        with_sign(hn::Min((size(low) * 0x1p-20).lanes, Numbers(least_remainder).lanes), low);
    high.store(out.lead + i);
    pick(radius == one_sided, pick(low < 0, low, least), low - reach).store(out.low + i);
    pick(radius == one_sided, pick(low < 0, least, low), low + reach).store(out.high + i);
  }
}

HWY_INLINE Some add(Some a, Some b) {
  const Sum sum = two_sum(a.high, b.high);
  const Numbers lows = a.low + b.low;
  const Numbers low = sum.rest + lows;
  const Numbers rounding = unless(lows == 0, fused(size(lows) + size(low), 0x1p-52, underflow));
  return summed(sum.rounded, low, (a.radius + b.radius + rounding) * round_up,
                is_nan(a.high) | is_nan(b.high));
}

HWY_INLINE Some multiply(Some a, Some b) {
  const Numbers product = a.high * b.high;
  const Numbers left = a.high * b.low;
  const Numbers right = a.low * b.high;
  const Numbers low = fused(a.high, b.high, -product) + (left + right);
  const Numbers rounding = (size(left) + size(right) + size(low)) * 0x1p-51 + size(a.low * b.low) + underflow;
  const Numbers spread = size(a.high) * b.radius + (size(b.high) + b.radius) * a.radius;
  const Truths vanished = (product == 0) & !((a.high == 0) | (b.high == 0));
  const Numbers radius =
      pick(vanished, unbounded, unless(is_point(a) & is_point(b), (rounding + spread) * round_up));
  return summed(product, low, radius, is_nan(a.high) | is_nan(b.high));
}

// With the divisor known to within a quarter, doubling covers its nearer end.
HWY_INLINE Some divide(Some a, Some b) {
  const Numbers quotient = a.high / b.high;
  const Numbers inverse = 1 / b.high;
  const Numbers rest = fused(-quotient, b.high, a.high);
  const Numbers share = quotient * b.low;
  const Numbers rounding = (size(rest) + size(a.low) + size(share)) * 0x1p-49;
  const Numbers spread = 2 * (a.radius + size(quotient) * b.radius);
  const Truths sound = (4 * b.radius < size(b.high)) & ((size(quotient) > 0) | (a.high == 0));
  const Truths exact = is_point(a) & is_point(b) & (rest == 0);
  const Numbers radius =
      pick(sound, unless(exact, fused(rounding + spread + underflow, size(inverse), underflow) * round_up),
           unbounded);
  return summed(quotient, (rest + a.low - share) * inverse, radius, is_nan(a.high) | is_nan(b.high));
}

HWY_INLINE Some negate(Some a) { return checked(-a.high, -a.low, a.radius, is_nan(a.high)); }

HWY_INLINE Some magnitude(Some a) {
  return checked(size(a.high), with_sign(1, a.high) * a.low, pick(has_sign(a), a.radius, unbounded),
                 is_nan(a.high));
}

HWY_INLINE Some square_root(Some a) {
  const Numbers root = hn::Sqrt(size(a.high).lanes);
  const Numbers rest = fused(-root, root, a.high);
  const Numbers half_inverse = unless(root == 0, 0.5 / root);
  const Numbers error = (size(rest) + size(a.low)) * 0x1p-49 + 2 * a.radius + underflow;
  const Numbers radius = unless(is_point(a) & (rest == 0), fused(error, half_inverse, underflow) * round_up);
  return summed(with_sign(root, a.high), (rest + a.low) * half_inverse, pick(has_sign(a), radius, unbounded),
                is_nan(a.high) | (has_sign(a) & (a.high < 0)));
}

HWY_INLINE Some by_sign(Some test, Some if_negative, Some if_positive) {
  const Some chosen = pick(with_sign(1, test.high) < 0, if_negative, if_positive);
  return checked(chosen.high, chosen.low, pick(has_sign(test), chosen.radius, unbounded),
                 is_nan(test.high) | (has_sign(test) & is_nan(chosen.high)));
}

HWY_INLINE Some copy_sign(Some a, Some b) {
  const Numbers flip = with_sign(1, a.high) * with_sign(1, b.high);
  return checked(flip * a.high, flip * a.low, pick(has_sign(a) & has_sign(b), a.radius, unbounded),
                 is_nan(a.high));
}

template <int toward, bool nan_wins>
HWY_INLINE Some extreme(Some a, Some b) {
  const Numbers apart = toward * (a.high - b.high);
  const Numbers doubt = size(a.low) + size(b.low) + a.radius + b.radius;
  const Truths any_nan = is_nan(a.high) | is_nan(b.high);
  const Some chosen =
      pick(is_nan(b.high) | (apart > 0) | ((apart == 0) & (with_sign(1, a.high) == toward)), a, b);
  return checked(chosen.high, chosen.low,
                 pick(any_nan | (2 * doubt <= size(apart)), chosen.radius, unbounded),
                 nan_wins ? any_nan : is_nan(chosen.high));
}

void choose(Family family, const Balls& a, const Balls& b, Balls& out, uint32_t count) {
  if (family == Family::copysign) each<copy_sign, Balls, Balls>(a, b, out, count);
  if (family == Family::fmin) each<extreme<-1, false>, Balls, Balls>(a, b, out, count);
  if (family == Family::fmax) each<extreme<1, false>, Balls, Balls>(a, b, out, count);
  if (family == Family::minimum) each<extreme<-1, true>, Balls, Balls>(a, b, out, count);
  if (family == Family::maximum) each<extreme<1, true>, Balls, Balls>(a, b, out, count);
}

HWY_INLINE Numbers rounded(Family family, Numbers x) {
  if (family == Family::floor) return hn::Floor(x.lanes);
  if (family == Family::ceil) return hn::Ceil(x.lanes);
  if (family == Family::rint) return hn::Round(x.lanes);
  const Numbers inward = hn::Trunc(x.lanes);
  return family == Family::trunc ? inward : inward + only(size(x - inward) >= 0.5, with_sign(1, x));
}

// From 2^52 on `high` is whole, so only `low` is rounded, by the rule for the sign of their sum. Where that
// is not sure, the result is within 1.
HWY_INLINE Some whole_of_large(Family family, Some a) {
  const Numbers sign = with_sign(1, a.high);
  const Numbers outward = sign * a.low;
  const Numbers floor = hn::Floor(outward.lanes);
  Numbers low = rounded(family, a.low);
  if (family == Family::trunc) low = sign * floor;
  if (family == Family::round) low = sign * (floor + only(outward >= floor + 0.5, 1));
  Truths sure = a.radius == 0;
  // Below 2^53, `high` may be odd.
  if (family == Family::rint) sure = sure & ((size(a.high) >= 0x1p53) | (size(a.low) < 0.5));
  if (family == Family::round) sure = sure & (size(a.low) < 0x1p52);
  return checked(a.high, pick(sure, low, a.low), unless(sure, (a.radius + 1) * round_up), never());
}

void whole(Family family, const Balls& in, Balls& out, uint32_t count) {
  for (size_t i = 0; i < count; i += Numbers::count) {
    const Some a = Some::of(in, i);
    const Numbers reach = unless(is_point(a), 2 * fused(size(a.high), 0x1p-52, a.radius));
    const Truths sure = has_sign(a) & (rounded(family, a.high - reach) == rounded(family, a.high + reach));
    const Some small =
        checked(with_sign(rounded(family, a.high), a.high), 0, unless(sure, unbounded), is_nan(a.high));
    pick(size(a.high) >= 0x1p52, whole_of_large(family, a), small).store(out, i);
  }
}

// u is (high - center) / radius, which is exact, plus a small part from `low`. The terms in plain doubles
// leave that part out, and the others its square; the derivative's bounds cover both. It takes several loops,
// since one would wait on its own length.
void follow(const Curve& shared, const Balls& in, Balls& out, uint32_t begin, uint32_t end) {
  const Curve curve = shared;  // A copy, which the stores cannot alias.
  const Piece& piece = curve.piece;
  const auto u_at = [&](size_t i)
                        HWY_ATTR { return (Numbers::at(&in.high[i]) - curve.center) * curve.inverse_radius; };
  for (size_t i = begin; i < end; i += Numbers::count) {
    const Numbers u = u_at(i);
    Numbers high = piece.coefficients[Piece::max_terms - 1];
#pragma GCC unroll 8
    for (int k = Piece::max_terms - 2; k >= Piece::double_terms; --k)
      high = fused(high, u, piece.coefficients[k]);
    Some{high, 0, u}.store(out, i);
  }
  for (int k = Piece::double_terms - 1; k >= 0; --k) {
    for (size_t i = begin; i < end; i += Numbers::count) {
      const auto [high, low, u] = Some::of(out, i);
      const Numbers product = high * u;
      const Numbers rest = fused(
          low, u, fused(high, Numbers::at(&in.low[i]) * curve.inverse_radius, fused(high, u, -product)));
      const Sum sum = two_sum(piece.coefficients[k], product);
      sum.rounded.store(&out.high[i]);
      (rest + (sum.rest + piece.low_parts[k])).store(&out.low[i]);
    }
  }
  const double constant = piece.slope == 0 ? piece.constant : 0;
  for (size_t i = begin; i < end; i += Numbers::count) {
    const Some x = Some::of(in, i);
    const Numbers low = Numbers::at(&out.low[i]);
    const Numbers u_low = size(x.low * curve.inverse_radius);
    const Numbers u_radius = x.radius * std::abs(curve.inverse_radius);
    const Numbers line = piece.slope * x.high;
    const Numbers line_rest = fused(piece.slope, x.high, -line);
    const Numbers line_low = piece.slope * x.low;
    const Sum sum = two_sum(line + constant, Numbers::at(&out.high[i]));
    const Numbers rounding = (size(sum.rest) + size(low) + size(line_rest) + size(line_low)) * 0x1p-51;
    const Numbers spread = u_low * fused(curve.steepness, fused(u_low, 8, 0x1p-48), curve.late_steepness) +
                           u_radius * curve.steepness + x.radius * std::abs(piece.slope);
    const Numbers radius = pick(u_low + u_radius <= overhang,
                                (piece.error_high + rounding + spread) * round_up + underflow, unbounded);
    Some{sum.rounded, (sum.rest + low) + (line_rest + line_low), radius}.store(out, i);
  }
  for (size_t i = begin; i < end; i += Numbers::count) {
    const Some sum = Some::of(out, i);
    summed(sum.high, sum.low, sum.radius, never()).store(out, i);
  }
}

void list_functions(BallArithmetic& functions) {
  functions = {decode,
               enclose,
               follow,
               each<add, Balls, Balls>,
               each<multiply, Balls, Balls>,
               each<divide, Balls, Balls>,
               each<negate, Balls>,
               each<magnitude, Balls>,
               each<square_root, Balls>,
               each<by_sign, Balls, Balls, Balls>,
               choose,
               whole};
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
