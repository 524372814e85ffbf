#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "oracles/inputs/input_file.h"
#include "oracles/inputs/value_file.h"
#include "reports/gate/apart.h"

namespace lastbit {
namespace {

struct DiffOptions {
  std::vector<std::string> files;
  CaseFilter filter;
  bool nan_bits = false;
  bool all = false;
  std::string format;
  std::string save_inputs;
  BudgetOptions budgets;
  OutputOptions output;
};

void save_differing(const std::vector<Judged>& comparisons, const std::string& path) {
  InputLists inputs;
  for (const Judged& judged : comparisons) {
    for (const Difference& difference : judged.comparison.differences) {
      if (difference.sides[0]->of_tensors()) continue;
      for (const DifferingInput& example : difference.examples)
        inputs[{difference.sides[0]->formats.in, difference.sides[0]->arity()}].insert(example.input);
    }
  }
  write_file(path, write_inputs(inputs));
}

int diff_dumps(const DiffOptions& options) {
  if (options.files.size() != 2) throw Error("--format compares two files of values");
  if (options.output.form == "html") throw Error("--as html shows reports, not files of values");
  options.output.check({{ColumnName(options.files[0]).path, ColumnName(options.files[1]).path}});
  const size_t most_listed = options.all ? 1'000'000 : options.output.form == "json" ? 100 : 10;
  const DumpDifference found = compare_dumps({options.files[0], options.files[1]},
                                             find_format(options.format), options.nan_bits, most_listed);
  options.output.form == "json" ? options.output.write(to_text(dumps_json(found)) + '\n')
                                : options.output.write(dumps_document(found), {}, {}, true);
  return found.differing > 0 ? exit_faulty : exit_ok;
}

int diff(const DiffOptions& options) {
  if (!options.format.empty()) return diff_dumps(options);
  for (const std::string& file : options.files) {
    if (kind_of(file) != FileKind::text)
      throw Error("{} is not a report; to compare files of values, name their --format", file);
  }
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

  if (!options.save_inputs.empty()) save_differing(comparisons, options.save_inputs);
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
  auto* format = command.add_option(
      "--format", options->format, "Instead of reports, compare two .npy, .raw or text files of such values");
  for (const char* name : {"--filter", "--target", "--save-inputs", "--budgets"}) format->excludes(name);
  options->output.add_to(command);
  command.callback([options, &status] { status = diff(*options); });
}

}  // namespace lastbit
