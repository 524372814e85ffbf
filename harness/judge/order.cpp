#include "harness/judge/order.h"

namespace lastbit {

template <class Word>
OrderCheck<Word>::OrderCheck(const Exact& exact)
    : exact_(exact),
      applies_(exact.op().direction != std::array{0, 0} && !exact.formats().in->is_integer() &&
               !exact.formats().out->is_integer()) {}

template <class Word>
int OrderCheck<Word>::direction_at(Bits input) const {
  const Format& in = *exact_.formats().in;
  if (in.is_nan(input)) return 0;
  return in.is_negative(input) ? -exact_.op().direction[0] : exact_.op().direction[1];
}

template <class Word>
bool OrderCheck<Word>::reverses(Bits before, Bits after, int direction) const {
  const Format& out = *exact_.formats().out;
  return !out.is_nan(before) && !out.is_nan(after) &&
         (direction > 0 ? out.rank(after) < out.rank(before) : out.rank(after) > out.rank(before));
}

// Only an example that will be kept needs its answer.
template <class Word>
void OrderCheck<Word>::add(Occurrences seen, Tally& tally) const {
  const InCell<Finding> key{Finding::non_monotonic, tally.focus.cell_of(*exact_.formats().in, seen.last)};
  const auto known = tally.findings.find(key);
  if (known == tally.findings.end() || seen.first.precedes(known->second.first))
    seen.first.want = exact_.answer(seen.first.input).want;
  merge_into(tally.findings, key, seen);
}

template <class Word>
void OrderCheck<Word>::check(const Outputs<Word>& outputs, Tally& tally) const {
  const Format& in = *exact_.formats().in;
  const Column& x = outputs.inputs->x();
  const Word* got = outputs.got;
  for (uint32_t begin = 0, end = 0; begin < outputs.end; begin = end) {
    const Bits first = x[begin];
    end = x.end_of(begin, outputs.end,
                   in.is_finite(first) || in.is_nan(first) ? tally.focus.last_in_cell(in, first) : first);
    const int direction = direction_at(first);
    if (direction == 0) continue;
    const uint32_t from =
        begin > 0 && in.is_negative(x[begin - 1]) == in.is_negative(first) ? begin - 1 : begin;
    const uint32_t count = passes_.count_reversals(*exact_.formats().out, got, from, end, direction < 0);
    if (count == 0) continue;
    uint32_t lowest = from + 1;
    uint32_t highest = end - 1;
    while (!reverses(got[lowest - 1], got[lowest], direction)) ++lowest;
    while (!reverses(got[highest - 1], got[highest], direction)) --highest;
    add({count, outputs.example(lowest, 0), got[lowest - 1], x[highest]}, tally);
  }
}

template <class Word>
void OrderCheck<Word>::check_seam(const Example& before, Example first, Tally& tally) const {
  const Format& in = *exact_.formats().in;
  const int direction = direction_at(first.input.x());
  if (direction != 0 && in.is_negative(before.input.x()) == in.is_negative(first.input.x()) &&
      reverses(before.got, first.got, direction))
    add({1, first, before.got, first.input.x()}, tally);
}

template class OrderCheck<uint32_t>;
template class OrderCheck<uint64_t>;

}  // namespace lastbit
