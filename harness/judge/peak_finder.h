// Finds a span's largest error and the first lane that reaches it, asking MPFR only where bounds cannot say.
#pragma once

#include <optional>

#include "harness/judge/outputs.h"
#include "harness/judge/passes.h"
#include "oracles/reference/reference.h"

namespace lastbit {

// Only errors above the bar can change a peak. Without a bar, any can.
using Bar = std::optional<Ulps>;

// An equal error replaces the peak's example if its input is not higher.
inline Bar bar_for(const Peak* peak, const Input& first_input) {
  if (peak == nullptr) return std::nullopt;
  if (first_input > peak->example.input) return peak->error;
  return peak->error == Ulps() ? Bar() : Bar(peak->error.previous());
}

// A double that is at most the bar. Nothing exceeds the cap.
inline double floor_of(Bar bar) {
  if (!bar) return -1;
  return *bar == Ulps::cap() ? std::numeric_limits<double>::infinity() : bar->bounds().low;
}

template <class Word>
class PeakFinder {
 public:
  explicit PeakFinder(Reference<Word>& reference) : reference_(reference) {}

  // Comes before the others.
  void measure(const Outputs<Word>& outputs, const Span& span);

  bool over_one_ulp(const Outputs<Word>& outputs, uint32_t lane);

  bool meets(const Outputs<Word>& outputs, uint32_t lane, const Tolerance& tolerance);

  // Among the lanes that have the mark, which it takes from those that it examines.
  std::optional<Peak> find(const Outputs<Word>& outputs, const Span& span, Word* marks, uint32_t mask,
                           Bar bar);

 private:
  Ulps error(const Outputs<Word>& outputs, uint32_t lane);

  Errors errors_;
  Reference<Word>& reference_;
  Passes<Word> passes_ = passes<Word>(*reference_.exact().formats().out);
};

}  // namespace lastbit
