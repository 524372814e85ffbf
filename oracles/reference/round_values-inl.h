// Rounds values that a model gives lane by lane.
#if defined(LASTBIT_ROUND_VALUES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_ROUND_VALUES_INL_H
#undef LASTBIT_ROUND_VALUES_INL_H
#else
#define LASTBIT_ROUND_VALUES_INL_H
#endif

#include "oracles/reference/round_lanes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

// A double's bits, shifted, are the output's bits followed by a fraction of an ulp.
inline std::optional<Outline> round_values(const ModeRules& rules, const EnclosureLanes& values,
                                           ReferenceBlock<uint32_t>& block, Doubts& doubts) {
  const Format& format = rules.out;
  const bool directed = rules.directed;
  const Doubles d;
  const Floats df;
  const Signed<uint32_t> di;
  const auto word = [](uint64_t bits) HWY_ATTR { return set_signed<uint32_t>(bits); };
  const int fraction_bits = format.fraction_bits();
  const auto rebias = word(static_cast<uint64_t>(1023 - format.bias) << fraction_bits);
  const auto sign_bit = word(format.sign_bit());
  const auto exponent_field = word(0x7ff00000);
  // Offsets at least this near a half are in doubt. It allows for rounding to floats.
  const auto near_tie = hn::Set(df, static_cast<float>((0.5 - 0x1p-24) / estimate_unit));

  auto least = exponent_field;
  auto most = hn::Zero(di);
  auto widest = hn::Zero(df);
  auto inexact = hn::Zero(di);
  for (size_t i = 0; i < block_size; i += hn::Lanes(di)) {
    const size_t next = i + hn::Lanes(d) % hn::Lanes(di);
    const auto first = hn::Load(d, &values.lead[i]);
    const auto second = hn::Load(d, &values.lead[next]);
    const auto shifted = [&](auto value) HWY_ATTR {
      const auto bits = hn::BitCast(Longs(), hn::Abs(value));
      return hn::BitCast(d, fraction_bits >= 20 ? hn::ShiftLeftSame(bits, fraction_bits - 20)
                                                : shift_right(bits, 20 - fraction_bits));
    };
    const auto fraction = low_halves(shifted(first), shifted(second));
    const auto top = high_halves(first, second);
    const auto exponent = top & exponent_field;
    const auto magnitude =
        high_halves(shifted(first), shifted(second)) - rebias - hn::BroadcastSignBit(fraction);
    store_signed(magnitude | (hn::BroadcastSignBit(top) & sign_bit), &block.want[i]);
    const auto offset = hn::ConvertTo(df, fraction);
    hn::Store(offset, df, &block.estimate[i]);

    // The error in estimate units, rounded up, made from the exponents. It is doubled, since just above a
    // power of two the value may lie below, where an ulp is half as long.
    const auto error_top = high_halves(hn::Load(d, &values.high[i]), hn::Load(d, &values.high[next]));
    const auto relative = hn::Min(hn::Max(error_top - exponent, word(0xf8000000)), hn::Zero(di));
    const auto error =
        hn::BitCast(df, hn::ShiftLeft<3>(relative + word((uint64_t{127U + 33} + fraction_bits) << 20 | 1)));
    const auto near_answer =
        hn::AndNot(hn::RebindMask(df, error_top == hn::Zero(di)), hn::Abs(offset) <= error + hn::Set(df, 2));
    append_lanes(df, directed ? near_answer : hn::Abs(offset) + error >= near_tie, i, doubts);
    hn::Store(error, df, &block.own_error[i]);
    widest = hn::Max(widest, error);
    inexact = inexact | fraction | error_top;
    least = hn::Min(least, exponent);
    most = hn::Max(most, exponent);
  }
  const int lowest = (hn::GetLane(hn::MinOfLanes(di, least)) >> 20) - 1023;
  const int highest = (hn::GetLane(hn::MaxOfLanes(di, most)) >> 20) - 1023;
  block.estimate_error = hn::GetLane(hn::MaxOfLanes(df, widest)) * estimate_unit + 0x1p-25;
  if (lowest <= format.emin() || highest >= format.emax() || block.estimate_error > 0.125)
    return std::nullopt;
  // A lead without an error is an integer of at most 24 bits, so the fraction has all of it.
  const double reach = hn::AllTrue(di, inexact == hn::Zero(di)) ? 0 : 0.5;
  return Outline{.kind = Outline::Kind::mixed,
                 .least = format.power_of_two(lowest),
                 .most = format.power_of_two(highest + 1),
                 .low = -reach,
                 .high = reach};
}

