// lastbit lower: lowers a graph's nodes until no further one can be, within a budget.
#include <fmt/ranges.h>

#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/graphs/graph_entries.h"
#include "harness/graphs/policy.h"
#include "harness/plan/choose_inputs.h"
#include "harness/plan/measure.h"
#include "reports/gate/gate.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

struct LowerOptions {
  KernelOptions kernels;
  BudgetOptions budgets;
  std::string format = "f16";
  std::string output;
};

class Examiner {
 public:
  Examiner(KernelOptions& kernels, Budgets budgets)
      : options_(kernels), rules_{std::move(budgets), {}, 0, {}} {
    kernels.workers = prepare_workers(kernels.request.launch, kernels.workers);
    kernels_ = kernels_of(kernels.selection, kernels.request, kernels.workers);
  }

  // Why the graph does not pass, on some kernel and target; empty if it does on all.
  std::string objection(const GraphFile& file) {
    Catalog catalog{kernels_.host, {}};
    try {
      catalog.entries = graph_entries(file, "", kernels_.entries, true);
    } catch (const Error& lack) {
      if (names_.empty()) throw;
      return lack.what();
    }
    std::vector<std::pair<std::string, std::string>> available;
    for (const Entry& entry : catalog.entries) available.emplace_back(entry.name, entry.target());
    if (names_.empty()) options_.request.filter.check(available);
    std::erase_if(catalog.entries, [&](const Entry& entry) {
      return is_node(entry.name) || !options_.request.filter.selects(entry.name, entry.target());
    });
    // Those that ran the graph as it was written must all run it lowered.
    const bool first = names_.empty();
    for (const Entry& entry : first ? catalog.entries : std::vector<Entry>()) names_.insert(entry.name);
    for (const std::string& name : names_) {
      if (!std::ranges::contains(catalog.entries, name, &Entry::name)) return name + " lacks a kernel for it";
    }
    if (catalog.entries.empty()) throw Error("the filter selects only nodes");

    choose_inputs({options_.selection}, catalog.entries);
    focus_on(*rules_.budgets, catalog);
    const Report report = measure(catalog, {.workers = options_.workers}, [](double, const Subject&) {});
    for (const Ruling& ruling : gate({&report, 1}, rules_).rulings) {
      if (!ruling.failures.empty())
        return fmt::format("{} on {}: {}", ruling.name, ruling.target, ruling.failures[0].message);
    }
    return "";
  }

 private:
  const KernelOptions& options_;
  GateOptions rules_;
  Catalog kernels_;
  std::set<std::string> names_;
};

// One node on each line.
std::string graph_text(GraphFile file) {
  std::vector<std::string> nodes;
  for (size_t i = 0; i < file.graph.nodes.size(); ++i) {
    Json& node = file.json["nodes"][i];
    if (file.graph.nodes[i].format != file.format) node["format"] = file.graph.nodes[i].format->name;
    nodes.push_back(to_text(node));
  }
  file.json["name"] = file.name;
  file.json.erase("nodes");
  const std::string head = to_text(file.json);
  return fmt::format("{}, \"nodes\": [\n  {}\n]}}\n", head.substr(0, head.size() - 1),
                     fmt::join(nodes, ",\n  "));
}

int lower(LowerOptions& options) {
  const std::string& path = options.kernels.selection.graph;
  if (!options.output.empty()) check_not_among(options.output, {{path}, options.budgets.files});
  const Format& low = find_low_format(options.format);
  const std::optional<Budgets> budgets = options.budgets.load();
  if (!budgets) throw Error("lower needs a budget: --budgets, --atol, --rtol, --max-ulp or --max-roundoffs");
  const std::vector<GraphFile> files = read_graphs(path);
  if (files.size() > 1) throw Error("{} has {} graphs, and lower takes one", path, files.size());

  GraphFile file = files[0];
  Examiner examiner(options.kernels, *budgets);
  if (const std::string objection = examiner.objection(file); !objection.empty()) {
    fmt::print("The graph fails before any node is lowered: {}\n", printable(objection));
    return exit_faulty;
  }
  // Errors can cancel, and a cast can fall away, so each success gives every refused node another try.
  std::vector<std::vector<size_t>> left = lowerable(file);
  std::map<size_t, std::string> reasons;
  for (size_t refused = 0; refused < left.size();) {
    GraphFile tried = file;
    for (const size_t node : left.front()) tried.graph.nodes[node].format = &low;
    const std::string objection = examiner.objection(tried);
    for (const size_t node : left.front())
      reasons[node] = objection.empty() ? "lowered" : "stays, or else " + objection;
    std::rotate(left.begin(), left.begin() + 1, left.end());
    refused = objection.empty() ? 0 : refused + 1;
    if (!objection.empty()) continue;
    file = tried;
    left.pop_back();
  }

  std::vector<std::vector<std::string>> rows;
  for (size_t i = 0; i < file.graph.nodes.size(); ++i) {
    const Node& node = file.graph.nodes[i];
    if (!node.op.empty())
      rows.push_back({node.name, node.op, std::string(node.format->name),
                      reasons.contains(i) ? reasons[i] : "keeps its type"});
  }
  fmt::print("{}No further node can be lowered within the budget, on these sampled inputs.\n", columns(rows));
  if (!options.output.empty()) write_file(options.output, graph_text(file));
  return exit_ok;
}

}  // namespace

void add_lower_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<LowerOptions>();
  CLI::App& command =
      *app.add_subcommand("lower", "Find nodes of a graph that can be lowered within a budget");
  KernelOptions& kernels = options->kernels;
  command.add_option("graph", kernels.selection.graph, "A JSON graph")->required();
  command.add_option("--to", options->format, "f16 or bf16")->capture_default_str();
  options->budgets.add_to(command, true);
  add_repeatable(command, "--lib", kernels.selection.libraries, "A folder made by lastbit_add_kernels()")
      ->type_name("PATH");
  add_filter_options(command, kernels.request.filter);
  command.add_option("--seed", kernels.selection.inputs.seed, "Of the inputs")
      ->check(CLI::Validator(CLI::NonNegativeNumber).description(""));
  kernels.add_launcher_options_to(command);
  command.add_option("-o,--output", options->output, "Write the lowered graph")->type_name("FILE");
  command.callback([options, &status] { status = lower(*options); });
}

}  // namespace lastbit
