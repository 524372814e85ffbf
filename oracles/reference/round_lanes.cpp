#include "oracles/reference/round_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/reference/round_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <class Word>
void follow_line(const Track& track, Word* HWY_RESTRICT want) {
  const auto stride = static_cast<Word>(track.stride);
  Word next = static_cast<Word>(track.base) - stride * (block_size / 2);
  const hn::ScalableTag<Word> d;
  for (size_t i = 0; i < hn::Lanes(d); ++i, next += stride) want[i] = next;
  auto line = hn::Load(d, want);
  const auto step = hn::Set(d, static_cast<Word>(stride * hn::Lanes(d)));
  for (size_t i = 0; i < block_size; i += 2 * hn::Lanes(d), line += step + step) {
    hn::Store(line, d, want + i);
    hn::Store(line + step, d, want + i + hn::Lanes(d));
  }
}

template <int terms, class Word>
double follow_curve_of(const Track& track, Word* HWY_RESTRICT want, double* HWY_RESTRICT estimate) {
  const Doubles d;
  const Longs dl;
  std::array<double, terms> coefficients{};
  std::copy_n(track.coefficients.begin(), std::min(terms, track.terms), coefficients.begin());
  const auto lanes = static_cast<double>(hn::Lanes(d));
  const auto shift = hn::Set(d, shifter);
  const auto stride = static_cast<double>(track.stride);
  auto j = hn::Iota(d, -0.5 * block_size);
  // Less the shifter's bits, which adding the rounded sum brings back.
  auto line = hn::ConvertTo(dl, j * hn::Set(d, stride)) + hn::Set(dl, static_cast<int64_t>(track.base)) -
              hn::BitCast(dl, shift);
  const auto line_step = hn::Set(dl, static_cast<int64_t>(stride * lanes));
  auto largest = hn::Zero(d);
  auto smallest = hn::Zero(d);
#pragma GCC unroll 4
  for (size_t i = 0; i < block_size; i += hn::Lanes(d), j += hn::Set(d, lanes), line += line_step) {
    auto sum = hn::Set(d, coefficients[terms - 1]);
    for (int k = terms - 2; k >= 0; --k) sum = hn::MulAdd(sum, j, hn::Set(d, coefficients[k]));
    const auto shifted = sum + shift;
    const auto rest = sum - (shifted - shift);
    store_narrow(line + hn::BitCast(dl, shifted), want + i);
    hn::Store(rest, d, estimate + i);
    largest = hn::Max(largest, rest);
    smallest = hn::Min(smallest, rest);
  }
  return hn::GetLane(hn::MaxOfLanes(d, hn::Max(largest, hn::Neg(smallest))));
}

template <class Word>
double follow_curve(const Track& track, Word* want, double* estimate) {
  if (track.terms <= 2) return follow_curve_of<2>(track, want, estimate);
  if (track.terms == 3) return follow_curve_of<3>(track, want, estimate);
  if (track.terms == 4) return follow_curve_of<4>(track, want, estimate);
  if (track.terms == 5) return follow_curve_of<5>(track, want, estimate);
  if (track.terms <= 8) return follow_curve_of<8>(track, want, estimate);
  return follow_curve_of<Piece::max_terms>(track, want, estimate);
}

HWY_INLINE void append_lanes(hn::Mask<Doubles> chosen, size_t start, std::vector<uint32_t>& lanes) {
  if (HWY_LIKELY(hn::AllFalse(Doubles(), chosen))) return;
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(Doubles(), chosen, bits.data());
  for (size_t i = 0; i < hn::Lanes(Doubles()); ++i) {
    if ((bits[i / 8] >> (i % 8) & 1) != 0) lanes.push_back(static_cast<uint32_t>(start + i));
  }
}

void find_near_ties(const double* estimate, double limit, std::vector<uint32_t>& lanes) {
  const Doubles d;
  for (size_t i = 0; i < block_size; i += hn::Lanes(d)) {
    append_lanes(hn::Abs(hn::Load(d, estimate + i)) >= hn::Set(d, limit), i, lanes);
  }
}

template <class Word>
void widen_estimates(ReferenceBlock<Word>& block) {
  const Doubles d;
  const auto below = hn::Set(d, block.estimate_low);
  const auto above = hn::Set(d, block.estimate_high);
  for (size_t i = 0; i < block_size; i += hn::Lanes(d)) {
    const auto estimate = hn::Load(d, &block.estimate[i]);
    hn::Store(hn::Max(estimate + below, hn::Set(d, -0.5)), d, &block.low[i]);
    hn::Store(hn::Min(estimate + above, hn::Set(d, 0.5)), d, &block.high[i]);
  }
}