// Each test in these two loops adds a difference that is exact to a bound. A sum of two doubles has the sign
// of the exact sum, so the tests hold however small the bounds are. One loop would wait on its own length.
//
// The first picks each answer. It leaves the lead's offset in place of the lead, and the bounds in ulps.
template <class Word>
void pick_answers(const Format format, EnclosureLanes& values, uint32_t count, ReferenceBlock<Word>& block) {
  const Doubles d;
  const Longs dl;
  const auto zero = hn::Zero(d);
  const auto half = hn::Set(d, 0.5);
  const auto word = [&](Bits bits) HWY_ATTR { return hn::Set(dl, static_cast<int64_t>(bits)); };
  // f64's own would overflow the scale. No model has values that small, zero aside.
  const auto lowest_exponent = hn::Set(dl, std::max(format.emin(), -900));
  const auto overflow = hn::Set(d, std::ldexp(1.0, std::min(format.emax() + 1, 1000)));

  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto lead = hn::Load(d, &values.lead[i]);
    const auto sign = lead & hn::SignBit(d);
    const auto size = hn::Abs(lead);
    const auto one_end = hn::Load(d, &values.low[i]) ^ sign;
    const auto other_end = hn::Load(d, &values.high[i]) ^ sign;
    const auto inner = hn::Min(one_end, other_end);
    const auto outer = hn::Max(one_end, other_end);
    const auto nan = hn::IsNaN(lead);
    const auto special = hn::Or(hn::Or(nan, size == hn::Inf(d)), (size - overflow) + inner >= zero);

    // The binade of the outer end. A power of two belongs to the one below.
    const auto end = size + outer;
    const auto not_above = hn::RebindMask(dl, (size - end) + outer <= zero);
    const auto end_bits = hn::Max(hn::BitCast(dl, end) + hn::VecFromMask(dl, not_above), hn::Zero(dl));
    const auto exponent = hn::Max(shift_right(end_bits, 52) - hn::Set(dl, 1023), lowest_exponent);
    const auto per_ulp = power_of_two(hn::Set(dl, format.fraction_bits()) - exponent);
    const auto place = size * per_ulp;
    const auto in_ulps = [&](auto bound) HWY_ATTR {
      if constexpr (sizeof(Word) == 4) return bound * per_ulp;
      // 2^900 + 2^-800 is not exact, though its rest underflows in ulps.
      const auto kept = hn::Max(hn::Abs(bound) * per_ulp, hn::Set(d, 0x1p-1020));
      return hn::IfThenZeroElse(bound == zero, hn::CopySignToAbs(kept, bound));
    };
    const auto low = in_ulps(inner);
    const auto high = in_ulps(outer);

    // A lead on a tie may have been rounded the wrong way, if the rest is too small to show in the sum.
    const auto guess = hn::Round(place + low);
    const auto up = hn::IfThenElseZero((place - guess - half) + low > zero, hn::Set(d, 1));
    const auto whole = guess + hn::IfThenElse((place - guess + half) + high < zero, hn::Set(d, -1), up);

    const auto steps = to_integer<Word>(hn::IfThenZeroElse(special, whole));
    const auto start = hn::ShiftLeftSame(exponent - hn::Set(dl, format.emin()), format.fraction_bits());
    auto want = hn::IfThenElse(hn::RebindMask(dl, special), word(format.infinity()),
                               hn::IfThenZeroElse(steps == hn::Zero(dl), start + steps));
    want = want | shift_right(hn::BitCast(dl, sign), 64 - format.width);
    store_narrow(hn::IfThenElse(hn::RebindMask(dl, nan), word(format.quiet_nan()), want), &block.want[i]);
    hn::Store(hn::IfThenZeroElse(special, place - whole), d, &values.lead[i]);
    hn::Store(hn::IfThenZeroElse(special, low), d, &values.low[i]);
    hn::Store(hn::IfThenZeroElse(special, high), d, &values.high[i]);
  }
}

// The second proves them, and bounds their offsets.
template <class Word>
void round_enclosures(const Format& format, EnclosureLanes& values, uint32_t count,
                      ReferenceBlock<Word>& block, Doubts& doubts) {
  pick_answers(format, values, count, block);
  const Doubles d;
  const auto zero = hn::Zero(d);
  const auto half = hn::Set(d, 0.5);
  const auto least = hn::Set(d, least_offset);
  const auto fraction = hn::Set(Longs(), static_cast<int64_t>(format.min_normal() - 1));
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto rest = hn::Load(d, &values.lead[i]);
    const auto low = hn::Load(d, &values.low[i]);
    const auto high = hn::Load(d, &values.high[i]);
    const auto exact = (low | high) == zero;
    const auto between_ties = hn::And((rest + half) + low > zero, (rest - half) + high < zero);
    const auto above = rest + low > zero;
    const auto below = rest + high < zero;
    const auto on_power = hn::RebindMask(d, (load_wide(&block.want[i]) & fraction) == hn::Zero(Longs()));
    const auto side_unknown = hn::AndNot(hn::Or(above, below), on_power);
    append_lanes(d, hn::Not(hn::Or(exact, hn::AndNot(side_unknown, between_ties))), i, doubts);

    const auto rounding = hn::IfThenZeroElse(exact, hn::Set(d, 0x1p-51));
    const auto offset_low = hn::NegMulAdd(hn::Abs(rest + low), rounding, rest + low);
    const auto offset_high = hn::MulAdd(hn::Abs(rest + high), rounding, rest + high);
    hn::Store(hn::Max(offset_low, hn::IfThenElse(above, least, hn::Neg(half))), d, &block.low[i]);
    hn::Store(hn::Min(offset_high, hn::IfThenElse(below, hn::Neg(least), half)), d, &block.high[i]);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
