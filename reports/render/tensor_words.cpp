#include "reports/render/tensor_words.h"

#include <fmt/ranges.h>

#include "oracles/tensors/graph.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

std::string describe_behaviour(const Behaviour& behaviour) {
  std::vector<std::string> parts;
  const auto add = [&](const char* what, const std::optional<Behaviour::Precision>& precision) {
    if (precision)
      parts.push_back(
          fmt::format("{} of {}{} bits", what, precision->at_least ? "at least " : "", precision->bits));
  };
  add("accumulator", behaviour.accumulator);
  add("operands", behaviour.operands);
  if (behaviour.fused) parts.emplace_back(*behaviour.fused ? "fused" : "unfused");
  if (behaviour.stops_at) parts.push_back(fmt::format("a sum of ones stops at {}", *behaviour.stops_at));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string describe_roundoffs(const Result& result) {
  return result.tensor && result.tensor->roundoffs ? describe(result.tensor->roundoffs->error) : "-";
}

std::vector<std::vector<std::string>> tensor_facts(const Result& result) {
  if (!result.tensor) return {};
  const auto& [worst, max_absolute, share, overflows, behaviour] = *result.tensor;
  std::vector<std::vector<std::string>> rows;
  if (worst) {
    const std::string bound = worst->textbook_bound ? fmt::format("; the textbook bound for {} is {}",
                                                                  counted(worst->terms, "term"),
                                                                  with_commas(*worst->textbook_bound))
                                                    : "";
    rows.push_back(
        {"roundoffs", fmt::format("{}  {}{}", describe(worst->error),
                                  describe(result, Example{worst->input, worst->got, worst->want}), bound)});
  }
  if (result.op.starts_with(Graph::prefix)) rows.push_back({"absolute", fmt::format("{}", max_absolute)});
  if (share) rows.push_back({"share", fmt::format("{} of the graph's absolute error", *share)});
  if (overflows > 0) rows.push_back({"overflows", fmt::format("at {}", counted(overflows, "output"))});
  if (const std::string text = describe_behaviour(behaviour); !text.empty())
    rows.push_back({"behaviour", text});
  return rows;
}

std::vector<const Result*> nodes_of(const Report& report, const Result& result) {
  if (!result.op.starts_with(Graph::prefix) || is_node(result.name)) return {};
  std::vector<const Result*> nodes;
  for (const Node& node : Graph::parse(result.op).nodes) {
    const auto found = std::ranges::find_if(
        report.results, [&, name = result.name + "/node=" + node.name](const Result& other) {
          return other.name == name && other.target == result.target && other.status != Status::skipped;
        });
    if (found != report.results.end()) nodes.push_back(&*found);
  }
  return nodes;
}

std::vector<std::vector<std::string>> node_table(const std::vector<const Result*>& nodes) {
  std::vector<std::vector<std::string>> rows{{"node", "op", "format", "own ulp", "roundoffs", "share", ""}};
  for (const Result* result : nodes) {
    const Node node = Graph::parse(result->op).measured();
    const TensorFigures figures = result->tensor.value_or(TensorFigures{});
    const std::string findings = finding_names(*result);
    rows.push_back({node.name, node.op, std::string(node.format->name), describe(result->worst),
                    describe_roundoffs(*result), figures.share ? fmt::format("{}", *figures.share) : "-",
                    figures.overflows == 0 ? findings
                                           : fmt::format("overflows at {}  {}",
                                                         counted(figures.overflows, "output"), findings)});
  }
  return rows;
}

}  // namespace lastbit
