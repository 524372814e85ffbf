#include "reports/diff/difference.h"

#include <cmath>

#include "reports/diff/locate.h"

namespace lastbit {
namespace {

struct Sides {
  std::shared_ptr<const Detail> a;
  std::shared_ptr<const Detail> b;
  std::shared_ptr<const InputSet> inputs;
  Exact exact;
  bool nan_bits;
};

void compare_stored_outputs(const Sides& sides, Difference& difference) {
  const Format& out = *sides.exact.formats().out;
  for (uint64_t ordinal = 0; ordinal < sides.inputs->size(); ++ordinal) {
    const std::array residues{sides.a->residues.at(ordinal), sides.b->residues.at(ordinal)};
    const std::array nans{sides.a->nan_bits.at(ordinal), sides.b->nan_bits.at(ordinal)};
    if (residues[0] == residues[1] && (!sides.nan_bits || nans[0] == nans[1])) continue;
    const Input input = (*sides.inputs)[ordinal];
    const Bits want = sides.exact.answer(input).want;
    const auto got = [&](size_t side) {
      return nans[side] != 0 ? nans[side] : (want + residues[side]) & out.all_bits();
    };
    difference.examples.push_back({input, want, {got(0), got(1)}});
    difference.slices.push_back({input.x(), input.x()});
  }
  difference.count = difference.examples.size();
  difference.all_listed = true;
}

void add_located(const Sides& sides, const Located& located, Difference& difference) {
  const Format& out = *sides.exact.formats().out;
  const Input input = (*sides.inputs)[located.ordinal];
  const Bits want = sides.exact.answer(input).want;
  const auto got = [&](int32_t residue) -> std::optional<Bits> {
    if (out.width > 32 && residue >= Checksums::least_folded) return std::nullopt;
    return (want + static_cast<Bits>(int64_t{residue})) & out.all_bits();
  };
  difference.examples.push_back({input, want, {got(located.residues[0]), got(located.residues[1])}});
}

// For each binade, a range outside which both sides are correctly rounded, and so cannot differ.
using Suspects = std::vector<std::optional<BitRange>>;

Suspects find_suspects(const Sides& sides) {
  const Format& in = *sides.exact.formats().in;
  Suspects suspects(in.binade_count());
  const auto add = [&](BitRange inputs) {
    std::optional<BitRange>& known = suspects.at(in.binade(inputs.first));
    known =
        known ? BitRange{std::min(known->first, inputs.first), std::max(known->last, inputs.last)} : inputs;
  };
  if (sides.nan_bits) std::ranges::for_each(Focus().cells(in), add);

  for (const Detail* detail : {sides.a.get(), sides.b.get()}) {
    const std::vector<BitRange> cells = detail->focus.cells(in);
    for (const Detail::CellPeak& peak : detail->peaks) {
      const BitRange cell = cells.at(peak.cell);
      if (peak.steps > 0)
        add({cell.first, in.is_finite(cell.first) || sides.exact.op().arity > 1 ? cell.last : cell.first});
    }
    for (const Detail::CellFinding& finding : detail->findings) add(finding.inputs);
  }
  return suspects;
}

void add_slice(const Format& in, BitRange slice, const Suspects* suspects, Difference& difference) {
  for (uint32_t binade = in.binade(slice.first); binade <= in.binade(slice.last); ++binade) {
    const std::optional<BitRange> suspect =
        suspects != nullptr
            ? (*suspects)[binade]
            : BitRange{in.binade_start(binade), in.binade_start(binade) + in.min_normal() - 1};
    if (suspect && suspect->overlaps(slice)) difference.slices.push_back(slice.within(*suspect));
  }
}

void compare_checksums(const Sides& sides, Difference& difference) {
  const uint64_t size = sides.inputs->size();
  const uint64_t slice_size = blocks_per_slice(size) * block_size;
  // The counts of residues that are not zero bound the number of differences, and give it where one side is
  // all right.
  uint64_t least = 0;
  uint64_t most = 0;
  uint64_t nan_slices = 0;
  const Suspects suspects = find_suspects(sides);
  std::vector<bool> differs;
  for (uint64_t first = 0; first < size; first += slice_size) {
    const Detail::SlicePrint& a = sides.a->slices.at(differs.size());
    const Detail::SlicePrint& b = sides.b->slices.at(differs.size());
    const uint64_t length = std::min(slice_size, size - first);
    const bool only_nans = sides.nan_bits && a.hash == b.hash && a.nan_hash != b.nan_hash;
    differs.push_back(a.hash != b.hash);
    if (!differs.back() && !only_nans) continue;
    add_slice(*sides.exact.formats().in,
              {(*sides.inputs)[first].x(), (*sides.inputs)[first + length - 1].x()},
              a.excused + b.excused > 0 ? nullptr : &suspects, difference);
    if (sides.nan_bits && a.first_nan_ordinal == b.first_nan_ordinal && a.first_nan != b.first_nan &&
        a.first_nan != 0 && b.first_nan != 0) {
      const Input input = (*sides.inputs)[a.first_nan_ordinal];
      difference.examples.push_back({input, sides.exact.answer(input).want, {a.first_nan, b.first_nan}});
    }
    nan_slices += sides.nan_bits && a.nan_hash != b.nan_hash ? 1 : 0;
    if (only_nans) continue;
    const auto [fewer, more] = std::minmax({a.misrounded + a.excused, b.misrounded + b.excused});
    least += std::max<uint64_t>(1, more - fewer);
    most += std::min(length, fewer + more);
  }

  const Location location = locate(sides.a->checksums, sides.b->checksums, size);
  // Each answer of a tensor op is a long sum.
  const size_t stride = sides.exact.op().of_tensors ? location.found.size() / 6 + 1 : 1;
  for (size_t i = 0; i < location.found.size(); i += stride) {
    const Located& located = location.found[i];
    if (differs.at(located.ordinal / slice_size)) add_located(sides, located, difference);
  }
  std::ranges::stable_sort(difference.examples, {}, &DifferingInput::input);
  const bool complete = location.complete && location.found.size() >= least;
  least = std::max<uint64_t>(least, location.found.size());
  const auto estimate = static_cast<uint64_t>(location.estimate);
  difference.count = complete ? location.found.size() : std::max(least, std::min(estimate, most));
  difference.exact = (complete || least == most) && nan_slices == 0;
  difference.all_listed = complete && stride == 1 && nan_slices == 0;
  difference.count = std::max(difference.count, nan_slices);
}

// Where the sweeps agree, either side's first such finding shows a result that the other lacks.
void add_probe_example(Finding kind, Difference& difference) {
  const std::array found{difference.sides[0]->finding(kind), difference.sides[1]->finding(kind)};
  const size_t first =
      found[1] == nullptr || (found[0] != nullptr && found[0]->example.input <= found[1]->example.input) ? 0
                                                                                                         : 1;
  if (found[first] == nullptr || difference.sides[0]->contract != difference.sides[1]->contract) return;
  const Example& example = found[first]->example;
  DifferingInput differing{
      example.input, example.want, {found[first]->other, found[first]->other}, example.layout};
  differing.got[first] = example.got;
  if (const FindingReport* second = found[1 - first];
      second != nullptr && second->example.input == example.input) {
    if (second->example.layout != example.layout || second->example.index != example.index ||
        difference.sides[0]->formats.out->same(second->example.got, example.got))
      return;
    differing.got[1 - first] = second->example.got;
  }
  difference.examples.push_back(differing);
}

void weigh_examples(const Exact& exact, Difference& difference) {
  const Format& out = *exact.formats().out;
  for (DifferingInput& example : difference.examples) {
    example.judged = example.want != out.lowest() || exact.answer(example.input).standing == Standing::judged;
    const std::array<std::optional<Bits>, 2>& got = example.got;
    if (!got[0] || !got[1]) continue;
    if (!out.is_nan(*got[0]) && !out.is_nan(*got[1]))
      difference.farthest = std::max(difference.farthest, out.steps_between(*got[0], *got[1]));
    const auto distance = [&, answer = example.want](Bits bits) -> uint64_t {
      if (!example.judged || out.same(bits, answer) || exact.also_right(example.input, bits)) return 0;
      return out.is_nan(bits) || out.is_nan(answer) ? UINT64_MAX : 1 + out.steps_between(bits, answer);
    };
    if (distance(*got[0]) != distance(*got[1]))
      ++difference.nearer[distance(*got[0]) < distance(*got[1]) ? 0 : 1];
  }
}

}  // namespace

bool same_outputs(const Result& a, const Result& b, bool nan_bits) {
  return a.digest == b.digest && a.probe_digest == b.probe_digest &&
         (!nan_bits || a.digest_with_nan_bits == b.digest_with_nan_bits);
}

Difference find_difference(Evidence a, Evidence b, bool nan_bits) {
  Difference difference{.sides = {a, b}, .in_probes = a->probe_digest != b->probe_digest};
  if (!a.has_inputs()) {
    const Location location = locate(a.detail()->checksums, b.detail()->checksums, a->inputs);
    difference.count =
        std::max<uint64_t>({1, location.found.size(), static_cast<uint64_t>(location.estimate)});
    difference.exact = false;
    difference.excused = true;
  } else if (a->digest != b->digest || (nan_bits && a->digest_with_nan_bits != b->digest_with_nan_bits)) {
    const Sides sides{a.detail(), b.detail(), a.inputs(), a.exact(), nan_bits};
    for (size_t i = 0; i < std::min(sides.a->slices.size(), sides.b->slices.size()); ++i) {
      const auto [left, right] = std::tie(sides.a->slices[i], sides.b->slices[i]);
      difference.excused |= left.hash != right.hash && left.excused + right.excused > 0;
    }
    keeps_outputs(a.exact().input_bits(), a->input_set.size) ? compare_stored_outputs(sides, difference)
                                                             : compare_checksums(sides, difference);
  } else {
    for (const Finding kind : {Finding::position, Finding::cross_lane}) add_probe_example(kind, difference);
  }
  weigh_examples(a.exact(), difference);
  return difference;
}

}  // namespace lastbit
