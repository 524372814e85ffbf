#include <fmt/ranges.h>

#include <algorithm>

#include "reports/render/tensor_words.h"
#include "reports/render/text.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using Groups = std::vector<const Agreement*>;

constexpr size_t rows_for_findings = 24;
constexpr size_t rows_for_errors = 3;

bool is_plain_variant(const Agreement& group) { return !group.result->name.contains('+'); }

size_t count_cases(const Groups& groups) {
  std::set<std::string_view> names;
  for (const Agreement* group : groups) names.insert(group->result->name);
  return names.size();
}

template <class Test>
Groups where(const std::vector<Agreement>& groups, Test test) {
  Groups chosen;
  for (const Agreement& group : groups) {
    if (test(group)) chosen.push_back(&group);
  }
  return chosen;
}

// The first of each case if there is room. If not, the first of each op, since a fault tends to repeat in its
// other formats and variants.
Groups first_of_each_op(const Groups& groups, size_t most) {
  Groups chosen;
  const bool room_for_all = count_cases(groups) <= most;
  std::set<std::string> seen;
  for (const Agreement* group : groups) {
    const Result& result = *group->result;
    if (chosen.size() < most && seen.insert(room_for_all ? result.name : result.op).second)
      chosen.push_back(group);
  }
  return chosen;
}

// Larger is worse. An example is graver the further it lies from the answer, or from the body's result.
auto gravity(const Agreement& group, Finding kind) {
  const FindingReport& finding = *group.result->finding(kind);
  const Format& out = *group.result->formats.out;
  const Bits got = out.magnitude(finding.example.got);
  const Bits other = out.magnitude(info(kind).compares ? finding.other : finding.example.want);
  const double apart =
      static_cast<double>(std::max(other, got) - std::min(other, got)) / static_cast<double>(out.infinity());
  return std::tuple(is_plain_variant(group), out.width == 32, apart);
}

// Those of the case's targets that have the finding with the same example.
std::string targets_sharing(const Agreement& shown, const Groups& affected, Finding kind) {
  std::vector<std::string_view> targets;
  for (const Agreement* group : affected) {
    if (group->result->name == shown.result->name &&
        group->result->finding(kind)->example == shown.result->finding(kind)->example)
      targets.push_back(group->targets);
  }
  return fmt::format("{}", fmt::join(targets, " "));
}

std::string render_findings(const std::vector<Agreement>& groups) {
  std::vector<std::pair<FindingInfo, Groups>> kinds;
  for (const FindingInfo& kind : finding_table) {
    Groups affected =
        where(groups, [&](const Agreement& group) { return group.result->finding(kind.kind) != nullptr; });
    std::ranges::stable_sort(affected, std::greater(),
                             [&](const Agreement* group) { return gravity(*group, kind.kind); });
    if (!affected.empty()) kinds.emplace_back(kind, std::move(affected));
  }
  if (kinds.empty()) return "No findings.\n";
  std::stable_partition(kinds.begin(), kinds.end(), [](const auto& entry) {
    return entry.second[0]->result->finding(entry.first.kind)->fatal();
  });

  std::string text;
  for (const auto& [kind, affected] : kinds) {
    const Groups shown = first_of_each_op(
        affected, kind.fails ? std::max<size_t>(rows_for_findings / kinds.size(), 3) - 1 : 1);
    text += fmt::format("{}{} in {}: {}\n", kind.name, kind.fails ? "" : " (a note)",
                        counted(count_cases(affected), "case"), kind.meaning);
    Rows rows;
    for (const Agreement* group : shown)
      rows.push_back({group->result->name, targets_sharing(*group, affected, kind.kind),
                      describe(*group->result, *group->result->finding(kind.kind))});
    text += columns(rows, "  ");
  }
  return text;
}

std::string render_causes(const std::vector<Agreement>& groups) {
  std::string text;
  for (const CauseInfo& cause : cause_table) {
    const Groups explained = where(groups, [&](const Agreement& group) {
      return !group.result->causes.empty() && info(group.result->causes[0].kind).name == cause.name;
    });
    if (explained.empty()) continue;
    const Result& first = *explained[0]->result;
    text += printable(fmt::format("{} (a cause) in {}: {} {}", cause.name,
                                  counted(count_cases(explained), "case"), first.name,
                                  fmt::format(fmt::runtime(cause.words), first.causes[0].bits))) +
            '\n';
  }
  return text;
}

std::string render_errors(const std::vector<Agreement>& groups) {
  Groups inexact = where(groups, [](const Agreement& group) {
    return group.result->worst_normal && group.result->misrounded > 0 && !group.result->tensor;
  });
  if (inexact.empty()) return "";
  std::ranges::stable_sort(inexact, std::greater(), [](const Agreement* group) {
    return std::pair(group->result->worst_normal->error, is_plain_variant(*group));
  });
  Rows rows;
  for (const Agreement* group : first_of_each_op(inexact, rows_for_errors)) {
    const Result& result = *group->result;
    const std::string findings = result.findings.empty() ? "" : fmt::format("  ({})", finding_names(result));
    rows.push_back({result.name, group->targets, describe(result.worst_normal),
                    describe(result, result.worst_normal->example) + findings});
  }
  return "\nLargest errors in ulp, subnormals aside\n" + columns(rows, "  ");
}

std::string render_roundoffs(const std::vector<Agreement>& groups) {
  const Groups measured = where(
      groups, [](const Agreement& group) { return group.result->tensor && group.result->tensor->roundoffs; });
  if (measured.empty()) return "";
  const Agreement& worst = *std::ranges::max(
      measured, {}, [](const Agreement* group) { return group->result->tensor->roundoffs->error; });
  return columns(
      {{"Largest in roundoffs:", worst.result->name, worst.targets, tensor_facts(*worst.result)[0][1]}});
}

std::string render_totals(const std::vector<Agreement>& groups) {
  const Groups measured =
      where(groups, [](const Agreement& group) { return group.result->status != Status::skipped; });
  const auto cases_where = [&](auto test) {
    return count_cases(where(groups, [&](const Agreement& group) {
      return group.result->status != Status::skipped && test(*group.result);
    }));
  };
  std::map<std::string_view, std::set<std::string_view>> digests;
  for (const Agreement* group : measured) digests[group->result->name].insert(group->result->digest);
  const size_t cases = count_cases(measured);
  const size_t sampled = cases_where([](const Result& result) { return !result.exhaustive; });
  const size_t flawed = cases_where([](const Result& result) {
    return result.status == Status::incomplete || result.misrounded > 0 || result.max_steps > 0 ||
           !result.findings.empty();
  });
  std::string text = fmt::format(
      "\n{}, {} exhaustive and {} not: {} correctly rounded throughout, {} with other bits on another "
      "target.\n",
      counted(cases, "case"), cases - sampled, sampled, cases - flawed,
      std::ranges::count_if(digests, [](const auto& entry) { return entry.second.size() > 1; }));

  std::map<std::pair<std::string, std::string>, size_t> skipped;
  for (const auto& [result, targets] : groups) {
    if (result->status == Status::skipped) ++skipped[{targets, result->reason}];
  }
  for (const auto& [key, count] : skipped)
    text +=
        printable(fmt::format("Skipped {} on {}: {}.", counted(count, "case"), key.first, key.second)) + '\n';
  return text + "`lastbit show REPORT --table` lists every case, and `--filter CASE` shows one in full.\n";
}

}  // namespace

std::string render_summary(const std::vector<Agreement>& groups) {
  return render_findings(groups) + render_causes(groups) + render_errors(groups) + render_roundoffs(groups) +
         render_totals(groups);
}

}  // namespace lastbit
