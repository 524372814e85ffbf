#include <fmt/ranges.h>

#include "oracles/formats/text.h"
#include "reports/render/document.h"
#include "reports/render/words.h"
#include "reports/report/ranges.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

using Reports = std::span<const Report>;

std::vector<std::string> labels_of(const std::vector<Evidence>& results, Reports reports) {
  std::vector<std::string> labels;
  for (const Evidence& result : results) labels.push_back(label_of(result, reports));
  return labels;
}

std::string describe_groups(const Comparison& comparison, Reports reports) {
  if (comparison.groups.empty())
    return fmt::format("{}", fmt::join(labels_of(comparison.members, reports), ", "));
  std::vector<std::string> groups;
  for (const auto& group : comparison.groups)
    groups.push_back(fmt::format("{}", fmt::join(labels_of(group, reports), " = ")));
  return fmt::format("{}", fmt::join(groups, " ≠ "));
}

// Where every differing input is known, the ranges end at them.
std::vector<CountedRange> ranges_of(const Difference& difference) {
  std::vector<CountedRange> parts;
  if (difference.all_listed) {
    for (const DifferingInput& example : difference.examples)
      parts.push_back({example.input.x(), example.input.x(), 1});
  } else {
    for (const BitRange& slice : difference.slices) parts.push_back({slice.first, slice.last, 0});
  }
  return join_ranges(*difference.sides[0]->formats.in, parts);
}

// Spread over the whole list.
std::vector<const DifferingInput*> some_examples(const Difference& difference, size_t most) {
  std::vector<const DifferingInput*> chosen;
  const size_t count = std::min(most, difference.examples.size());
  for (size_t i = 0; i < count; ++i)
    chosen.push_back(&difference.examples[i * difference.examples.size() / count]);
  return chosen;
}

std::string origin_of(const Difference& difference) {
  const auto& [a, b] = difference.sides;
  return fmt::format("{} on {}", a->build == b->build ? "the same binary" : "another build",
                     a.report->host == b.report->host ? "a CPU of the same name" : "another CPU");
}

std::string describe_count(const Difference& difference) {
  if (difference.count == 0) return "only in the probes";
  return fmt::format("{}{} of {} ({}){}", difference.exact ? "" : "about ", with_commas(difference.count),
                     counted(difference.sides[0]->inputs, "input"),
                     difference.exact ? "exact" : "an estimate",
                     difference.in_probes ? ", and in the probes" : "");
}

void add_details(const Difference& difference, Reports reports, size_t most_examples,
                 std::vector<std::string>& details) {
  const auto [in, out] = difference.sides[0]->formats;
  const std::array labels{label_of(difference.sides[0], reports), label_of(difference.sides[1], reports)};
  details.push_back(fmt::format("{} against {}, {}: {}", labels[0], labels[1], origin_of(difference),
                                describe_count(difference)));
  std::vector<std::string> ranges;
  for (const CountedRange& range : ranges_of(difference))
    ranges.push_back(describe_range(*in, range.first, range.last));
  if (!ranges.empty()) details.push_back(fmt::format("  within {}", fmt::join(ranges, "; ")));
  details.push_back(fmt::format("  max ulp {} against {}, misrounded {} against {}",
                                describe(difference.sides[0]->worst), describe(difference.sides[1]->worst),
                                with_commas(difference.sides[0]->misrounded),
                                with_commas(difference.sides[1]->misrounded)));
  if (difference.examples.empty()) return;
  details.push_back(fmt::format(
      "  of {} {}: {}nearer the truth {} at {}, {} at {}", difference.all_listed ? "all" : "the located",
      with_commas(difference.examples.size()),
      difference.farthest > 0 ? fmt::format("up to {} apart; ", counted(difference.farthest, "step")) : "",
      labels[0], with_commas(difference.nearer[0]), labels[1], with_commas(difference.nearer[1])));
  const auto value = [format = out](std::optional<Bits> bits) {
    return bits ? with_bits(*format, *bits) : "far off";
  };
  for (const DifferingInput* example : some_examples(difference, most_examples)) {
    details.push_back(fmt::format("  input {}{}: {} against {}, want {}",
                                  with_bits(*in, example->input, difference.sides[0]->arity()),
                                  describe(example->layout), value(example->got[0]), value(example->got[1]),
                                  example->judged ? to_decimal(*out, example->want) : "anything"));
  }
}

std::string verdict_of(const Comparison& comparison) {
  return comparison.same() ? "same" : comparison.obstacle.empty() ? "different" : "not comparable";
}

Check check_of_comparison(const Judged& judged, Reports reports, size_t most_examples) {
  const Comparison& comparison = judged.comparison;
  Check check{
      .name = comparison.name, .where = describe_groups(comparison, reports), .results = comparison.members};
  check.outcome = judged.fails        ? Check::Outcome::fails
                  : comparison.same() ? Check::Outcome::passes
                                      : Check::Outcome::note;
  if (comparison.same()) {
    check.summary = fmt::format("bit-identical{}{}", comparison.nan_bits_differ ? " but for NaN bits" : "",
                                comparison.members[0]->exhaustive ? "" : ", sampled");
  } else {
    check.summary = comparison.obstacle.empty() ? "different" : "not comparable: " + comparison.obstacle;
    if (!judged.reason.empty()) check.summary += "; " + judged.reason;
  }
  for (const Difference& difference : comparison.differences) {
    if (judged.fails || most_examples == SIZE_MAX)
      add_details(difference, reports, most_examples, check.details);
  }
  check.cells = {comparison.name, check.where, verdict_of(comparison), judged.fails};
  if (!comparison.differences.empty()) {
    const Difference& largest = *std::ranges::max_element(comparison.differences, {}, &Difference::count);
    check.cells.insert(
        check.cells.end(),
        {largest.count, largest.exact, largest.farthest,
         largest.examples.empty()
             ? ""
             : to_hex(*largest.sides[0]->formats.in, largest.examples[0].input, largest.sides[0]->arity())});
  }
  return check;
}

