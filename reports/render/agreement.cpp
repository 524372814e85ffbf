#include "reports/render/agreement.h"

#include <fmt/ranges.h>

#include "reports/render/words.h"

namespace lastbit {
namespace {

// The digest covers the sweep; the rest is what probes and deaths can add.
std::string outcome_of(const Result& result) {
  std::string outcome = fmt::format("{} {} {} {}", result.reason, result.digest + result.probe_digest,
                                    describe(result.worst), describe(result.worst_normal));
  for (const FindingReport& finding : result.findings) {
    outcome += fmt::format(" {} {} {} {}", info(finding.kind).name, finding.count,
                           fmt::join(finding.example.input.arguments, ","), finding.example.got);
  }
  return outcome;
}

}  // namespace

std::vector<Agreement> agreements(const Report& report, const CaseFilter& filter) {
  std::vector<Agreement> groups;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const Result& result : report.results) {
    if (!filter.selects(result.name, result.target)) continue;
    const auto [place, first] = places.try_emplace({result.name, outcome_of(result)}, groups.size());
    if (first) {
      groups.push_back({&result, result.target});
    } else {
      groups[place->second].targets += " " + result.target;
    }
  }
  return groups;
}

}  // namespace lastbit
