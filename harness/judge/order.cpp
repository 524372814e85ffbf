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

  for (uint32_t begin = 0, end = 0; begin < outputs.end; begin = end) {
    const Bits first = x[begin];
    end = x.end_of(begin, outputs.end,
                   in.is_finite(first) || in.is_nan(first) ? tally.focus.last_in_cell(in, first) : first);
    const int direction = direction_at(first);
    if (direction == 0) continue;
    const uint32_t from =
        begin > 0 && in.is_negative(x[begin - 1]) == in.is_negative(first) ? begin - 1 : begin;
    add(outputs, passes_.find_reversals(*exact_.formats().out, outputs.got, from, end, direction < 0), tally);
  }
}

template <class Word>
void OrderCheck<Word>::check_plain(const Outputs<Word>& outputs, Tally& tally) const {
  const int direction = direction_at(outputs.inputs->x().first);
  const bool negative = exact_.formats().out->is_negative(outputs.got[0]);
  if (direction != 0)
    add(outputs, passes_.find_plain_reversals(outputs.got, (direction < 0) != negative), tally);
}

template <class Word>
void OrderCheck<Word>::add(const Outputs<Word>& outputs, Marked reversals, Tally& tally) const {
  const auto [count, first, last] = reversals;
  if (count > 0)
    add({count, outputs.example(first, 0), outputs.got[first - 1], outputs.inputs->x()[last]}, tally);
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
