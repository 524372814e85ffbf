#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "oracles/inputs/input_file.h"
#include "reports/gate/apart.h"

namespace lastbit {
namespace {

struct DiffOptions {
  std::vector<std::string> files;
  CaseFilter filter;
  bool nan_bits = false;
  bool all = false;
  std::string save_inputs;
  BudgetOptions budgets;
  OutputOptions output;
};

void save_inputs(const std::vector<Judged>& comparisons, const std::string& path) {
  InputLists inputs;
  for (const Judged& judged : comparisons) {
    for (const Difference& difference : judged.comparison.differences) {
      for (const DifferingInput& example : difference.examples)
        inputs[{difference.sides[0]->formats.in, difference.sides[0]->arity()}].insert(example.input);
    }
  }
  write_file(path, write_inputs(inputs));
}

int diff(const DiffOptions& options) {
  options.output.check({options.files, options.budgets.files});
  if (!options.save_inputs.empty())
    check_not_among(options.save_inputs, {options.files, options.budgets.files});
  const std::optional<Budgets> budgets = options.budgets.load();
  const std::vector<Report> reports = read_reports(options.files, options.filter);

  std::vector<Judged> comparisons;
  for (Comparison& comparison : compare(reports, options.filter, options.nan_bits)) {
    Judged& judged = comparisons.emplace_back(Judged{std::move(comparison), false});
    judged.fails = !judged.comparison.same();
    if (!judged.fails || !budgets) continue;
    judged.reason = why_unexpected(judged.comparison, *budgets, 0);
    judged.fails = !judged.reason.empty();
    if (!judged.fails) judged.reason = "as the budgets expect";
  }
  if (comparisons.empty())
    throw Error("there is nothing to compare: no case was measured {}",
                reports.size() == 1 ? "on two targets; name a second report" : "at all");

  if (!options.save_inputs.empty()) save_inputs(comparisons, options.save_inputs);
  if (options.output.form == "json") {
    options.output.write(to_text(diff_json(reports, comparisons, options.all ? SIZE_MAX : 100)) + '\n');
  } else {
    options.output.write(diff_document(reports, comparisons, options.all ? SIZE_MAX : 3), reports, budgets,
                         options.all);
  }
  return std::ranges::any_of(comparisons, &Judged::fails) ? exit_faulty : exit_ok;
}

}  // namespace

void add_diff_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<DiffOptions>();
  CLI::App& command =
      *app.add_subcommand("diff", "Say where the results of several reports differ, or the targets of one");
  command.add_option("reports", options->files, "JSON reports")->required();
  add_filter_options(command, options->filter);
  command.add_flag("--nan-bits", options->nan_bits, "Count a NaN's sign and payload as a difference");
  command.add_flag("--all", options->all,
                   "List every case, and every differing input that the reports can name");
  command.add_option("--save-inputs", options->save_inputs, "Write those inputs, for run --inputs")
      ->type_name("FILE");
  options->budgets.add_to(command, false);
  options->output.add_to(command);
  command.callback([options, &status] { status = diff(*options); });
}

}  // namespace lastbit
