// lastbit merge: joins the shards of one run.
#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/plan/pieces.h"
#include "reports/render/text.h"
#include "reports/render/words.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

struct MergeOptions {
  std::vector<std::string> files;
  std::string output = "lastbit-report.json";
};

int merge(const MergeOptions& options) {
  check_not_among(options.output, {options.files});
  const Report report = merge_shards(read_reports(options.files));
  write_file(options.output, write_report(report));
  fmt::print("{}\nReport: {}\n", render_text(report, {}, View::automatic), printable(options.output));
  return report.shards || std::ranges::contains(report.results, Status::incomplete, &Result::status)
             ? exit_faulty
             : exit_ok;
}

}  // namespace

void add_merge_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<MergeOptions>();
  CLI::App& command = *app.add_subcommand("merge", "Join the reports of a run's shards");
  command.add_option("reports", options->files, "Those of `run --shard`")->required();
  command.add_option("-o,--output", options->output, "The JSON report")
      ->type_name("FILE")
      ->capture_default_str();
  command.callback([options, &status] { status = merge(*options); });
}

}  // namespace lastbit
