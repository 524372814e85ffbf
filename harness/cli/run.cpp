#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/kernels/host.h"
#include "harness/plan/measure.h"
#include "oracles/support/simd.h"
#include "reports/render/text.h"
#include "reports/render/words.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

struct RunOptions {
  KernelOptions kernels;
  MeasureOptions measure{.jobs = usable_cores()};
  std::string inputs = "quick";
  std::string oracle = "fast";
  std::string output = "lastbit-report.json";
};

int run(RunOptions& options) {
  options.measure.generator = InputSpec::find_generator(options.inputs);
  options.measure.oracle = options.oracle == "mpfr" ? Oracle::mpfr : Oracle::fast;
  options.measure.workers = options.kernels.workers;
  if (!options.kernels.workers.judge_target.empty()) use_simd_target(options.kernels.workers.judge_target);
  check_writable(options.output);
  const std::vector<Entry> entries = options.kernels.entries();

  const Report report = [&] {
    Progress progress;
    return measure(entries, options.measure, [&](double fraction, const Subject& subject) {
      progress.update(fraction, fmt::format("{}/{}", subject.op, subject.format));
    });
  }();
  // The summary survives a report that cannot be written, and the report a summary that nobody reads.
  const std::string summary = render_text(report, {}, View::automatic);
  try {
    write_file(options.output, write_report(report));
  } catch (const Error&) {
    fmt::print("{}", summary);
    throw;
  }
  fmt::print("{}\nReport: {} ({:.1f} s)\n", summary, printable(options.output), report.run.seconds);
  const bool died = std::ranges::any_of(
      report.results, [](const Result& result) { return result.status == Status::incomplete; });
  return died ? exit_faulty : exit_ok;
}

}  // namespace

void add_run_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command =
      *app.add_subcommand("run", "Measure kernels, by default the built-in ones, and write a report");
  options->kernels.add_to(command);
  command.add_option("--inputs", options->inputs, "quick or exhaustive")->capture_default_str();
  command.add_option("--range", options->measure.range, "Only inputs in this closed interval")
      ->type_name("LO:HI");
  command.add_option("--seed", options->measure.seed, "Of quick's sample")
      ->check(CLI::Validator(CLI::NonNegativeNumber).description(""))
      ->capture_default_str();
  command.add_option("-j,--jobs", options->measure.jobs, "Worker processes, by default one for each core")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_option("--oracle", options->oracle, "mpfr asks MPFR about every input, for the same results")
      ->check(CLI::IsMember({"fast", "mpfr"}))
      ->capture_default_str();
  command.add_option("--judge-target", options->kernels.workers.judge_target,
                     "The instruction set of lastbit's own code, by default the best");
  command.add_option("-o,--output", options->output, "The JSON report")
      ->type_name("FILE")
      ->capture_default_str();
  command.callback([options, &status] { status = run(*options); });
}

}  // namespace lastbit
