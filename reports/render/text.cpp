#include "reports/render/text.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "oracles/formats/text.h"
#include "reports/render/tensor_words.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr long screen_lines = 40;

std::string describe_histogram(const Histogram& histogram) {
  std::vector<std::string> bins;
  for (size_t i = 0; i < histogram.size(); ++i) {
    if (histogram[i] == 0) continue;
    const std::string from = i > 0 ? std::to_string(histogram_edges[i - 1]) : "";
    const std::string to = i < histogram_edges.size() ? std::to_string(histogram_edges[i] - 1) : "";
    bins.push_back(fmt::format("[{}] {}", from == to ? from : fmt::format("{}..{}", from, to),
                               with_commas(histogram[i])));
  }
  return fmt::format("{}", fmt::join(bins, "  "));
}

void add_finding(const Result& result, const FindingReport& finding, Rows& rows) {
  std::vector<std::string> ranges;
  for (const CountedRange& range : finding.ranges)
    ranges.push_back(describe_range(*result.formats.in, range.first, range.last));
  if (ranges.size() > 2) ranges = {ranges[0], ranges[1], fmt::format("{} more", ranges.size() - 2)};
  const std::string among =
      differs_from_sweep(finding.kind) ? fmt::format(" of {} probed", with_commas(result.probed)) : "";
  rows.push_back({std::string(info(finding.kind).name),
                  fmt::format("{}  [{}]", describe(result, finding),
                              to_hex(*result.formats.in, finding.example.input, result.arity()))});
  rows.push_back(
      {"", fmt::format("{}{}: {}", counted(finding.count, "input"), among, fmt::join(ranges, "; "))});
}

std::string render_full(const Agreement& group, const std::vector<const Result*>& nodes) {
  const Result& result = *group.result;
  const auto heading = [&](const std::string& rest) { return columns({{result.name, group.targets, rest}}); };
  if (result.status == Status::skipped) return heading("skipped: " + result.reason);

  Rows rows;
  for (const FindingReport& finding : result.findings) add_finding(result, finding, rows);
  const auto add_worst = [&](const char* label, const Worst& worst) {
    const Example& example = worst.example;
    const std::string probe = describe(example.layout);
    rows.push_back({label, fmt::format("{}  {}{}  [{}]", describe(worst.error), describe(result, example),
                                       probe, to_hex(*result.formats.in, example.input, result.arity()))});
  };
  rows.append_range(tensor_facts(result));
  if (result.worst) add_worst("max ulp", *result.worst);
  if (result.worst_normal && result.worst && !result.tensor &&
      result.worst_normal->error != result.worst->error)
    add_worst("  normal", *result.worst_normal);
  rows.push_back({"misrounded", with_commas(result.misrounded)});
  for (const Explanation& cause : result.causes) rows.push_back({"cause", describe(cause)});
  if (result.max_steps > 0 && !result.tensor)
    rows.push_back({"steps off", describe_histogram(result.histogram)});
  return heading(describe_coverage(result)) + columns(rows, "  ") +
         (nodes.empty() ? "" : columns(node_table(nodes), "    "));
}

std::string render_table(const std::vector<Agreement>& groups) {
  Rows rows{
      {"case", "targets", "inputs", "max ulp", "normal", "roundoffs", "misrounded", "findings and causes"}};
  for (const auto& [result, targets] : groups) {
    if (result->status == Status::skipped) {
      rows.push_back({result->name, targets, "skipped: " + result->reason});
      continue;
    }
    const char* extent = result->status == Status::incomplete ? "incomplete"
                         : result->exhaustive                 ? "all"
                                                              : "sampled";
    rows.push_back({result->name, targets, extent, describe(result->worst), describe(result->worst_normal),
                    describe_roundoffs(*result), with_commas(result->misrounded), finding_names(*result)});
  }
  return columns(rows);
}

int badness(const Agreement& group) {
  int worst = 0;
  for (const FindingReport& finding : group.result->findings)
    worst = std::max(worst, finding.fatal() ? 3 : info(finding.kind).fails ? 2 : 1);
  return worst;
}

}  // namespace

std::string render_text(const Report& report, const CaseFilter& filter, View view) {
  std::vector<Agreement> groups = agreements(report, filter);
  const std::string heading =
      describe(report.host) + (report.shards ? "; " : "") + describe_missing_shards(report) + "\n\n";
  if (view == View::table) return heading + render_table(groups);

  // A node stands in its graph's table.
  std::erase_if(groups, [&](const Agreement& group) {
    return is_node(group.result->name) &&
           filter.selects(without_node(group.result->name), group.result->target);
  });
  std::ranges::stable_sort(groups, std::greater(), badness);
  std::string full;
  for (const Agreement& group : groups) {
    if (!full.empty()) full += '\n';
    full += render_full(group, nodes_of(report, *group.result));
    if (view == View::automatic && std::ranges::count(full, '\n') > screen_lines)
      return heading + render_summary(groups);
  }
  return heading + full;
}

}  // namespace lastbit
