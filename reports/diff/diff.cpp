#include "reports/diff/diff.h"

#include "reports/report/parallel.h"

namespace lastbit {
namespace {

// A report's measured results of one case, the best target last.
using Targets = std::vector<Evidence>;

bool share_a_target(const Targets& a, const Targets& b) {
  return std::ranges::any_of(a, [&](Evidence left) {
    return std::ranges::any_of(b, [&](Evidence right) { return left->target == right->target; });
  });
}

void pair_case(const std::string& name, const std::vector<Targets>& by_report,
               std::span<const Report> reports, std::vector<Comparison>& comparisons) {
  if (reports.size() == 1) {
    if (by_report[0].size() > 1) comparisons.push_back({name, by_report[0]});
    return;
  }
  std::vector<std::string> order;
  std::map<std::string, std::vector<Evidence>> by_target;
  std::vector<Evidence> best;
  std::string absent;
  bool strangers = false;
  for (size_t i = 0; i < reports.size(); ++i) {
    const Targets& targets = by_report[i];
    if (targets.empty()) {
      absent += (absent.empty() ? "" : ", ") + reports[i].path;
      continue;
    }
    best.push_back(targets.back());
    for (const Evidence& result : targets) {
      if (by_target[result->target].empty()) order.push_back(result->target);
      by_target[result->target].push_back(result);
    }
    strangers |= std::ranges::any_of(
        by_report, [&](const Targets& other) { return !other.empty() && !share_a_target(targets, other); });
  }
  for (const std::string& target : order) {
    if (by_target[target].size() > 1) comparisons.push_back({name, by_target[target]});
  }
  if (strangers) comparisons.push_back({name, best});
  if (!absent.empty() && !best.empty())
    comparisons.push_back({name, best, "it was not measured in " + absent, true});
}

// Results are stored as steps from their answers, so those without one cannot be read once they have one.
bool is_decided_now(const Evidence& result, const Evidence& other) {
  const FindingReport* undecided = result->finding(Finding::undecided);
  return undecided != nullptr &&
         (undecided->count > other->count_of(Finding::undecided) ||
          result.exact().answer(undecided->example.input).standing != Standing::undecided);
}

std::string obstacle_among(const std::vector<Evidence>& members) {
  for (const Evidence& member : members) {
    if (member->status != Status::complete || member->inputs == 0)
      return fmt::format("it is incomplete on {} in {}", member->target, member.report->path);
    if (member->input_set.digest != members[0]->input_set.digest ||
        member->input_set.size != members[0]->input_set.size || member->op != members[0]->op ||
        member->formats.name() + member->mode.suffix() !=
            members[0]->formats.name() + members[0]->mode.suffix()) {
      return fmt::format("it was measured on different inputs; `lastbit run --like {}` repeats that report's",
                         shell_word(members[0].report->path));
    }
  }
  for (const Evidence& member : members) {
    if (std::ranges::any_of(members, [&](const Evidence& other) { return is_decided_now(member, other); }))
      return fmt::format("an older lastbit left inputs undecided; `{}` measures it again",
                         member.run_command());
  }
  return "";
}

void work_out(Comparison& comparison, bool nan_bits) {
  if (comparison.obstacle.empty()) comparison.obstacle = obstacle_among(comparison.members);
  if (!comparison.obstacle.empty()) return;
  auto& groups = comparison.groups;
  for (const Evidence& member : comparison.members) {
    auto group = std::ranges::find_if(groups, [&](const auto& others) {
      return same_outputs(*others[0].result, *member.result, nan_bits);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(member);
    comparison.nan_bits_differ |= !same_outputs(*group->front().result, *member.result, true);
  }
  for (size_t a = 0; a < groups.size(); ++a) {
    for (size_t b = a + 1; b < groups.size(); ++b)
      comparison.differences.push_back(find_difference(groups[a][0], groups[b][0], nan_bits));
  }
}

}  // namespace

std::vector<Comparison> compare(std::span<const Report> reports, const CaseFilter& filter, bool nan_bits) {
  std::map<std::string, std::vector<Targets>> cases;
  for (size_t i = 0; i < reports.size(); ++i) {
    for (const Evidence& result : results_of(reports[i])) {
      if (!result.measured() || !filter.selects(result->name, result->target)) continue;
      cases.try_emplace(result->name, reports.size()).first->second[i].push_back(result);
    }
  }
  std::vector<Comparison> comparisons;
  for (const auto& [name, by_report] : cases) pair_case(name, by_report, reports, comparisons);
  in_parallel(
      comparisons, [](const Comparison& comparison) { return comparison.members[0]; },
      [&](Comparison& comparison) { work_out(comparison, nan_bits); });
  return comparisons;
}

}  // namespace lastbit
