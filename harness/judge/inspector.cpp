#include "harness/judge/inspector.h"

#include "harness/judge/shortcuts.h"

namespace lastbit {

template <class Word>
Inspector<Word>::Inspector(Reference<Word>& reference)
    : peaks_(reference),
      reference_(reference),
      formats_(reference.exact().formats()),
      at_zeros_{reference.exact().answer(0).want, reference.exact().answer(formats_.in->sign_bit()).want} {}

template <class Word>
Span Inspector<Word>::span_from(const InputBlock& inputs, uint32_t begin, const Focus& focus) const {
  const Format& in = *formats_.in;
  const Bits first = inputs[begin];
  const Bits last = in.magnitude(first) == 0 ? first : focus.last_in_cell(in, first);
  return {begin,
          inputs.end_of(begin, last),
          focus.cell_of(in, first),
          in.is_subnormal(first),
          {at_zeros_[0], at_zeros_[in.is_negative(first) ? 1 : 0]}};
}

template <class Word>
typename Inspector<Word>::Summary Inspector<Word>::inspect(const Outputs<Word>& outputs, Tally& tally,
                                                           const OnFindings& on_findings) {
  reference_.add_answers();
  const InputBlock& inputs = *outputs.inputs;
  const Word* want = reference_.block().want.data();
  Summary summary;
  for (uint32_t begin = 0; begin < inputs.count;) {
    const Span span = span_from(inputs, begin, tally.focus);
    if (formats_.in->magnitude(inputs[begin]) == 0 &&
        reference_.exact().also_right(inputs[begin]) == outputs.got[begin]) {
      inspect_span({&inputs, want, outputs.length}, span, tally, on_findings, summary);
      lanes_.residue[begin] = outputs.got[begin] - want[begin];
      ++summary.second_answers;
    } else {
      inspect_span(outputs, span, tally, on_findings, summary);
    }
    begin = span.end;
  }
  for (Lanes<Word>* words : {&lanes_.residue, &lanes_.nan_bits, &lanes_.steps}) {
    std::fill(words->begin() + inputs.count, words->begin() + block_size, 0);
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
  bool measured = (marks & mark::open_questions) != 0;
  if (measured) {
    peaks_.measure(outputs, span);
    marks = answer_open_questions(outputs, span, summary);
  }
  summary.marks |= marks;
  if ((marks & mark::findings) != 0) on_findings(span, marks);

  const Tolerance* tolerance = tally.focus.tolerance_at((*outputs.inputs)[span.begin]);
  if (tolerance != nullptr && (marks & mark::numeric) != 0 &&
      (measured || !reference.outline ||
       !under_bar(outputs, survey, surely_tolerated(*formats_.out, *reference.outline, *tolerance)))) {
    if (!std::exchange(measured, true)) peaks_.measure(outputs, span);
    check_tolerance(outputs, span, *tolerance, tally);
  }

  for (const Stratum stratum : {Stratum::normal, Stratum::subnormal, Stratum::flushed}) {
    const uint32_t mask = mark::of(stratum);
    if ((marks & mask) == 0) continue;
    const bool every_lane = (marks & (mark::findings | mark::gave_nan | mark::numeric)) == mask;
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
  if (sizeof(Word) == 8 || !outline) return false;
  if (values_within(*formats_.out, *outline, survey.ordinals, bar)) return true;
  if (!formats_.out->is_finite(outline->most)) return false;
  reference_.add_estimates();
  return passes_.bound_by_values(*formats_.out, outputs.got, reference_.block()) <= bar;
}

// Returns the marks of any lane.
template <class Word>
uint32_t Inspector<Word>::answer_open_questions(const Outputs<Word>& outputs, const Span& span,
                                                Summary& summary) {
  const Format& out = *formats_.out;
  const ReferenceBlock<Word>& reference = reference_.block();
  uint32_t any = 0;
  for (uint32_t lane = span.begin; lane < span.end; ++lane) {
    auto marks = static_cast<uint32_t>(lanes_.marks[lane]);
    const Bits want = reference.want[lane];
    const bool exact_is_smaller = reference.high[lane] < 0;
    const auto move_to = [&](Stratum stratum) {
      if ((marks & mark::numeric) != 0) marks = (marks & ~mark::numeric) | mark::of(stratum);
    };

    if ((marks & mark::one_step_from_infinity) != 0 && (out.is_finite(want) || exact_is_smaller)) {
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
    if ((marks & (mark::as_if_input_flushed | mark::as_if_result_flushed)) != 0 &&
        ((marks & mark::numeric) == 0 || peaks_.over_one_ulp(outputs, lane))) {
      marks = (marks & ~mark::findings) | mark::of(Finding::flush);
      move_to(Stratum::flushed);
    }
    lanes_.marks[lane] = marks;
    any |= marks;
  }
  return any;
}

template class Inspector<uint32_t>;
template class Inspector<uint64_t>;

}  // namespace lastbit
