// The survey and the measure for an integer output, which has no findings and an ulp of 1.
#pragma once

#include "harness/judge/passes.h"

namespace lastbit {

template <class Word>
Survey survey_integers(const Format& format, const Span& span, const Word* got,
                       const ReferenceBlock<Word>& reference, Findings<Word>& out) {
  Survey survey{mark::of(span.subnormal ? Stratum::subnormal : Stratum::normal), {0, 0}, {}};
  for (uint32_t i = span.begin; i < span.end; ++i) {
    const uint64_t distance = format.steps_between(got[i], reference.want[i]);
    const auto capped = static_cast<int64_t>(std::min<uint64_t>(distance, 1 << 30));
    const int64_t steps = format.rank(got[i]) < format.rank(reference.want[i]) ? -capped : capped;
    out.residue[i] = got[i] - reference.want[i];
    out.nan_bits[i] = 0;
    out.marks[i] = survey.marks;
    out.distance[i] = static_cast<Word>(distance);
    out.steps[i] = static_cast<Word>(steps);
    survey.steps = {std::min(survey.steps.least, steps), std::max(survey.steps.most, steps)};
  }
  std::fill_n(&out.marks[span.end], 16, 0);
  return survey;
}

template <class Word>
void measure_integers(const Format& format, const Span& span, const Word* got,
                      const ReferenceBlock<Word>& reference, Errors& out) {
  for (uint32_t i = span.begin; i < span.end; ++i) {
    const auto whole = static_cast<double>(format.steps_between(got[i], reference.want[i]));
    const double low = reference.low[i];
    const double high = reference.high[i];
    const bool above = format.rank(got[i]) > format.rank(reference.want[i]);
    const double slack = whole < 0x1p53 ? 0 : 0x1p-52 * whole;
    out.whole[i] = whole;
    out.lower[i] = (whole == 0 ? std::max(low, -high) : above ? -high : low) - slack;
    out.upper[i] = (whole == 0 ? std::max(high, -low) : above ? -low : high) + slack;
  }
}

}  // namespace lastbit
