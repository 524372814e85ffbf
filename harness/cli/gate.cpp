#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "reports/gate/accept.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

struct GateCommand {
  std::vector<std::string> files;
  BudgetOptions budgets;
  std::vector<std::string> baselines;
  double slack_ulp = 0;
  std::vector<std::string> required_targets;
  bool accept = false;
  std::string why;
  bool all = false;
  OutputOptions output;
};

// Into the last budget file, which need not exist yet.
void accept(const GateCommand& options, std::span<const Report> reports) {
  if (options.why.find_first_not_of(" \t\n") == std::string::npos)
    throw Error("--why needs a reason, which goes into the budget file");
  BudgetOptions existing = options.budgets;
  const std::string path = existing.files.back();
  const bool is_new = !std::filesystem::exists(path);
  if (is_new) existing.files.pop_back();
  const std::vector<Json> rules = rules_to_accept(reports, existing.load().value_or(Budgets()), options.why);
  if (!rules.empty() || is_new)
    write_file(path, append_rules(is_new ? "{\"budgets\": [\n]}\n" : read_file(path), rules));
  fmt::print(stderr, "Added {} to {}.\n", counted(rules.size(), "rule"), printable(path));
}

int gate_reports(const GateCommand& options) {
  if (options.budgets.files.empty() && options.budgets.limits.empty() && options.baselines.empty())
    throw Error("gate needs --budgets, --max-ulp or --baseline");
  if (!(options.slack_ulp >= 0)) throw Error("--slack-ulp takes a number from 0 up");
  options.output.check({options.files, options.budgets.files, options.baselines});
  const std::vector<Report> reports = read_reports(options.files);
  GateOptions rules{std::nullopt, read_reports(options.baselines), options.slack_ulp,
                    options.required_targets};
  if (options.accept) accept(options, reports);
  rules.budgets = options.budgets.load();

  const Verdict verdict = gate(reports, rules);
  if (options.output.form == "json") {
    options.output.write(to_text(gate_json(verdict)) + '\n');
  } else {
    options.output.write(gate_document(reports, verdict), reports, rules.budgets, options.all);
  }
  return verdict.passes() ? exit_ok : exit_faulty;
}

}  // namespace

void add_gate_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<GateCommand>();
  CLI::App& command = *app.add_subcommand("gate", "Hold reports to budgets, or to a baseline");
  command.add_option("reports", options->files, "JSON reports")->required();
  options->budgets.add_to(command, true);
  auto* baseline = add_repeatable(command, "--baseline", options->baselines,
                                  "An earlier report; among several, that of the same machine is used")
                       ->type_name("REPORT");
  command.add_option("--slack-ulp", options->slack_ulp, "By how much a maximum may exceed the baseline's")
      ->needs(baseline);
  add_repeatable(command, "--require-target", options->required_targets,
                 "Fail unless this target was measured")
      ->type_name("GLOB");
  auto* why = command.add_option("--why", options->why, "The reason for --accept");
  auto* accept = command.add_flag("--accept", options->accept,
                                  "Add the rules that make these reports pass to the last budget file");
  accept->needs(why)->needs("--budgets");
  why->needs(accept);
  command.add_flag("--all", options->all, "List the results that pass, too");
  options->output.add_to(command);
  command.callback([options, &status] { status = gate_reports(*options); });
}

}  // namespace lastbit
