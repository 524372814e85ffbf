// The passes that classify results by their bits.
#if defined(LASTBIT_SURVEY_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_SURVEY_PASSES_INL_H
#undef LASTBIT_SURVEY_PASSES_INL_H
#else
#define LASTBIT_SURVEY_PASSES_INL_H
#endif

#include "harness/judge/passes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <class Word>
uint32_t or_of_lanes(hn::Vec<Signed<Word>> vector) {
  std::array<Word, 16> lanes{};
  store_signed(vector, lanes.data());
  Word any = 0;
  for (const Word lane : lanes) any |= lane;
  return static_cast<uint32_t>(any);
}

// If `ordinary`, the inputs are not subnormal, and the answers are well inside the normal range.
template <bool ordinary, class Word>
Survey survey_as(const Format& format, const Span& span, const Word* HWY_RESTRICT results,
                 const Word* HWY_RESTRICT answers, Findings<Word>& out) {
  const Signed<Word> d;
  const auto zero = hn::Zero(d);
  const auto word = [](Bits bits) HWY_ATTR { return set_signed<Word>(bits); };
  const auto magnitude = word(format.sign_bit() - 1);
  const auto infinity = word(format.infinity());
  const auto quiet_nan = word(format.quiet_nan());
  const auto min_normal = word(format.min_normal());
  const auto step_cap = word(1 << 30);
  const bool subnormal_inputs = span.subnormal;
  const auto as_if_plus_zero = word(span.as_if_flushed ? (*span.as_if_flushed)[0] : 0);
  const auto as_if_signed_zero = word(span.as_if_flushed ? (*span.as_if_flushed)[1] : 0);
  const auto any_may_be_flushed = hn::FirstN(d, span.as_if_flushed ? 0 : hn::Lanes(d));
  const auto lowest = word(static_cast<Bits>(span.range.least));
  const auto highest = word(static_cast<Bits>(span.range.most));
  const auto usual_stratum = word(mark::of(subnormal_inputs ? Stratum::subnormal : Stratum::normal));

  auto any = zero;
  auto least_steps = zero;
  auto most_steps = zero;
  auto least_ordinal = infinity;
  auto most_ordinal = hn::Neg(infinity);
  for (size_t i = span.begin, end = span.end; i < end; i += hn::Lanes(d)) {
    const auto bits = load_signed(results + i);
    const auto want = load_signed(answers + i);
    const auto got_size = bits & magnitude;
    const auto want_size = want & magnitude;
    const auto got_nan = got_size > infinity;
    const auto want_nan = ordinary ? hn::FirstN(d, 0) : want_size > infinity;
    const auto got = hn::IfThenElse(got_nan, quiet_nan, bits);
    const auto wrong = got != want;
    const auto same_sign = hn::AndNot(magnitude, got ^ want) == zero;
    const auto larger = ordinary ? got_size : hn::Max(got_size, want_size);

    const auto nan = hn::Xor(got_nan, want_nan);
    const auto infinite = ordinary ? larger == infinity : hn::And(wrong, larger == infinity);
    const auto numeric =
        ordinary ? got_size < infinity : hn::AndNot(infinite, hn::Not(hn::Or(got_nan, want_nan)));
    const auto ordinal = hn::IfThenElse(same_sign, got_size, hn::Neg(got_size));
    const auto distance = hn::IfThenElse(same_sign, hn::Abs(got_size - want_size), got_size + want_size);
    const auto capped = hn::IfThenElse(distance < zero, step_cap, distance);
    const auto downward = hn::Xor(ordinal < want_size, want != want_size);
    const auto steps = hn::IfThenElseZero(numeric, hn::IfThenElse(downward, hn::Neg(capped), capped));

    auto marks = hn::IfThenElseZero(
        numeric,
        ordinary ? usual_stratum
                 : hn::IfThenElse(want_size < min_normal, word(mark::of(Stratum::subnormal)), usual_stratum));
    const auto add = [&](auto lanes, uint32_t mask)
                         HWY_ATTR { marks = hn::IfThenElse(lanes, marks | word(mask), marks); };
    add(got_nan, mark::gave_nan);
    add(nan, mark::of(Finding::nan));
    add(infinite, mark::of(Finding::infinity));
    const auto value = hn::IfThenElse(got == got_size, got_size, hn::Neg(got_size));
    add(hn::And(numeric, hn::Or(value<lowest, value> highest)), mark::of(Finding::out_of_range));
    if constexpr (!ordinary) {
      add(hn::And(wrong, larger == zero), mark::of(Finding::zero_sign));
      add(hn::And(infinite, distance == word(1)), mark::one_step_from_infinity);
      add(want_size == min_normal, mark::at_min_normal);
      add(hn::AndNot(hn::Or(want_size == zero, want_size > min_normal), got_size == zero),
          mark::as_if_result_flushed);
      if (subnormal_inputs)
        add(hn::And(wrong,
                    hn::Or(any_may_be_flushed, hn::Or(got == as_if_plus_zero, got == as_if_signed_zero))),
            mark::as_if_input_flushed);
    }

    store_signed(got - want, &out.residue[i]);
    store_signed(hn::IfThenElseZero(got_nan, bits), &out.nan_bits[i]);
    store_signed(marks, &out.marks[i]);
    store_signed(hn::IfThenElseZero(numeric, distance), &out.distance[i]);
    store_signed(steps, &out.steps[i]);
    any = any | marks;
    least_steps = hn::Min(least_steps, steps);
    most_steps = hn::Max(most_steps, steps);
    least_ordinal = hn::IfThenElse(numeric, hn::Min(least_ordinal, ordinal), least_ordinal);
    most_ordinal = hn::IfThenElse(numeric, hn::Max(most_ordinal, ordinal), most_ordinal);
  }
  store_signed(zero, &out.marks[span.end]);
  return {or_of_lanes<Word>(any),
          {hn::GetLane(hn::MinOfLanes(d, least_steps)), hn::GetLane(hn::MaxOfLanes(d, most_steps))},
          {hn::GetLane(hn::MinOfLanes(d, least_ordinal)), hn::GetLane(hn::MaxOfLanes(d, most_ordinal))}};
}

