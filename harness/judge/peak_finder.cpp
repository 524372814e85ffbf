#include "harness/judge/peak_finder.h"

namespace lastbit {

template <class Word>
void PeakFinder<Word>::measure(const Outputs<Word>& outputs, const Span& span) {
  reference_.add_bounds();
  passes_.measure(*reference_.exact().formats().out, span, outputs.got, reference_.block(), errors_);
}

template <class Word>
Ulps PeakFinder<Word>::error(const Outputs<Word>& outputs, uint32_t lane) {
  const double whole = errors_.whole[lane];
  const auto at_most = [&](Ulps figure) { return (whole - floor_of(figure)) + errors_.upper[lane] <= 0; };
  const auto above = [&](Ulps figure) { return (whole - figure.bounds().high) + errors_.lower[lane] > 0; };
  Ulps figure = Ulps::nearest(whole + errors_.upper[lane]);
  if (!at_most(figure)) figure = figure.next();
  if (at_most(figure) && (figure == Ulps() || above(figure.previous()))) return figure;
  return reference_.error(lane, outputs.got[lane]);
}

template <class Word>
bool PeakFinder<Word>::over_one_ulp(const Outputs<Word>& outputs, uint32_t lane) {
  if ((errors_.whole[lane] - 1) + errors_.upper[lane] <= 0) return false;
  return errors_.whole[lane] > 2 || error(outputs, lane) > Ulps::one();
}

template <class Word>
bool PeakFinder<Word>::meets(const Outputs<Word>& outputs, uint32_t lane, const Tolerance& tolerance) {
  const Format& out = *reference_.exact().formats().out;
  const Bits want = out.magnitude(reference_.block().want[lane]);
  const double allowed = tolerance.sure_ulps(out, want, want);
  if ((errors_.whole[lane] - allowed) + errors_.upper[lane] <= 0 ||
      error(outputs, lane).value() <= tolerance.max_ulp)
    return true;
  return reference_.exact().within((*outputs.inputs)[lane], outputs.got[lane], tolerance.atol,
                                   tolerance.rtol);
}

template <class Word>
std::optional<Peak> PeakFinder<Word>::find(const Outputs<Word>& outputs, const Span& span, Word* marks,
                                           uint32_t mask, Bar bar) {
  uint32_t best = span.end;
  const auto examine = [&](uint32_t lane) {
    marks[lane] &= ~Word{mask};
    const Ulps figure = error(outputs, lane);
    const bool earlier_tie = figure == bar && best != span.end && lane < best;
    if (bar && figure <= *bar && !earlier_tie) return;
    bar = figure;
    best = lane;
  };
  for (uint32_t lane = 0; (lane = passes_.most_over(span, marks, mask, errors_, floor_of(bar))) < span.end;)
    examine(lane);
  if (!bar || best == span.end) return std::nullopt;

  // No lane is higher, but an earlier one may reach the same figure.
  const Ulps figure = *bar;
  const double just_below = floor_of(figure == Ulps() ? Bar() : Bar(figure.previous()));
  Span rest = span;
  while ((rest.begin = passes_.first_over(rest, marks, mask, errors_, just_below)) < best)
    examine(rest.begin);
  return Peak{figure, outputs.example(best, reference_.block().want[best])};
}

template class PeakFinder<uint32_t>;
template class PeakFinder<uint64_t>;

}  // namespace lastbit
