// The passes that enclose each result's error in ulp, and look for those that may set a record.
#if defined(LASTBIT_ERROR_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_ERROR_PASSES_INL_H
#undef LASTBIT_ERROR_PASSES_INL_H
#else
#define LASTBIT_ERROR_PASSES_INL_H
#endif

#include "harness/judge/passes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <class Word>
void measure(const Format& format, const Span& span, const Word* results,
             const ReferenceBlock<Word>& reference, Errors& out) {
  const Doubles d;
  const Longs dl;
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(dl, 1);
  const auto magnitude = hn::Set(dl, static_cast<int64_t>(format.sign_bit() - 1));
  const int fraction_bits = format.fraction_bits();
  const int to_sign_bit = 64 - format.width;

  for (size_t i = span.begin, end = span.end; i < end; i += hn::Lanes(d)) {
    const auto got = load_wide(results + i);
    const auto want = load_wide(&reference.want[i]);
    const auto low = hn::LoadU(d, &reference.low[i]);
    const auto high = hn::LoadU(d, &reference.high[i]);

    // Both in ulps of the exact value, whose binade is the lower one if it is not above a power of two.
    const auto inward = hn::VecFromMask(dl, hn::RebindMask(dl, high <= zero));
    const auto field = hn::Max(shift_right(hn::Max((want & magnitude) + inward, one), fraction_bits), one);
    const auto answer = to_double<Word>((want & magnitude) - hn::ShiftLeftSame(field - one, fraction_bits));
    const auto got_field = hn::Max(shift_right(got & magnitude, fraction_bits), one);
    const auto significand =
        to_double<Word>((got & magnitude) - hn::ShiftLeftSame(got_field - one, fraction_bits));
    auto scale = got_field - field;
    auto slack = zero;
    if constexpr (sizeof(Word) == 8) {
      // Beyond these the error is past the cap, or the result is too small to weigh against least_offset.
      const auto negligible = hn::And(hn::RebindMask(d, scale < hn::Set(dl, -300)), significand != zero);
      slack = hn::IfThenElseZero(negligible, hn::Set(d, 0x1p-240));
      scale = hn::Min(hn::Max(scale, hn::Set(dl, -300)), hn::Set(dl, 960));
    }
    const auto other_sign = hn::BitCast(d, hn::ShiftLeftSame(got ^ want, to_sign_bit));
    const auto result = hn::CopySignToAbs(significand * power_of_two(scale), other_sign);

    // Knuth's two-sum: result - answer = difference + remainder, exactly.
    const auto difference = result - answer;
    const auto moved = difference - result;
    const auto remainder = (result - (difference - moved)) - (answer + moved);

    // The error is difference + remainder - offset, and has the sign of the difference unless that is zero.
    const auto above = remainder - low;
    const auto below = remainder - high;
    const auto positive = difference > zero;
    const auto negative = difference < zero;
    const auto upper = hn::IfThenElse(
        positive, above, hn::IfThenElse(negative, hn::Neg(below), hn::Max(above, hn::Neg(below))));
    const auto lower = hn::IfThenElse(
        positive, below, hn::IfThenElse(negative, hn::Neg(above), hn::Max(below, hn::Neg(above))));
    const auto rounding = hn::IfThenZeroElse(remainder == zero, hn::Set(d, 0x1p-50));
    hn::StoreU(hn::Abs(difference), d, &out.whole[i]);
    hn::StoreU(hn::NegMulAdd(hn::Abs(lower), rounding, lower) - slack, d, &out.lower[i]);
    hn::StoreU(hn::MulAdd(hn::Abs(upper), rounding, upper) + slack, d, &out.upper[i]);
  }
}

// By how much each lane's error may exceed the bar; zero for lanes without the mark.
template <class Word>
HWY_INLINE hn::Vec<Doubles> excess(size_t i, const Word* marks, uint32_t mask, const Errors& errors,
                                   double bar) {
  const Doubles d;
  const auto left_out = (load_wide(marks + i) & hn::Set(Longs(), mask)) == hn::Zero(Longs());
  const auto over = (hn::LoadU(d, &errors.whole[i]) - hn::Set(d, bar)) + hn::LoadU(d, &errors.upper[i]);
  return hn::IfThenZeroElse(hn::RebindMask(d, left_out), over);
}

template <class Word>
uint32_t first_with_excess(const Span& span, const Word* marks, uint32_t mask, const Errors& errors,
                           double bar, double least) {
  const Doubles d;
  for (size_t i = span.begin; i < span.end; i += hn::Lanes(d)) {
    const intptr_t lane = hn::FindFirstTrue(d, excess(i, marks, mask, errors, bar) >= hn::Set(d, least));
    if (lane >= 0) return static_cast<uint32_t>(i) + static_cast<uint32_t>(lane);
  }
  return span.end;
}

template <class Word>
uint32_t first_over(const Span& span, const Word* marks, uint32_t mask, const Errors& errors, double bar) {
  return first_with_excess(span, marks, mask, errors, bar, std::numeric_limits<double>::min());
}

template <class Word>
uint32_t most_over(const Span& span, const Word* marks, uint32_t mask, const Errors& errors, double bar) {
  const Doubles d;
  auto largest = hn::Zero(d);
  for (size_t i = span.begin; i < span.end; i += hn::Lanes(d))
    largest = hn::Max(largest, excess(i, marks, mask, errors, bar));
  const double most = hn::GetLane(hn::MaxOfLanes(d, largest));
  return most > 0 ? first_with_excess(span, marks, mask, errors, bar, most) : span.end;
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
