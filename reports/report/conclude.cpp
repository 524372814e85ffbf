#include "reports/report/conclude.h"

#include <algorithm>

#include "reports/report/detail.h"
#include "reports/report/ranges.h"

namespace lastbit {
namespace {

// Where the probes had all the sweep's inputs, their count has both. Elsewhere the larger is a lower bound.
std::map<InCell<Finding>, Occurrences> all_findings(const Tally& tally) {
  std::map<InCell<Finding>, Occurrences> findings = tally.findings;
  for (const auto& [key, probed] : tally.probe_findings) {
    const auto swept = findings.find(key);
    const uint64_t count = std::max(probed.count, swept != findings.end() ? swept->second.count : 0);
    merge_into(findings, key, probed);
    findings.at(key).count = count;
  }
  // A search counts only the inputs that are surely new: those beyond the known ones.
  for (const auto& [key, found] : tally.search_findings) {
    const auto known = findings.find(key);
    const uint64_t count =
        known == findings.end()
            ? 1
            : known->second.count +
                  (found.first.input < known->second.first.input || found.last > known->second.last ? 1 : 0);
    merge_into(findings, key, found);
    findings.at(key).count = count;
  }
  return findings;
}

Witness witness_of(const Example& example, const InputSet& inputs, Detail& detail) {
  uint64_t ordinal = inputs.ordinal_of(example.input);
  if (ordinal == inputs.size() || inputs[ordinal] != example.input) {
    ordinal = inputs.size() + detail.strays.size();
    detail.strays.push_back(example.input);
  }
  return {ordinal, example.got - example.want, example.layout, example.index};
}

void conclude_findings(const Tally& tally, const InputSet& inputs, Result& result, Detail& detail) {
  std::map<Finding, FindingReport> reports;
  for (const auto& [key, seen] : all_findings(tally)) {
    FindingReport& report =
        reports.try_emplace(key.kind, FindingReport{key.kind, 0, {}, seen.first, seen.other}).first->second;
    report.count += seen.count;
    report.ranges.push_back({seen.first.input.x(), seen.last, seen.count});
    detail.findings.push_back({key.kind,
                               key.cell,
                               seen.count,
                               {seen.first.input.x(), seen.last},
                               witness_of(seen.first, inputs, detail)});
  }
  for (auto& [kind, report] : reports) {
    report.ranges = join_ranges(*result.formats.in, report.ranges);
    result.findings.push_back(report);
  }
}

void conclude_peaks(const Tally& tally, const InputSet& inputs, Result& result, Detail& detail) {
  std::optional<Peak> overall;
  for (const auto& [key, peak] : tally.peaks) {
    if (!overall) overall = peak;
    overall->merge(peak);
    // The normal stratum comes first.
    if (key.kind == Stratum::normal) result.worst_normal = {overall->error, overall->example};
    detail.peaks.push_back(
        {key.kind, key.cell, peak.error, peak.steps, witness_of(peak.example, inputs, detail)});
  }
  if (!overall) return;
  result.worst = {overall->error, overall->example};
  result.max_steps = overall->steps;
}

void conclude_slices(const Tally& tally, const InputSet& inputs, Result& result, Detail& detail) {
  detail.slices.resize(slice_count(inputs.size()));
  Slice whole;
  for (const auto& [index, slice] : tally.slices) {
    whole.merge(slice);
    const bool has_nan = slice.first_nan != 0;
    detail.slices.at(index) = {slice.residues.low,
                               slice.nan_bits.low,
                               slice.misrounded,
                               slice.excused,
                               has_nan ? slice.first_nan_ordinal : 0,
                               slice.first_nan};
  }
  result.misrounded = whole.misrounded;
  // Residues mean something only beside the answers that they are counted from.
  const Digest subject =
      digest_of(fmt::format("{} {} {} {}", result.op, result.formats.name() + result.mode.suffix(),
                            inputs.digest().hex(), tally.inputs));
  result.digest = digest_of(std::array{subject, whole.residues}).hex();
  result.probe_digest = tally.probe_digest.hex();
  result.digest_with_nan_bits = digest_of(std::array{subject, whole.residues, whole.nan_bits}).hex();
}

}  // namespace

void conclude(const Tally& tally, const InputSet& inputs, Result& result, Report& report) {
  result.inputs = tally.inputs;
  result.exhaustive = inputs.exhaustive() && tally.inputs == inputs.size();
  result.unjudged = tally.unjudged;
  result.probed = tally.probed;
  result.searched = tally.searched;
  result.causes = tally.causes;
  result.tensor = tally.tensor;
  result.histogram = tally.histogram;

  Detail detail{tally.focus, {}, {}, {}, {}, tally.checksums, tally.residues, tally.nan_bits};
  for (const auto& [tolerance, example] : tally.beyond_tolerance)
    detail.beyond_tolerance[tolerance] = witness_of(example, inputs, detail);
  conclude_findings(tally, inputs, result, detail);
  conclude_peaks(tally, inputs, result, detail);
  conclude_slices(tally, inputs, result, detail);
  result.detail = detail_key(detail);
  if (!report.details.contains(result.detail)) report.details[result.detail] = write_detail(detail);
}

}  // namespace lastbit
