#include "harness/judge/judge.h"

#include <bit>

#include "harness/judge/shortcuts.h"

namespace lastbit {
namespace {

constexpr size_t exact_bin = histogram_bin(0);

}  // namespace

template <class Word>
void Judge<Word>::sweep(const Outputs<Word>& outputs, Tally& tally) {
  tally.inputs += outputs.inputs->count;
  if (!sweep_near_answers(outputs, tally)) sweep_any(outputs, tally);
  if (fingerprinter_.keeps_outputs()) {
    reference_.add_answers();
    fingerprinter_.keep(outputs, reference_.block().want.data(), tally);
  }
}

// Only the edges within the extent need a pass.
template <class Word>
Histogram Judge<Word>::bin(const Word* steps, Extent extent) const {
  Histogram histogram{};
  uint32_t remaining = block_size;
  size_t bin = histogram_bin(extent.least);
  for (; bin < histogram_edges.size() && histogram_edges[bin] <= extent.most; ++bin) {
    const uint32_t beyond = passes_.count_at_least(steps, histogram_edges[bin]);
    histogram[bin] = remaining - beyond;
    remaining = beyond;
  }
  histogram[bin] = remaining;
  return histogram;
}

// Cheapest proof first.
template <class Word>
bool Judge<Word>::under_bar(const Word* got, Extent steps, double bar) {
  const Outline& block = *reference_.block().outline;
  const bool by_steps = steps_bound_errors(block, steps);
  if (by_steps && steps_within(block, steps, bar)) return true;
  if (sizeof(Word) == 8 || (steps.least == 0 && steps.most == 0)) return false;
  const Extent ordinals{static_cast<int64_t>(block.least) + steps.least,
                        static_cast<int64_t>(block.most) + steps.most};
  if (block.least == block.most && values_within(*formats_.out, block, ordinals, bar)) return true;
  reference_.add_estimates();
  if (by_steps && passes_.bound_by_steps(inspector_.lanes().residue.data(), reference_.block()) <= bar)
    return true;
  return passes_.bound_by_values(*formats_.out, got, reference_.block()) <= bar;
}

// The usual block: no finding and no record. It gives up before it has changed the tally.
template <class Word>
bool Judge<Word>::sweep_near_answers(const Outputs<Word>& outputs, Tally& tally) {
  const ReferenceBlock<Word>& reference = reference_.block();
  if (!reference.outline) return false;
  const Outline& block = *reference.outline;
  if (block.kind == Outline::Kind::nan) {
    if (!passes_.all_nan(*formats_.out, outputs.got)) return false;
    fingerprinter_.add(outputs, {.nan_bits = outputs.got}, tally);
    return true;
  }

  Word* residue = inspector_.lanes().residue.data();
  Extent steps{0, 0};
  if (!reference_.surely_matches(outputs.got)) {
    reference_.add_answers();
    steps = passes_.subtract(outputs.got, reference.want.data(), residue);
  }
  const bool all_right = steps.least == 0 && steps.most == 0;
  const Bits first = outputs.inputs->first;
  const bool subnormal_inputs = formats_.in->is_subnormal(first);
  if (!all_right && (subnormal_inputs || !stays_ordinary(*formats_.out, block, steps))) return false;

  const Stratum stratum =
      subnormal_inputs || block.kind == Outline::Kind::below_normal ? Stratum::subnormal : Stratum::normal;
  const auto known = tally.peaks.find({stratum, formats_.in->binade(first)});
  if (known == tally.peaks.end()) return false;
  Peak& peak = known->second;
  if (const Bar bar = bar_for(&peak, first); bar != latest_bar_.first) latest_bar_ = {bar, floor_of(bar)};
  if (!under_bar(outputs.got, steps, latest_bar_.second)) return false;
  const int64_t farthest = std::max(-steps.least, steps.most);
  peak.steps = std::max(peak.steps, static_cast<uint64_t>(farthest));

  if (all_right) {
    tally.histogram[exact_bin] += block_size;
    fingerprinter_.add(outputs, {}, tally);
    return true;
  }
  const bool mixed = block.kind == Outline::Kind::mixed;
  Word* oriented = inspector_.lanes().steps.data();
  if (mixed) passes_.orient(*formats_.out, residue, reference.want.data(), oriented);
  Histogram histogram = mixed ? bin(oriented, {-farthest, farthest}) : bin(residue, steps);
  if (block.sign != 0) std::ranges::reverse(histogram);
  for (size_t i = 0; i < histogram.size(); ++i) tally.histogram[i] += histogram[i];
  fingerprinter_.add(outputs, {static_cast<uint32_t>(block_size - histogram[exact_bin]), residue}, tally);
  return true;
}

template <class Word>
void Judge<Word>::sweep_any(const Outputs<Word>& outputs, Tally& tally) {
  const Findings<Word>& lanes = inspector_.lanes();
  const Word* want = reference_.block().want.data();
  const auto summary = inspector_.inspect(outputs, tally, [&](const Span& span, uint32_t marks) {
    for (const FindingInfo& finding : finding_table) {
      if ((marks & mark::of(finding.kind)) == 0) continue;
      const auto [count, first, last] = passes_.select(span, lanes.marks.data(), mark::of(finding.kind));
      if (count == 0) continue;
      merge_into(
          tally.findings, {finding.kind, span.binade},
          {.count = count, .first = outputs.example(first, want[first]), .last = (*outputs.inputs)[last]});
    }
  });

  Histogram histogram = bin(lanes.steps.data(), summary.steps);
  histogram[exact_bin] -= block_size - summary.numeric;
  for (size_t i = 0; i < histogram.size(); ++i) tally.histogram[i] += histogram[i];

  const uint32_t differing = passes_.count_nonzero(lanes.residue.data());
  const bool gave_nan =
      (summary.marks & mark::gave_nan) != 0 && passes_.count_nonzero(lanes.nan_bits.data()) > 0;
  fingerprinter_.add(outputs,
                     {differing - summary.second_answers, differing > 0 ? lanes.residue.data() : nullptr,
                      gave_nan ? lanes.nan_bits.data() : nullptr},
                     tally);
}

template <class Word>
void Judge<Word>::probe(std::span<const Outputs<Word>> layouts, Tally& tally) {
  const Outputs<Word>& body = layouts.front();
  const InputBlock& inputs = *body.inputs;
  tally.probed += inputs.count;
  reference_.add_answers();

  std::array<uint32_t, block_size> counted{};
  const auto count = [&](const Outputs<Word>& layout, uint32_t lane, Finding finding) {
    const Example example = layout.example(lane, reference_.block().want[lane]);
    const bool again = (counted[lane] & mark::of(finding)) != 0;
    counted[lane] |= mark::of(finding);
    if (again) return;
    merge_into(tally.probe_findings, {finding, formats_.in->binade(example.input)},
               {1, example, finding == Finding::position ? body.got[lane] : 0, example.input});
  };

  for (const Outputs<Word>& layout : layouts) {
    if (&layout != &body) {
      if (std::equal(body.got, body.got + inputs.count, layout.got)) continue;
      for (uint32_t lane = 0; lane < inputs.count; ++lane) {
        if (!formats_.out->same(layout.got[lane], body.got[lane])) count(layout, lane, Finding::position);
      }
    }
    inspector_.inspect(layout, tally, [&](const Span& span, uint32_t /*marks*/) {
      for (uint32_t lane = span.begin; lane < span.end; ++lane) {
        // A result has at most one finding.
        const auto finding = static_cast<uint32_t>(inspector_.lanes().marks[lane]) & mark::findings;
        if (finding != 0) count(layout, lane, static_cast<Finding>(std::countr_zero(finding)));
      }
    });
  }
}

template class Judge<uint32_t>;
template class Judge<uint64_t>;

}  // namespace lastbit
