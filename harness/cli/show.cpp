#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "reports/render/text.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

struct ShowOptions {
  std::vector<std::string> files;
  CaseFilter filter;
  bool table = false;
  bool full = false;
  BudgetOptions budgets;
  OutputOptions output;
};

Report only(Report report, const CaseFilter& filter) {
  std::erase_if(report.results,
                [&](const Result& result) { return !filter.selects(result.name, result.target); });
  std::set<std::string> used;
  for (const Result& result : report.results) used.insert(result.detail);
  std::erase_if(report.details, [&](const auto& entry) { return !used.contains(entry.first); });
  return report;
}

void show_page(const ShowOptions& options) {
  const std::optional<Budgets> budgets = options.budgets.load();
  History history;
  const std::vector<Report> reports = read_nights(options.files, history);
  check_filter(options.filter, reports);
  options.output.write(render_html(results_document(reports, options.filter), reports,
                                   budgets ? &*budgets : nullptr, history));
}

void show(const ShowOptions& options) {
  const OutputOptions& output = options.output;
  if (output.form == "json" && options.files.size() > 1) throw Error("--as json takes one report");
  if (output.form != "html" && !options.budgets.files.empty())
    throw Error("show only draws budgets, with --as html; `lastbit gate` checks them");
  output.check({options.files, options.budgets.files});
  if (output.form == "html") return show_page(options);
  const std::vector<Report> reports = read_reports(options.files, options.filter);
  if (output.form == "json") return output.write(write_report(only(reports[0], options.filter)));
  if (output.form != "text")
    return output.write(results_document(reports, options.filter), reports, {}, true);

  const View view = options.table ? View::table : options.full ? View::full : View::automatic;
  std::string text;
  for (const Report& report : reports)
    text.append(text.empty() ? 0 : 1, '\n').append(render_text(report, options.filter, view));
  output.write(text);
}

}  // namespace

void add_show_command(CLI::App& app) {
  const auto options = std::make_shared<ShowOptions>();
  CLI::App& command = *app.add_subcommand("show", "Print stored reports");
  command.add_option("reports", options->files, "JSON reports")->required();
  add_filter_options(command, options->filter);
  auto* table = command.add_flag("--table", options->table, "A line for every case");
  command.add_flag("--full", options->full, "Every case in full")->excludes(table);
  options->budgets.add_to(command, false);
  options->output.add_to(command);
  command.callback([options] { show(*options); });
}

}  // namespace lastbit
