#include "harness/judge/inspector.h"

#include "harness/judge/shortcuts.h"

namespace lastbit {
namespace {

Extent range_of(const Exact& exact) {
  Format out = *exact.formats().out;
  if (out.is_integer()) return {};
  out.encoding = Encoding::ieee;
  const auto outward = [&](const Expr& end, Rounding direction) {
    const Interval value = enclose(end, {}, 128);
    const Bits bits =
        round_to(out, direction == Rounding::up ? value.high.value : value.low.value, 0, {direction}).bits;
    return (out.is_negative(bits) ? -1 : 1) * static_cast<int64_t>(out.magnitude(bits));
  };
  return {outward(exact.op().range.low, Rounding::down), outward(exact.op().range.high, Rounding::up)};
}

std::array<Bits, 2> answers_for_zeros(const Exact& exact) {
  if (exact.op().of_tensors) return {};
  return {exact.answer(0).want, exact.answer(exact.formats().in->sign_bit()).want};
}

bool has_second_answers(const Exact& exact) {
  return exact.op().arity > 1 || exact.op().other_zero || exact.op().written || exact.op().of_tensors ||
         exact.formats().out->encoding == Encoding::unsigned_zero;
}

}  // namespace

template <class Word>
Inspector<Word>::Inspector(Reference<Word>& reference)
    : peaks_(reference),
      reference_(reference),
      formats_(reference.exact().formats()),
      at_zeros_(answers_for_zeros(reference.exact())),
      range_(range_of(reference.exact())),
      has_second_answers_(has_second_answers(reference.exact())) {}

// The marks of such findings. NaN is a second answer only for an input that is not finite.
template <class Word>
uint32_t Inspector<Word>::may_be_second_answers(const InputBlock& inputs) const {
  if (!has_second_answers_) return 0;
  const bool all_finite = std::ranges::all_of(inputs.columns, [&](const Column& column) {
    return column.listed == nullptr && formats_.in->is_finite(column.first) &&
           formats_.in->is_finite(column[inputs.count - 1]) &&
           formats_.in->is_negative(column.first) == formats_.in->is_negative(column[inputs.count - 1]);
  });
  return mark::of(Finding::zero_sign) | (all_finite ? 0 : mark::of(Finding::nan));
}

template <class Word>
Span Inspector<Word>::span_from(const Outputs<Word>& outputs, uint32_t begin, const Focus& focus) const {
  const Format& in = *formats_.in;
  const InputBlock& inputs = *outputs.inputs;
  const Bits first = inputs.x()[begin];
  Span span{
      begin,
      inputs.x().end_of(begin, outputs.end, in.magnitude(first) == 0 ? first : focus.last_in_cell(in, first)),
      focus.cell_of(in, first),
      inputs[begin].any(in, &Format::is_subnormal),
      {},
      range_};
  if (inputs.arity == 1) span.as_if_flushed = {at_zeros_[0], at_zeros_[in.is_negative(first) ? 1 : 0]};
  // A format's only zero comes here with the answer's sign.
  if (const Format& out = *formats_.out;
      inputs.arity == 1 && out.encoding == Encoding::unsigned_zero && out.magnitude(at_zeros_[0]) == 0)
    span.as_if_flushed = {0, out.sign_bit()};
  if (inputs.arity == 1 || in.is_subnormal(first)) return span;

  if (const Column& y = inputs.columns[1]; inputs.arity == 2 && y.step == 1) {
    const Bits size = in.magnitude(y[begin]);
    span.end = y.end_of(begin, span.end,
                        y[begin] | (size == 0        ? 0
                                    : span.subnormal ? in.min_normal() - 1
                                                     : in.sign_bit() - 1));
    return span;
  }
  const uint32_t end = span.end;
  for (span.end = begin + 1;
       span.end < end && inputs[span.end].any(in, &Format::is_subnormal) == span.subnormal;)
    ++span.end;
  return span;
}

template <class Word>
typename Inspector<Word>::Summary Inspector<Word>::inspect(const Outputs<Word>& outputs, Tally& tally,
                                                           const OnFindings& on_findings) {
  reference_.add_answers();
  Summary summary;
  for (uint32_t begin = outputs.begin; begin < outputs.end;) {
    const Span span = span_from(outputs, begin, tally.focus);
    inspect_span(outputs, span, tally, on_findings, summary);
    begin = span.end;
  }
  for (Lanes<Word>* words : {&lanes_.residue, &lanes_.nan_bits, &lanes_.steps}) {
    std::fill(words->begin() + outputs.inputs->count, words->begin() + block_size, 0);
  }
  return summary;
}

template <class Word>
void Inspector<Word>::inspect_span(const Outputs<Word>& outputs, const Span& span, Tally& tally,
                                   const OnFindings& on_findings, Summary& summary) {
  const ReferenceBlock<Word>& reference = reference_.block();
  const Survey survey = passes_.survey(*formats_.out, span, outputs.got, reference, lanes_);
  summary.steps = {std::min(summary.steps.least, survey.steps.least),
                   std::max(summary.steps.most, survey.steps.most)};

  uint32_t marks = survey.marks;
  const bool far_past_overflow = reference.outline && reference.outline->kind == Outline::Kind::infinite;
  if (far_past_overflow) marks &= ~mark::one_step_from_infinity;
  const bool second_answers = (marks & may_be_second_answers(*outputs.inputs)) != 0;
  bool measured = (marks & mark::open_questions) != 0 || second_answers || reference.unanswered > 0 ||
                  reference.standing_of(span.begin) != Standing::judged;
  if (measured) {
    peaks_.measure(outputs, span);
    marks = answer_open_questions(outputs, span, summary);
  }
  summary.marks |= marks;
  if ((marks & mark::findings) != 0) on_findings(span, marks);

  const Tolerance* tolerance = tally.focus.tolerance_at(outputs.inputs->x()[span.begin]);
  if (tolerance != nullptr && (marks & mark::numeric) != 0 &&
      (measured || !reference.outline ||
       !under_bar(outputs, survey, surely_tolerated(*formats_.out, *reference.outline, *tolerance)))) {
    if (!std::exchange(measured, true)) peaks_.measure(outputs, span);
    check_tolerance(outputs, span, *tolerance, tally);
  }

  for (const Stratum stratum : {Stratum::normal, Stratum::subnormal, Stratum::flushed}) {
    const uint32_t mask = mark::of(stratum);
    if ((marks & mask) == 0) continue;
    const bool every_lane =
        (marks & (mark::findings | mark::gave_nan | mark::excused | mark::numeric)) == mask;
    summary.numeric +=
        every_lane ? span.end - span.begin : passes_.select(span, lanes_.marks.data(), mask).count;
    const uint64_t steps = passes_.largest_distance(span, lanes_, mask);
    const InCell<Stratum> key{stratum, span.cell};
    const auto known = tally.peaks.find(key);
    Peak* peak = known == tally.peaks.end() ? nullptr : &known->second;
    if (peak != nullptr) peak->steps = std::max(peak->steps, steps);

    const Bar bar = bar_for(peak, (*outputs.inputs)[span.begin]);
    if (bar && !measured && under_bar(outputs, survey, floor_of(bar))) continue;
    if (!std::exchange(measured, true)) peaks_.measure(outputs, span);
    if (std::optional<Peak> higher = peaks_.find(outputs, span, lanes_.marks.data(), mask, bar)) {
      higher->steps = steps;
      merge_into(tally.peaks, key, *higher);
    }
  }
}

// Flushed results are left to their finding.
template <class Word>
void Inspector<Word>::check_tolerance(const Outputs<Word>& outputs, const Span& span,
                                      const Tolerance& tolerance, Tally& tally) {
  const auto index = static_cast<size_t>(&tolerance - tally.focus.tolerances.data());
  const auto known = tally.beyond_tolerance.find(index);
  if (known != tally.beyond_tolerance.end() && known->second.input < (*outputs.inputs)[span.begin]) return;
  for (uint32_t lane = span.begin; lane < span.end; ++lane) {
    if ((lanes_.marks[lane] & mark::numeric & ~mark::of(Stratum::flushed)) == 0 ||
        peaks_.meets(outputs, lane, tolerance))
      continue;
    return merge_into(tally.beyond_tolerance, index, outputs.example(lane, reference_.block().want[lane]));
  }
}

// Spares a badly wrong kernel the exact measure, in all but the blocks that may set a record.
template <class Word>
bool Inspector<Word>::under_bar(const Outputs<Word>& outputs, const Survey& survey, double bar) {
  const std::optional<Outline>& outline = reference_.block().outline;
  if (sizeof(Word) == 8 || !outline || formats_.out->is_integer()) return false;
  if (values_within(*formats_.out, *outline, survey.ordinals, bar)) return true;
  if (!formats_.out->is_finite(outline->most)) return false;
  reference_.add_estimates();
  return passes_.bound_by_values(*formats_.out, outputs.got, reference_.block()) <= bar;
}

template <class Word>
bool Inspector<Word>::is_as_if_flushed(Input input, Bits got) {
  if (reference_.exact().op().arity == 1) return true;  // The survey has compared them.
  Input unsigned_zeros = input;
  for (size_t i = 0; i < most_arguments; ++i) {
    if (formats_.in->is_subnormal(input[i]))
      std::tie(input[i], unsigned_zeros[i]) = std::pair(input[i] & formats_.in->sign_bit(), 0);
  }
  if (flushed_answers_.size() > 1 << 18) flushed_answers_.clear();
  return std::ranges::any_of(std::array{input, unsigned_zeros}, [&](const Input& flushed) {
    const auto [known, first_time] = flushed_answers_.try_emplace(flushed);
    if (first_time) known->second = reference_.exact().answer(flushed).want;
    return formats_.out->same(got, known->second);
  });
}

// With flush-to-zero set, however small its error.
template <class Word>
bool Inspector<Word>::is_flush(const Outputs<Word>& outputs, uint32_t lane, uint32_t marks) {
  // A sum may cancel to zero without any flush.
  if ((marks & (mark::as_if_input_flushed | mark::as_if_result_flushed)) == 0 ||
      reference_.exact().op().of_tensors)
    return false;
  return (reference_.exact().mode().ftz || (marks & mark::numeric) == 0 ||
          peaks_.over_one_ulp(outputs, lane)) &&
         ((marks & mark::as_if_result_flushed) != 0 ||
          is_as_if_flushed((*outputs.inputs)[lane], outputs.got[lane]));
}

// Returns the marks of any lane.
template <class Word>
uint32_t Inspector<Word>::answer_open_questions(const Outputs<Word>& outputs, const Span& span,
                                                Summary& summary) {
  const Format& out = *formats_.out;
  const Exact& exact = reference_.exact();
  const ReferenceBlock<Word>& reference = reference_.block();
  const uint32_t may_be_second = may_be_second_answers(*outputs.inputs);
  uint32_t any = 0;
  for (uint32_t lane = span.begin; lane < span.end; ++lane) {
    auto marks = static_cast<uint32_t>(lanes_.marks[lane]);
    const Standing standing = reference.standing_of(lane);
    if ((marks & (mark::open_questions | may_be_second)) == 0 && standing == Standing::judged) {
      any |= marks;
      continue;
    }
    const Bits want = reference.want[lane];
    const bool exact_is_smaller = reference.high[lane] < 0;
    const auto move_to = [&](Stratum stratum) {
      if ((marks & mark::numeric) != 0) marks = (marks & ~mark::numeric) | mark::of(stratum);
    };
    const auto excuse = [&] {
      marks = (marks & mark::gave_nan) | mark::excused |
              (standing == Standing::undecided ? mark::of(Finding::undecided) : 0);
      lanes_.distance[lane] = lanes_.steps[lane] = 0;
      summary.excused += lanes_.residue[lane] != 0 ? 1 : 0;
      summary.unjudged += standing == Standing::unjudged ? 1 : 0;
    };
    if (standing != Standing::judged ||
        ((marks & may_be_second) != 0 && exact.also_right((*outputs.inputs)[lane], outputs.got[lane])))
      excuse();
    if ((marks & mark::one_step_from_infinity) != 0 && (out.is_finite(want) || exact_is_smaller) &&
        !exact.mode().saturate) {
      marks = (marks & ~mark::findings) | mark::of(span.subnormal ? Stratum::subnormal : Stratum::normal);
      lanes_.distance[lane] = 1;
      lanes_.steps[lane] = (outputs.got[lane] > want) != out.is_negative(want) ? Word{1} : ~Word{0};
      summary.steps = {std::min<int64_t>(summary.steps.least, -1), std::max<int64_t>(summary.steps.most, 1)};
    }
    if ((marks & mark::at_min_normal) != 0) {
      if (exact_is_smaller) {
        move_to(Stratum::subnormal);
      } else {
        marks &= ~mark::as_if_result_flushed;
      }
    }
    if (is_flush(outputs, lane, marks)) {
      marks = (marks & ~mark::findings) | mark::of(Finding::flush);
      exact.mode().ftz ? excuse() : move_to(Stratum::flushed);
    }
    lanes_.marks[lane] = marks;
    any |= marks;
  }
  return any;
}

template class Inspector<uint32_t>;
template class Inspector<uint64_t>;

}  // namespace lastbit
