#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/kernels/host.h"
#include "harness/plan/choose_inputs.h"
#include "harness/plan/measure.h"
#include "oracles/support/simd.h"
#include "reports/render/text.h"
#include "reports/render/words.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

struct RunOptions {
  KernelOptions kernels;
  InputChoice inputs;
  std::string like;
  BudgetOptions budgets;
  unsigned jobs = usable_cores();
  std::string oracle = "fast";
  std::string output = "lastbit-report.json";
};

// Everything that can be wrong with the options shows here, before any long work.
Catalog prepare(RunOptions& options, const std::optional<Budgets>& budgets) {
  const std::string& judge_target = options.kernels.workers.setup.judge_target;
  if (!judge_target.empty()) use_simd_target(judge_target);
  check_not_among(
      options.output,
      {options.budgets.files, options.kernels.selection.libraries, {options.like, options.inputs.inputs}});
  const std::optional<Report> old =
      options.like.empty() ? std::nullopt : std::optional(read_report_file(options.like));
  if (old) options.kernels.default_to(*old);
  // Recorded, so that a gate knows why the other cases are not there.
  std::vector<std::string>& cases = options.kernels.selection.filter.cases;
  if (old && cases.empty()) cases = old->run.selection.filter.cases;

  Catalog catalog = options.kernels.find();
  old ? repeat_inputs(*old, catalog.entries) : choose_inputs(options.inputs, catalog.entries);
  for (Entry& entry : catalog.entries) {
    if (budgets)
      entry.kernel.focus =
          budgets->focus({catalog.host, entry.name, entry.target(), *Signature::parse(entry.info.format).in});
  }
  return catalog;
}

int run(RunOptions& options) {
  const GateOptions gate_options{.budgets = options.budgets.load(), .baselines = {}, .required_targets = {}};
  const Catalog catalog = prepare(options, gate_options.budgets);
  Report report = [&] {
    Progress progress;
    const MeasureOptions how{options.oracle == "mpfr" ? Oracle::mpfr : Oracle::fast, options.jobs,
                             options.kernels.workers};
    return measure(catalog, how, [&](double fraction, const Subject& subject) {
      progress.update(fraction, fmt::format("{}/{}", subject.op, subject.format));
    });
  }();
  report.path = options.output;
  report.run.selection = options.kernels.selection;

  // The summary survives a report that cannot be written, and the report a summary that nobody reads.
  const std::string summary = render_text(report, {}, View::automatic);
  try {
    write_file(options.output, write_report(report));
  } catch (const Error&) {
    fmt::print("{}", summary);
    throw;
  }
  fmt::print("{}\nReport: {} ({:.1f} s)\n", summary, printable(options.output), report.run.seconds);
  if (!gate_options.budgets) {
    return std::ranges::count(report.results, Status::incomplete, &Result::status) > 0 ? exit_faulty
                                                                                       : exit_ok;
  }
  const Verdict verdict = gate({&report, 1}, gate_options);
  Document document = gate_document({&report, 1}, verdict);
  document.machines.clear();
  fmt::print("{}", render_plain(document, false));
  return verdict.passes() ? exit_ok : exit_faulty;
}

}  // namespace

void add_run_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command =
      *app.add_subcommand("run", "Measure kernels, by default the built-in ones, and write a report");
  options->kernels.add_to(command);
  auto* inputs = command
                     .add_option("--inputs", options->inputs.inputs,
                                 "quick, exhaustive, or a file with a value on each line")
                     ->capture_default_str();
  auto* range = command.add_option("--range", options->inputs.range, "Only inputs in this closed interval")
                    ->type_name("LO:HI");
  auto* seed = command.add_option("--seed", options->inputs.seed, "Of quick's sample")
                   ->check(CLI::Validator(CLI::NonNegativeNumber).description(""))
                   ->capture_default_str();
  command.add_option("--like", options->like, "Repeat this report's cases, on its inputs")
      ->type_name("REPORT")
      ->excludes(inputs)
      ->excludes(range)
      ->excludes(seed);
  options->budgets.add_to(command, true);
  command.add_option("-j,--jobs", options->jobs, "Worker processes, by default one for each core")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_option("--oracle", options->oracle, "mpfr asks MPFR about every input, for the same results")
      ->check(CLI::IsMember({"fast", "mpfr"}))
      ->capture_default_str();
  command.add_option("--judge-target", options->kernels.workers.setup.judge_target,
                     "The instruction set of lastbit's own code, by default the best");
  command.add_option("-o,--output", options->output, "The JSON report")
      ->type_name("FILE")
      ->capture_default_str();
  command.callback([options, &status] { status = run(*options); });
}

}  // namespace lastbit
