#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "reports/render/text.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

struct ShowOptions {
  std::vector<std::string> files;
  CaseFilter filter;
  std::string as = "text";
  bool table = false;
  bool full = false;
  std::string output;
};

Report only(Report report, const CaseFilter& filter) {
  std::erase_if(report.results,
                [&](const Result& result) { return !filter.selects(result.name, result.target); });
  std::set<std::string> used;
  for (const Result& result : report.results) used.insert(result.detail);
  std::erase_if(report.details, [&](const auto& entry) { return !used.contains(entry.first); });
  return report;
}

void show(const ShowOptions& options) {
  if (options.as == "json" && options.files.size() > 1) throw Error("--as json takes one report");
  std::vector<Report> reports;
  std::vector<std::pair<std::string, std::string>> available;
  for (const std::string& file : options.files) {
    for (const Result& result : reports.emplace_back(read_report_file(file)).results)
      available.emplace_back(result.name, result.target);
  }
  options.filter.check(available);

  const View view = options.table ? View::table : options.full ? View::full : View::automatic;
  std::string text;
  for (Report& report : reports) {
    if (!text.empty()) text += '\n';
    text += options.as == "json" ? write_report(only(std::move(report), options.filter))
                                 : render_text(report, options.filter, view);
  }
  if (options.output.empty()) return fmt::print("{}", text);
  write_file(options.output, text);
}

}  // namespace

void add_show_command(CLI::App& app) {
  const auto options = std::make_shared<ShowOptions>();
  CLI::App& command = *app.add_subcommand("show", "Print stored reports");
  command.add_option("reports", options->files, "JSON reports")->required();
  add_filter_options(command, options->filter);
  command.add_option("--as", options->as, "The form of the output")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  auto* table = command.add_flag("--table", options->table, "A line for every case");
  command.add_flag("--full", options->full, "Every case in full")->excludes(table);
  command.add_option("-o,--output", options->output, "Instead of standard output")->type_name("FILE");
  command.callback([options] { show(*options); });
}

}  // namespace lastbit
