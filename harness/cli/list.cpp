#include <fmt/ranges.h>

#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "oracles/support/simd.h"
#include "oracles/tensors/graph.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

std::string list_cases(KernelOptions& options) {
  std::vector<std::vector<std::string>> rows;
  const Catalog catalog = options.find();
  for (const Entry& entry : catalog.entries) {
    if (rows.empty() || rows.back()[0] != entry.name) rows.push_back({entry.name, ""});
    rows.back()[1] += entry.target() + (entry.skipped.empty() ? " " : " (skipped) ");
  }
  return columns(rows);
}

std::string list_ops() {
  std::string text;
  for (const Op& op : all_ops()) text += op.name + '\n';
  for (const TensorOp& op : all_tensor_ops()) text += std::string(op.name) + '\n';
  return text;
}

std::string list_formats() {
  std::vector<std::vector<std::string>> rows;
  for (const Format& format : all_formats()) {
    rows.push_back({std::string(format.name),
                    fmt::format("{} bits{}", format.stored_width(),
                                format.is_integer() ? "" : fmt::format(", {} significant", format.precision)),
                    fmt::format("also {}", format.aliases)});
  }
  return columns(rows);
}

}  // namespace

void add_list_command(CLI::App& app) {
  const auto options = std::make_shared<KernelOptions>();
  const auto what = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("list", "Print the cases with their targets, the ops and the formats");
  command.add_option("what", *what, "Only one of the lists")
      ->check(CLI::IsMember({"cases", "ops", "formats", "judge-targets"}));
  options->add_to(command);
  command.callback([options, what, &command] {
    // Any option is about kernels.
    if (*what == "cases" || (what->empty() && !command.parse_order().empty()))
      return fmt::print("{}", list_cases(*options));
    if (*what == "ops") return fmt::print("{}", list_ops());
    if (*what == "formats") return fmt::print("{}", list_formats());
    if (*what == "judge-targets") return fmt::print("{}\n", fmt::join(simd_targets(), "\n"));
    std::string ops = list_ops();
    std::ranges::replace(ops, '\n', ' ');
    ops.pop_back();
    fmt::print("{}\nOps: {}\n\nFormats:\n{}", list_cases(*options), ops, list_formats());
  });
}

}  // namespace lastbit
