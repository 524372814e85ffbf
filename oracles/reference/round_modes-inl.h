// Applies a mode lane by lane, and rounds to integer formats.
#if defined(LASTBIT_ROUND_MODES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_ROUND_MODES_INL_H
#undef LASTBIT_ROUND_MODES_INL_H
#else
#define LASTBIT_ROUND_MODES_INL_H
#endif

#include "oracles/lanes/numbers-inl.h"
#include "oracles/reference/round_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

inline double redirect_estimates(const ModeRules& rules, double doubt, ReferenceBlock<uint32_t>& block,
                                 Doubts& doubts) {
  const Floats d;
  const Signed<uint32_t> di;
  const auto sign_bit = set_signed<uint32_t>(rules.out.sign_bit());
  const auto way = [&](size_t negative)
                       HWY_ATTR { return hn::Set(d, rules.outward[negative] ? 1.0F : -1.0F); };
  const auto too_near = hn::Set(d, static_cast<float>(doubt / estimate_unit));
  auto largest = hn::Zero(d);
  for (size_t i = 0; i < block_size; i += hn::Lanes(d)) {
    const auto want = load_signed(&block.want[i]);
    const auto estimate = hn::Load(d, &block.estimate[i]);
    append_lanes(d, hn::Abs(estimate) < too_near, i, doubts);
    const auto toward = hn::IfThenElse(hn::RebindMask(d, hn::TestBit(want, sign_bit)), way(1), way(0));
    const auto shift = hn::IfThenElseZero(estimate * toward > hn::Zero(d), toward);
    const auto moved = hn::NegMulAdd(shift, hn::Set(d, 1 / estimate_unit), estimate);
    store_signed(want + hn::ConvertTo(di, shift), &block.want[i]);
    hn::Store(moved, d, &block.estimate[i]);
    largest = hn::Max(largest, hn::Abs(moved));
  }
  block.estimate_error += 0x1p-24;
  return hn::GetLane(hn::MaxOfLanes(d, largest)) * estimate_unit + block.estimate_error;
}

template <class Word>
void apply_mode(const ModeRules& rules, const uint8_t* poles, uint32_t count, ReferenceBlock<Word>& block,
                Doubts& doubts) {
  const Format& format = rules.out;
  const auto sign_bit = static_cast<Word>(format.sign_bit());
  const auto largest = static_cast<Word>(format.largest());
  const Doubles d;
  const auto word = [](Bits bits) HWY_ATTR { return set_signed<uint64_t>(bits); };
  const Numbers positive_way = !rules.directed ? 0 : rules.outward[0] ? 1 : -1;
  const Numbers negative_way = !rules.directed ? 0 : rules.outward[1] ? 1 : -1;
  const auto least_ordinary = word(rules.zero_sums_are_negative ? 1 : 0);

  // 1 if it is in doubt, and 2 if it is at the largest value or beyond.
  Lanes<Word> unusual;  // NOLINT: written next.
  auto any = word(0);
  for (size_t i = 0; i < count; i += Numbers::count) {
    const Numbers low = Numbers::at(&block.low[i]);
    const Numbers high = Numbers::at(&block.high[i]);
    const auto nearest = load_wide(&block.want[i]);
    const Numbers way =
        pick({hn::RebindMask(d, hn::TestBit(nearest, word(sign_bit)))}, negative_way, positive_way);
    const Numbers shift = only(pick(way > 0, low, -high) > 0, way);
    // The move is exact, unless it loses something tiny.
    const Numbers lower = low - shift;
    const Numbers upper = high - shift;
    Numbers(hn::Max(pick(lower + shift == low, lower, lower - 0x1p-52).lanes, hn::Set(d, -1)))
        .store(&block.low[i]);
    Numbers(hn::Min(pick(upper + shift == high, upper, upper + 0x1p-52).lanes, hn::Set(d, 1)))
        .store(&block.high[i]);
    const auto want = nearest + to_integer<uint32_t>(shift.lanes);
    store_narrow(want, &block.want[i]);

    const auto magnitude = want & word(sign_bit - 1);
    const Truths open = (size(way) > 0) & (low <= 0) & (high >= 0) & (low < high);
    const Truths zero_sum = Truths{hn::RebindMask(d, magnitude < least_ordinary)} & (high == 0);
    const auto marks = hn::IfThenElseZero(hn::RebindMask(Longs(), (open | zero_sum).lanes), word(1)) |
                       hn::IfThenZeroElse(magnitude < word(largest), word(2));
    store_narrow(marks, &unusual[i]);
    any = any | marks;
  }
  if (hn::AllTrue(Longs(), any == word(0))) return;

  for (uint32_t i = 0; i < count; ++i) {
    if (unusual[i] == 1 || (unusual[i] == 3 && format.magnitude(block.want[i]) <= largest + 1))
      doubts.push_back(i);
    if (unusual[i] < 2) continue;
    const Word size = block.want[i] & (sign_bit - 1);
    const size_t negative = size != block.want[i] ? 1 : 0;
    const Bits beyond = (poles[i] != 0 ? rules.infinity : rules.overflow)[negative];
    if (size > format.infinity()) {
      if (format.has_nan()) continue;
      block.want[i] = static_cast<Word>(format.lowest());
      block.leave_unanswered(i, Standing::unjudged);
    } else if (size > largest && format.magnitude(beyond) != format.infinity()) {
      block.want[i] = static_cast<Word>(beyond);
      block.low[i] = block.high[i] = 0;
    } else if (format.magnitude(beyond) == largest) {
      block.low[i] = std::min(block.low[i], 0.0);
      block.high[i] = std::min(block.high[i], 0.0);
    }
  }
}

