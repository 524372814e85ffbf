#include "reports/gate/baseline.h"

#include <fmt/ranges.h>

#include "reports/render/tensor_words.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

// For each binade, its largest error up to each stratum: a flushed subnormal must not hide the rest.
using Maxima = std::vector<std::array<const Detail::CellPeak*, stratum_names.size()>>;

Maxima maxima_of(const Detail& detail, const Format& in) {
  const std::vector<BitRange> cells = detail.focus.cells(in);
  Maxima maxima(in.binade_count());
  for (const Detail::CellPeak& peak : detail.peaks) {
    auto& binade = maxima[in.binade(cells.at(peak.cell).first)];
    for (auto level = static_cast<size_t>(peak.stratum); level < binade.size(); ++level) {
      if (binade[level] == nullptr || peak.error > binade[level]->error) binade[level] = &peak;
    }
  }
  return maxima;
}

// Figures are decimals, so a sum of two may miss the next by a rounding error.
bool higher(Ulps now, Ulps before, double slack_ulp) {
  return now > before && now.value() > (before.value() + slack_ulp) * (1 + 1e-12);
}

std::optional<Failure> higher_binade(Evidence now, Evidence before, double slack_ulp) {
  const Format& in = *now->formats.in;
  const std::shared_ptr<const Detail> new_detail = now.detail();
  const std::shared_ptr<const Detail> old_detail = before.detail();
  const Maxima new_maxima = maxima_of(*new_detail, in);
  const Maxima old_maxima = maxima_of(*old_detail, in);
  // Results that are no longer flushed join the subnormal ones, and may well raise their maximum.
  const bool fewer_flushed = now->count_of(Finding::flush) < before->count_of(Finding::flush);

  std::set<uint32_t> binades;
  const Detail::CellPeak* worst = nullptr;
  const Detail::CellPeak* its_baseline = nullptr;
  for (uint32_t binade = 0; binade < in.binade_count(); ++binade) {
    for (size_t level = 0; level < stratum_names.size(); ++level) {
      const Detail::CellPeak* peak = new_maxima[binade][level];
      const Detail::CellPeak* old = old_maxima[binade][level];
      if (peak == nullptr || old == nullptr || !higher(peak->error, old->error, slack_ulp)) continue;
      if (fewer_flushed && static_cast<Stratum>(level) == Stratum::subnormal) continue;
      binades.insert(binade);
      if (worst != nullptr &&
          peak->error.value() - old->error.value() <= worst->error.value() - its_baseline->error.value())
        continue;
      worst = peak;
      its_baseline = old;
    }
  }
  if (worst == nullptr) return std::nullopt;
  return Failure{
      fmt::format("higher than the baseline in {}, most of all {} → {} ulp",
                  counted(binades.size(), "binade"), describe(its_baseline->error), describe(worst->error)),
      now.example(worst->witness)};
}

}  // namespace

std::vector<Failure> regressions(Evidence now, Evidence before, double slack_ulp) {
  if (before->status != Status::complete) return {{"its baseline is incomplete"}};
  if (now->input_set.digest != before->input_set.digest) {
    return {{fmt::format("its baseline was measured on other inputs; `lastbit run --like {}` repeats them",
                         shell_word(before.report->path))}};
  }
  std::vector<Failure> failures;
  if (now->detail == before->detail && !now->tensor) return failures;
  for (const FindingReport& finding : now->findings) {
    const uint64_t old = before->count_of(finding.kind);
    if (!info(finding.kind).fails || finding.count <= old) continue;
    failures.push_back({fmt::format("{} at {}, and at {} in the baseline", info(finding.kind).name,
                                    counted(finding.count, "input"), with_commas(old)),
                        finding.example});
  }
  // Another order of summation moves the error in ulp without limit.
  if (now->tensor && before->tensor) {
    const auto& [worst, old] = std::tie(now->tensor->roundoffs, before->tensor->roundoffs);
    if (worst && old && higher(worst->error, old->error, slack_ulp))
      failures.push_back({fmt::format("max roundoffs is higher than the baseline: {} → {}",
                                      describe(old->error), describe(worst->error)),
                          Example{worst->input, worst->got, worst->want}});
  } else if (now->worst && before->worst && higher(now->worst->error, before->worst->error, slack_ulp)) {
    failures.push_back({fmt::format("max ulp is higher than the baseline: {} → {}", describe(before->worst),
                                    describe(now->worst)),
                        now->worst->example});
  } else if (std::optional<Failure> failure = higher_binade(now, before, slack_ulp)) {
    failures.push_back(std::move(*failure));
  }
  return failures;
}

std::string describe_change(const Result& now, const Result& before) {
  std::vector<std::string> changes;
  if (now.tensor) {
    if (describe_roundoffs(now) != describe_roundoffs(before))
      changes.push_back(
          fmt::format("{} → {} roundoffs", describe_roundoffs(before), describe_roundoffs(now)));
  } else if (describe(now.worst) != describe(before.worst)) {
    changes.push_back(fmt::format("{} → {}", describe(before.worst), describe(now.worst)));
  } else if (describe(now.worst_normal) != describe(before.worst_normal)) {
    changes.push_back(
        fmt::format("normal {} → {}", describe(before.worst_normal), describe(now.worst_normal)));
  }
  for (const FindingInfo& finding : finding_table) {
    const uint64_t old = before.count_of(finding.kind);
    const uint64_t count = now.count_of(finding.kind);
    if (count != old)
      changes.insert(changes.begin(),
                     fmt::format("{} {} → {}", finding.name, with_commas(old), with_commas(count)));
  }
  return fmt::format("{}", fmt::join(changes, "; "));
}

}  // namespace lastbit