template <class Word>
Survey survey(const Format& format, const Span& span, const Word* results,
              const ReferenceBlock<Word>& reference, Findings<Word>& out) {
  const std::optional<Outline>& block = reference.outline;
  const bool ordinary =
      !span.subnormal && block && block->least > format.min_normal() && block->most < format.max_finite();
  return (ordinary ? survey_as<true, Word> : survey_as<false, Word>)(format, span, results,
                                                                     reference.want.data(), out);
}

template <class Word>
Marked select(const Span& span, const Word* marks, uint32_t mask) {
  const Signed<Word> d;
  size_t count = 0;
  for (size_t i = span.begin; i < span.end; i += hn::Lanes(d)) {
    count += hn::CountTrue(d, (load_signed(marks + i) & set_signed<Word>(mask)) != hn::Zero(d));
  }
  Marked marked{static_cast<uint32_t>(count), span.begin, span.end - 1};
  if (count == 0) return marked;
  while ((marks[marked.first] & mask) == 0) ++marked.first;
  while ((marks[marked.last] & mask) == 0) --marked.last;
  return marked;
}

template <class Word>
Word largest_distance(const Span& span, const Findings<Word>& lanes, uint32_t mask) {
  const hn::ScalableTag<Word> d;
  auto largest = hn::Zero(d);
  for (size_t i = span.begin; i < span.end; i += hn::Lanes(d)) {
    const auto left_out = (hn::LoadU(d, &lanes.marks[i]) & hn::Set(d, mask)) == hn::Zero(d);
    largest = hn::Max(largest, hn::IfThenZeroElse(left_out, hn::LoadU(d, &lanes.distance[i])));
  }
  return hn::GetLane(hn::MaxOfLanes(d, largest));
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