template <class Word>
void round_to_integers(const Exact& exact, const EnclosureLanes& values, uint32_t count,
                       ReferenceBlock<Word>& block, Doubts& doubts) {
  const Format& format = *exact.formats().out;
  const Doubles d;
  const auto zero = hn::Zero(d);
  const Rounding rounding = exact.rounding();
  const bool saturate = exact.mode().saturate;
  const auto lowest = hn::Set(d, format.to_double(format.lowest()));
  const auto past = hn::Set(d, static_cast<double>(format.largest()) + 1);  // A power of two.
  const auto word = [](Bits bits) HWY_ATTR { return hn::Set(Longs(), static_cast<int64_t>(bits)); };
  Doubts unjudged;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto x = hn::Load(d, &values.lead[i]);
    const auto whole = rounding == Rounding::zero      ? hn::Trunc(x)
                       : rounding == Rounding::nearest ? hn::Round(x)
                       : rounding == Rounding::up      ? hn::Ceil(x)
                                                       : hn::Floor(x);
    const auto tested = saturate ? x : whole;
    const auto above = saturate ? x - past > hn::Set(d, -1) : whole >= past;
    const auto inside = hn::AndNot(above, tested >= lowest);
    const auto wrapped = hn::IfThenElseZero(
        inside, whole - hn::IfThenElseZero(whole >= hn::Set(d, 0x1p63), hn::Set(d, 0x1p64)));
    const auto end = saturate ? hn::IfThenElse(hn::RebindMask(Longs(), above), word(format.largest()),
                                               word(format.lowest()))
                              : word(format.lowest());
    store_narrow(hn::IfThenElse(hn::RebindMask(Longs(), inside),
                                to_integer<Word>(wrapped) & word(format.all_bits()), end),
                 &block.want[i]);
    // Exact, except for a tiny value that goes to 1.
    const auto offset = hn::IfThenElseZero(inside, x - whole);
    const auto lost = hn::IfThenElseZero(hn::And(inside, offset + whole != x), hn::Set(d, 0x1p-52));
    hn::Store(hn::Max(offset - lost, hn::Set(d, -1)), d, &block.low[i]);
    hn::Store(hn::Min(offset + lost, hn::Set(d, 1)), d, &block.high[i]);
    const auto inexact = hn::AndNot(
        hn::IsNaN(x), hn::Or(hn::Load(d, &values.low[i]) != zero, hn::Load(d, &values.high[i]) != zero));
    append_lanes(d, inexact, i, doubts);
    append_lanes(d, hn::AndNot(inexact, saturate ? hn::IsNaN(x) : hn::Not(inside)), i, unjudged);
  }
  for (const uint32_t lane : unjudged) {
    if (lane < count) block.leave_unanswered(lane, Standing::unjudged);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