// Each test below adds a difference that is exact to a bound. A sum of two doubles has the sign of the exact
// sum, so the tests hold however small the bounds are.
template <class Word>
void round_enclosures(const Format& shared, const EnclosureLanes& values, uint32_t count,
                      ReferenceBlock<Word>& block, std::vector<uint32_t>& doubts) {
  const Format format = shared;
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
    const auto negative = hn::BitCast(dl, lead) < hn::Zero(dl);
    const auto flip = hn::RebindMask(d, negative);
    const auto size = hn::Abs(lead);
    const auto inner =
        hn::IfThenElse(flip, hn::Neg(hn::Load(d, &values.high[i])), hn::Load(d, &values.low[i]));
    const auto outer =
        hn::IfThenElse(flip, hn::Neg(hn::Load(d, &values.low[i])), hn::Load(d, &values.high[i]));
    const auto exact = hn::And(inner == zero, outer == zero);
    const auto nan = hn::IsNaN(lead);
    const auto special = hn::Or(hn::Or(nan, size == hn::Inf(d)), (size - overflow) + inner >= zero);

    // The binade of the outer end. A power of two belongs to the one below.
    const auto end = size + outer;
    const auto not_above = hn::RebindMask(dl, (size - end) + outer <= zero);
    const auto end_bits = hn::Max(hn::BitCast(dl, end) + hn::VecFromMask(dl, not_above), hn::Zero(dl));
    const auto exponent = hn::Max(shift_right(end_bits, 52) - hn::Set(dl, 1023), lowest_exponent);
    const auto per_ulp = power_of_two(hn::Set(dl, format.fraction_bits()) - exponent);
    const auto place = size * per_ulp;
    const auto low = inner * per_ulp;
    const auto high = outer * per_ulp;

    // A lead on a tie may have been rounded the wrong way, if the rest is too small to show in the sum.
    auto whole = hn::Round(place + low);
    whole += hn::IfThenElseZero((place - whole - half) + low > zero, hn::Set(d, 1));
    whole -= hn::IfThenElseZero((place - whole + half) + high < zero, hn::Set(d, 1));
    const auto rest = place - whole;
    const auto between_ties = hn::And((rest + half) + low > zero, (rest - half) + high < zero);

    const auto rounding = hn::IfThenZeroElse(exact, hn::Set(d, 0x1p-51));
    auto offset_low = hn::Max(hn::NegMulAdd(hn::Abs(rest + low), rounding, rest + low), hn::Neg(half));
    auto offset_high = hn::Min(hn::MulAdd(hn::Abs(rest + high), rounding, rest + high), half);
    offset_low = hn::IfThenElse(offset_low > zero, hn::Max(offset_low, hn::Set(d, least_offset)), offset_low);
    offset_high =
        hn::IfThenElse(offset_high < zero, hn::Min(offset_high, hn::Set(d, -least_offset)), offset_high);

    const auto steps = sizeof(Word) == 8 ? hn::ConvertTo(dl, whole)
                                         : hn::BitCast(dl, whole + hn::Set(d, shifter)) -
                                               hn::BitCast(dl, hn::Set(d, shifter));
    const auto start = hn::ShiftLeftSame(exponent - hn::Set(dl, format.emin()), format.fraction_bits());
    auto want = hn::IfThenZeroElse(steps == hn::Zero(dl), start + steps);
    const auto on_power = hn::RebindMask(d, (want & word(format.min_normal() - 1)) == hn::Zero(dl));
    const auto side_unknown = hn::And(on_power, hn::And(offset_low <= zero, offset_high >= zero));
    const auto decided = hn::Or(hn::Or(special, exact), hn::AndNot(side_unknown, between_ties));

    want = hn::IfThenElse(hn::RebindMask(dl, special), word(format.infinity()), want);
    want = want | hn::IfThenElseZero(negative, word(format.sign_bit()));
    store_narrow(hn::IfThenElse(hn::RebindMask(dl, nan), word(format.quiet_nan()), want), &block.want[i]);
    hn::Store(hn::IfThenZeroElse(special, offset_low), d, &block.low[i]);
    hn::Store(hn::IfThenZeroElse(special, offset_high), d, &block.high[i]);
    append_lanes(hn::Not(decided), i, doubts);
  }
}

template <class Word>
LaneRounding<Word> table() {
  return {follow_line<Word>, follow_curve<Word>, find_near_ties, widen_estimates<Word>,
          round_enclosures<Word>};
}

void narrow_rounding(LaneRounding<uint32_t>& functions) { functions = table<uint32_t>(); }
void wide_rounding(LaneRounding<uint64_t>& functions) { functions = table<uint64_t>(); }

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(narrow_rounding);
HWY_EXPORT(wide_rounding);

template <class Word>
LaneRounding<Word> lane_rounding() {
  LaneRounding<Word> functions{};
  if constexpr (sizeof(Word) == 4) {
    HWY_DYNAMIC_DISPATCH(narrow_rounding)(functions);
  } else {
    HWY_DYNAMIC_DISPATCH(wide_rounding)(functions);
  }
  return functions;
}

template LaneRounding<uint32_t> lane_rounding();
template LaneRounding<uint64_t> lane_rounding();

}  // namespace lastbit
#endif