// Each node is measured on the same inputs everywhere, so one that differs does so by itself.
std::string blame_nodes(const Comparison& graph, const std::vector<Judged>& comparisons) {
  if (graph.differences.empty() || !graph.members[0]->of_tensors()) return "";
  std::vector<std::string> names;
  for (const auto& [node, fails, reason] : comparisons) {
    if (node.name.starts_with(graph.name + "/node=") && !node.differences.empty() &&
        std::ranges::equal(node.members, graph.members,
                           [](Evidence a, Evidence b) { return a->target == b->target; }))
      names.push_back(node.name.substr(node.name.rfind('=') + 1));
  }
  return names.empty() ? ""
                       : fmt::format("; it starts at the node{} {}", names.size() > 1 ? "s" : "",
                                     fmt::join(names, ", "));
}

Json json_of(const Difference& difference, Reports reports, size_t most_examples) {
  const auto [in, out] = difference.sides[0]->formats;
  const Json sides = labels_of({difference.sides.begin(), difference.sides.end()}, reports);
  Json ranges = Json::array();
  for (const CountedRange& range : ranges_of(difference))
    ranges.push_back({{"first", to_hex(*in, range.first)}, {"last", to_hex(*in, range.last)}});
  Json examples = Json::array();
  for (const DifferingInput* example : some_examples(difference, most_examples)) {
    Json got = Json::array();
    for (const std::optional<Bits>& bits : example->got)
      got.push_back(bits ? Json(to_hex(*out, *bits)) : Json());
    examples.push_back({{"input", write_input(example->input, *difference.sides[0].result)},
                        {"got", got},
                        {"want", example->judged ? Json(to_hex(*out, example->want)) : Json()},
                        {"length", example->layout.length},
                        {"sides", sides}});
  }
  return {{"sides", sides},
          {"same_binary", difference.sides[0]->build == difference.sides[1]->build},
          {"same_cpu", difference.sides[0].report->host == difference.sides[1].report->host},
          {"count", difference.count},
          {"count_is_exact", difference.exact},
          {"in_probes", difference.in_probes},
          {"ranges", ranges},
          {"located", difference.examples.size()},
          {"steps_apart", difference.farthest},
          {"nearer", difference.nearer},
          {"examples", examples}};
}

}  // namespace

Document diff_document(Reports reports, const std::vector<Judged>& comparisons, size_t most_examples) {
  Document document = begin_document("lastbit diff", reports);
  document.columns = {"case",           "results",     "verdict",      "fails", "differing_inputs",
                      "count_is_exact", "steps_apart", "example_input"};
  std::map<std::string, size_t> counts;
  std::set<std::string_view> with_other_nans;
  for (const Judged& judged : comparisons) {
    document.checks.push_back(check_of_comparison(judged, reports, most_examples));
    document.checks.back().summary += blame_nodes(judged.comparison, comparisons);
    ++counts[verdict_of(judged.comparison)];
    if (judged.comparison.nan_bits_differ) with_other_nans.insert(judged.comparison.name);
  }
  if (!with_other_nans.empty()) {
    document.notes.push_back(
        fmt::format("NaN signs or payloads differ in {}, as they may by design; --nan-bits counts them",
                    counted(with_other_nans.size(), "case")));
  }
  const size_t expected = document.count(Check::Outcome::note);
  document.headline = fmt::format(
      "{}: {} bit-identical, {} different, {} not comparable{}", counted(comparisons.size(), "comparison"),
      with_commas(counts["same"]), with_commas(counts["different"]), with_commas(counts["not comparable"]),
      expected > 0 ? fmt::format("; the budgets expect {} of those", with_commas(expected)) : "");
  return document;
}

Json diff_json(Reports reports, const std::vector<Judged>& comparisons, size_t most_examples) {
  Json results = Json::array();
  for (const auto& [comparison, fails, reason] : comparisons) {
    Json result{{"case", comparison.name},
                {"same", comparison.same()},
                {"comparable", comparison.obstacle.empty()},
                {"fails", fails},
                {"reason", comparison.obstacle.empty() ? reason : comparison.obstacle},
                {"results", labels_of(comparison.members, reports)},
                {"groups", Json::array()},
                {"nan_bits_differ", comparison.nan_bits_differ},
                {"differences", Json::array()},
                {"examples", Json::array()}};
    for (const auto& group : comparison.groups) result["groups"].push_back(labels_of(group, reports));
    for (const Difference& difference : comparison.differences) {
      Json entry = json_of(difference, reports, most_examples);
      for (Json& example : entry["examples"]) result["examples"].push_back(std::move(example));
      entry.erase("examples");
      result["differences"].push_back(std::move(entry));
    }
    results.push_back(std::move(result));
  }
  const bool same =
      std::ranges::all_of(comparisons, [](const Judged& judged) { return judged.comparison.same(); });
  return {{"schema", "lastbit-diff/1"},
          {"same", same},
          {"pass", std::ranges::none_of(comparisons, &Judged::fails)},
          {"results", std::move(results)}};
}

}  // namespace lastbit
