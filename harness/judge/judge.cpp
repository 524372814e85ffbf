#include "harness/judge/judge.h"

#include <bit>

#include "harness/judge/shortcuts.h"

namespace lastbit {
namespace {

constexpr size_t exact_bin = histogram_bin(0);

// Only the edges within the extent need a pass.
template <class Step>
Histogram bin(uint32_t (*count_at_least)(const Step*, int32_t), const Step* steps, Extent extent) {
  Histogram histogram{};
  uint32_t remaining = block_size;
  size_t index = histogram_bin(extent.least);
  for (; index < histogram_edges.size() && histogram_edges[index] <= extent.most; ++index) {
    const uint32_t beyond = count_at_least(steps, histogram_edges[index]);
    histogram[index] = std::exchange(remaining, beyond) - beyond;
  }
  histogram[index] = remaining;
  return histogram;
}

}  // namespace

template <class Word>
void Judge<Word>::sign_zeros(Outputs<Word>& outputs) {
  if (formats_.out->encoding != Encoding::unsigned_zero) return;
  reference_.add_answers();
  passes_.sign_zeros(*formats_.out, outputs.got, reference_.block().want.data(), with_signed_zeros_.data());
  outputs.got = with_signed_zeros_.data();
}

template <class Word>
void Judge<Word>::sweep(Outputs<Word> outputs, Tally& tally) {
  sign_zeros(outputs);
  tally.inputs += outputs.inputs->count;
  const ReferenceBlock<Word>& reference = reference_.block();
  const Bits first = outputs.inputs->x().first;
  const bool alike = reference.outline && reference.unanswered == 0 &&
                     tally.focus.last_in_cell(*formats_.in, first) - first >= block_size - 1;
  // The answers keep the op's direction, and so do results that are all the same steps from them.
  bool in_order = false;
  if (reference.outline && reference.outline->kind == Outline::Kind::unjudged) {
    sweep_unjudged(outputs, tally);
  } else if (const std::optional<Extent> steps = alike ? sweep_near_answers(outputs, tally) : std::nullopt) {
    in_order = steps->least == steps->most;
    if (!in_order && order_.applies() && reference.outline->kind != Outline::Kind::mixed) {
      order_.check_plain(outputs, tally);
      in_order = true;
    }
  } else if (alike && sweep_nans(outputs, tally)) {
    in_order = formats_.out->is_nan(outputs.got[0]);
  } else if (!sweep_right_pairs(outputs, tally)) {
    sweep_any(outputs, tally);
  }
  if (!in_order && order_.applies()) order_.check(outputs, tally);
  if (fingerprinter_.keeps_outputs()) {
    reference_.add_answers();
    fingerprinter_.keep(outputs, reference.want.data(), tally);
  }
}

// For results that stay ordinary, and so have their answers' signs.
template <class Word>
bool Judge<Word>::in_range(const Word* got, Extent steps) {
  const Outline& block = *reference_.block().outline;
  const Extent range = inspector_.range();
  const bool positive = block.sign == 0 || block.kind == Outline::Kind::mixed;
  const bool negative = block.sign != 0 || (block.kind == Outline::Kind::mixed && range.least < 0);
  const auto holds = [&](Extent sizes) {
    return (!positive || (sizes.least >= range.least && sizes.most <= range.most)) &&
           (!negative || (-sizes.most >= range.least && -sizes.least <= range.most));
  };
  return holds({static_cast<int64_t>(block.least) + steps.least,
                static_cast<int64_t>(block.most) + steps.most}) ||
         holds(passes_.magnitudes(*formats_.out, got));
}

// Cheapest proof first.
template <class Word>
bool Judge<Word>::under_bar(const Word* got, const Residues& residues, double bar) {
  const Extent steps = residues.steps;
  const Outline& block = *reference_.block().outline;
  if (steps_bound_errors(block, steps) && (residues.bound <= bar || steps_within(block, steps, bar)))
    return true;
  if (sizeof(Word) == 8 || (steps.least == 0 && steps.most == 0)) return false;
  const Extent ordinals{static_cast<int64_t>(block.least) + steps.least,
                        static_cast<int64_t>(block.most) + steps.most};
  if (block.least == block.most && values_within(*formats_.out, block, ordinals, bar)) return true;
  reference_.add_estimates();

  return passes_.bound_by_values(*formats_.out, got, reference_.block()) <= bar;
}

// Errors that are multiples of 1e-4, and barely above the bar if at all, are at most the bar. Beside such
// multiples, only those on the far side of the answer can pass it.
template <class Word>
bool Judge<Word>::at_decimal_bar(const Word* got, Extent steps) {
  const ReferenceBlock<Word>& reference = reference_.block();
  const Outline& block = *reference.outline;
  const double bar = latest_bar_.second;
  if (sizeof(Word) == 8 || block.kind > Outline::Kind::below_normal || bar <= 0 || bar > 16 ||
      !steps_bound_errors(block, steps) ||
      static_cast<int64_t>(block.least) + steps.least <
          static_cast<int64_t>(block.kind == Outline::Kind::normal ? block.top - formats_.out->min_normal()
                                                                   : 0))
    return false;
  reference_.add_estimates();
  const auto beyond = [&](float side, double limit) {
    int32_t count = 0;
    for (uint32_t i = 0; i < block_size; ++i) {
      const float error = static_cast<float>(static_cast<int32_t>(got[i] - reference.want[i])) -
                          reference.estimate[i] * static_cast<float>(estimate_unit);
      count += side * error > static_cast<float>(limit) ? 1 : 0;
    }
    return count > 0;
  };
  if (reference.estimate_error > 0x1p-17 || beyond(1, bar + 0x1p-15) || beyond(-1, bar + 0x1p-15))
    return false;
  const std::optional<int> side = reference_.decimal_side();
  return side && !beyond(static_cast<float>(block.sign != 0 ? *side : -*side), bar - 0x1p-15);
}

// The usual block: no finding and no record. It gives up before it has changed the tally.
template <class Word>
std::optional<Extent> Judge<Word>::sweep_near_answers(const Outputs<Word>& outputs, Tally& tally) {
  const ReferenceBlock<Word>& reference = reference_.block();
  const Outline& block = *reference.outline;
  const Bits first = outputs.inputs->x().first;
  // The first result tells most of the blocks that have no chance.
  if (block.kind == Outline::Kind::nan || formats_.out->is_nan(outputs.got[0])) return std::nullopt;

  Residues residues;
  if (!reference_.surely_matches(outputs.got)) {
    reference_.add_answers();
    residues = passes_.subtract(outputs.got, reference, reference_.has_estimates(),
                                inspector_.lanes().residue.data(),
                                block.kind != Outline::Kind::mixed ? bytes_.data() : nullptr);
  }
  const Extent steps = residues.steps;
  const bool all_right = steps.least == 0 && steps.most == 0;
  const bool subnormal_inputs = formats_.in->is_subnormal(first);
  if (!all_right && (block.kind == Outline::Kind::integer ||
                     !stays_ordinary(*formats_.out, block, steps, reference_.exact().mode().ftz) ||
                     !in_range(outputs.got, steps)))
    return std::nullopt;
  const auto may_give = [&](Bits result) { return within_reach(*formats_.out, block, steps, result); };
  if (!all_right && subnormal_inputs && std::ranges::any_of(inspector_.answers_at_zeros(), may_give))
    return std::nullopt;

  const Stratum stratum =
      subnormal_inputs || block.kind == Outline::Kind::below_normal ? Stratum::subnormal : Stratum::normal;
  const auto known = tally.peaks.find({stratum, tally.focus.cell_of(*formats_.in, first)});
  if (known == tally.peaks.end()) return std::nullopt;
  Peak& peak = known->second;
  if (const Bar bar = bar_for(&peak, first); bar != latest_bar_.first) latest_bar_ = {bar, floor_of(bar)};
  if (!under_bar(outputs.got, residues, latest_bar_.second) && !at_decimal_bar(outputs.got, steps))
    return std::nullopt;
  const Tolerance* tolerance = tally.focus.tolerance_at(first);
  if (tolerance != nullptr &&
      !under_bar(outputs.got, residues, surely_tolerated(*formats_.out, block, *tolerance)))
    return std::nullopt;
  peak.steps = std::max(peak.steps, static_cast<uint64_t>(std::max(-steps.least, steps.most)));

  if (all_right) {
    tally.histogram[exact_bin] += block_size;
    fingerprinter_.add(outputs, {}, tally);
  } else {
    count_residues(outputs, residues, tally);
  }
  return steps;
}

template <class Word>
void Judge<Word>::count_residues(const Outputs<Word>& outputs, const Residues& residues, Tally& tally) {
  const Extent steps = residues.steps;
  const ReferenceBlock<Word>& reference = reference_.block();
  Findings<Word>& lanes = inspector_.lanes();
  const int64_t farthest = std::max(-steps.least, steps.most);
  BlockPrint<Word> print{.residue = farthest > Checksums::small_residue ? lanes.residue.data() : nullptr,
                         .one_residue = steps.least == steps.most};
  if (steps.least >= INT8_MIN && steps.most <= INT8_MAX) {
    if (!residues.as_bytes) passes_.narrow(lanes.residue.data(), bytes_.data());
    print.bytes = bytes_.data();
  }

  Histogram histogram;
  if (reference.outline->kind == Outline::Kind::mixed) {
    passes_.orient(*formats_.out, lanes.residue.data(), reference.want.data(), lanes.steps.data());
    histogram = bin(passes_.count_at_least, lanes.steps.data(), {-farthest, farthest});
  } else {
    histogram = print.bytes != nullptr ? bin(passes_.count_bytes_at_least, print.bytes, steps)
                                       : bin(passes_.count_at_least, print.residue, steps);
    if (reference.outline->sign != 0) std::ranges::reverse(histogram);
  }
  for (size_t i = 0; i < histogram.size(); ++i) tally.histogram[i] += histogram[i];
  print.misrounded = static_cast<uint32_t>(block_size - histogram[exact_bin]);
  fingerprinter_.add(outputs, print, tally);
}

// A block whose results are all NaN, or whose answers are and whose results are not.
template <class Word>
bool Judge<Word>::sweep_nans(const Outputs<Word>& outputs, Tally& tally) {
  const Format& out = *formats_.out;
  const InputBlock& inputs = *outputs.inputs;
  const bool nan_due = reference_.block().outline->kind == Outline::Kind::nan;
  const bool nan_given = out.is_nan(outputs.got[0]);
  if (!nan_due && !nan_given) return false;
  const bool all_same = passes_.all_same(outputs.got);
  const Extent sizes = all_same ? Extent{} : passes_.magnitudes(out, outputs.got);
  if (out.is_nan(static_cast<Bits>(sizes.least)) != out.is_nan(static_cast<Bits>(sizes.most))) return false;

  BlockPrint<Word> print{.nan_bits = nan_given ? outputs.got : nullptr, .one_nan = all_same};
  if (nan_due != nan_given) {
    // It may be a flush, or a second answer.
    if (formats_.in->is_subnormal(inputs.x().first) || (nan_given && formats_.in->is_nan(inputs.x().first)))
      return false;
    reference_.add_answers();
    Findings<Word>& lanes = inspector_.lanes();
    if (nan_given) passes_.fill(out.quiet_nan(), lanes.steps.data(), sizeof(Word));
    const Extent steps = passes_
                             .subtract(nan_given ? lanes.steps.data() : outputs.got, reference_.block(),
                                       false, lanes.residue.data(), nullptr)
                             .steps;
    // Any smaller, and they would be hashed as bytes.
    if (steps.least >= INT8_MIN && steps.most <= INT8_MAX) return false;
    print.residue = lanes.residue.data();
    print.one_residue = steps.least == steps.most;
    print.misrounded = block_size;
    merge_into(tally.findings, {Finding::nan, tally.focus.cell_of(*formats_.in, inputs.x().first)},
               {.count = block_size,
                .first = outputs.example(0, reference_.block().want[0]),
                .last = inputs.x()[block_size - 1]});
  }
  fingerprinter_.add(outputs, print, tally);
  return true;
}

// One x and a run of y, with every result right and no record. It gives up before it has changed the tally.
template <class Word>
bool Judge<Word>::sweep_right_pairs(const Outputs<Word>& outputs, Tally& tally) {
  const auto [in, out] = formats_;
  const InputBlock& inputs = *outputs.inputs;
  const ReferenceBlock<Word>& reference = reference_.block();
  const Column& y = inputs.columns[1];
  if (inputs.arity != 2 || !inputs.x().is_constant() || inputs.count < block_size ||
      reference.unanswered > 0 || in->is_negative(y.first ^ y[block_size - 1]) ||
      tally.focus.tolerance_at(inputs.x().first) != nullptr)
    return false;
  Word* nan_bits = inspector_.lanes().nan_bits.data();
  const std::optional<RightResults> right = passes_.check_right(*out, outputs.got, reference, nan_bits);
  if (!right) return false;

  const auto y_size = static_cast<int64_t>(in->magnitude(y.first));
  const Extent subnormal = in->is_subnormal(inputs.x().first)
                               ? Extent{0, block_size}
                               : Extent{1 - y_size, static_cast<int64_t>(in->min_normal()) - 1 - y_size};
  const uint32_t cell = tally.focus.cell_of(*in, inputs.x().first);
  const auto bar = [&](Stratum stratum) {
    const auto known = tally.peaks.find({stratum, cell});
    return floor_of(bar_for(known != tally.peaks.end() ? &known->second : nullptr, inputs[0]));
  };
  // Where the records are as high as a right result's error can be, the offsets need no look.
  const std::array bars{bar(Stratum::normal), bar(Stratum::subnormal)};
  const double most = reference_.exact().rounding() == Rounding::nearest ? 0.5 : 1;
  const bool all_normal = subnormal.most < 0 && right->sizes.least > static_cast<int64_t>(out->min_normal());
  if (bars[0] < most || (bars[1] < most && !all_normal)) {
    const std::array<double, 2> largest = passes_.largest_offsets(*out, reference, subnormal);
    if (largest[0] > bars[0] || largest[1] > bars[1]) return false;
  }
  tally.histogram[exact_bin] += block_size - right->nans;
  fingerprinter_.add(outputs, {.nan_bits = right->nans > 0 ? nan_bits : nullptr}, tally);
  return true;
}

template <class Word>
void Judge<Word>::sweep_any(const Outputs<Word>& outputs, Tally& tally) {
  const Findings<Word>& lanes = inspector_.lanes();
  const Word* want = reference_.block().want.data();
  const auto summary = inspector_.inspect(outputs, tally, [&](const Span& span, uint32_t marks) {
    for (const FindingInfo& finding : finding_table) {
      if ((marks & mark::findings & mark::of(finding.kind)) == 0) continue;
      const auto [count, first, last] = passes_.select(span, lanes.marks.data(), mark::of(finding.kind));
      if (count == 0) continue;
      merge_into(
          tally.findings, {finding.kind, span.cell},
          {.count = count, .first = outputs.example(first, want[first]), .last = outputs.inputs->x()[last]});
    }
  });

  Histogram histogram = bin(passes_.count_at_least, lanes.steps.data(), summary.steps);
  histogram[exact_bin] -= block_size - summary.numeric;
  for (size_t i = 0; i < histogram.size(); ++i) tally.histogram[i] += histogram[i];

  tally.unjudged += summary.unjudged;
  BlockPrint<Word> print = print_of(passes_.count_nonzero(lanes.residue.data()), summary.excused);
  if ((summary.marks & mark::gave_nan) != 0 && passes_.count_nonzero(lanes.nan_bits.data()) > 0)
    print.nan_bits = lanes.nan_bits.data();
  fingerprinter_.add(outputs, print, tally);
}

template <class Word>
BlockPrint<Word> Judge<Word>::print_of(uint32_t differing, uint32_t excused) {
  BlockPrint<Word> print{.misrounded = differing - excused, .excused = excused};
  if (differing > 0) print.residue = inspector_.lanes().residue.data();
  print.one_residue = differing == block_size && passes_.all_same(print.residue);
  if (differing > 0 && passes_.fit_bytes(print.residue)) {
    passes_.narrow(print.residue, bytes_.data());
    print.bytes = bytes_.data();
  }
  return print;
}

// Only formats without NaN have such blocks.
template <class Word>
void Judge<Word>::sweep_unjudged(const Outputs<Word>& outputs, Tally& tally) {
  tally.unjudged += block_size;
  uint32_t differing = 0;
  if (!reference_.surely_matches(outputs.got)) {
    reference_.add_answers();
    Word* residue = inspector_.lanes().residue.data();
    const Extent steps = passes_.subtract(outputs.got, reference_.block(), false, residue, nullptr).steps;
    if (steps.least != 0 || steps.most != 0)
      differing = steps.least > 0 || steps.most < 0 ? block_size : passes_.count_nonzero(residue);
  }
  fingerprinter_.add(outputs, print_of(differing, differing), tally);
}

template <class Word>
void Judge<Word>::inspect(Outputs<Word> outputs, Tally& tally,
                          const std::function<void(uint32_t, Finding)>& on_finding) {
  sign_zeros(outputs);
  inspector_.inspect(outputs, tally, [&](const Span& span, uint32_t /*marks*/) {
    for (uint32_t lane = span.begin; lane < span.end; ++lane) {
      const auto finding = static_cast<uint32_t>(inspector_.lanes().marks[lane]) & mark::findings;
      if (finding != 0) on_finding(lane, static_cast<Finding>(std::countr_zero(finding)));
    }
  });
}

template class Judge<uint32_t>;
template class Judge<uint64_t>;

}  // namespace lastbit
