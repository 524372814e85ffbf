#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/kernels/host.h"
#include "harness/plan/checkpoint.h"
#include "harness/plan/choose_inputs.h"
#include "harness/plan/measure.h"
#include "harness/recorded/recorded.h"
#include "oracles/inputs/value_file.h"
#include "oracles/support/simd.h"
#include "reports/render/text.h"
#include "reports/render/words.h"
#include "reports/report/report_file.h"

namespace lastbit {
namespace {

struct RunOptions {
  KernelOptions kernels;
  bool inputs_given = false;
  std::string suite;
  std::string like;
  std::string save_inputs;
  std::string cpu = "unknown";
  BudgetOptions budgets;
  unsigned jobs = usable_cores();
  std::string oracle = "fast";
  Shard shard;
  bool resume = false;
  std::string output = "lastbit-report.json";
};

std::vector<std::string> files_of(const Selection& selection) {
  std::vector<std::string> files = selection.libraries;
  for (const std::string& name :
       {selection.inputs.set, selection.inputs.extra, selection.outputs, selection.python, selection.graph})
    files.push_back(ColumnName(name).path);
  return files;
}

// Everything that can be wrong with the options shows here, before any long work.
Catalog prepare(RunOptions& options, const std::optional<Budgets>& budgets) {
  KernelOptions& kernels = options.kernels;
  Request& request = kernels.request;
  if (!options.suite.empty()) request.selections = read_suite(options.suite);
  for (Selection& entry : request.selections) {
    if (options.inputs_given) entry.inputs.set = kernels.selection.inputs.set;
    if (!kernels.selection.interpreter.empty() && !entry.python.empty())
      entry.interpreter = kernels.selection.interpreter;
    check_not_among(options.output, {files_of(entry)});
  }

  const std::optional<Report> old =
      options.like.empty() ? std::nullopt : std::optional(read_report_file(options.like));
  if (old) kernels.default_to(*old);
  // Recorded, so that a gate knows why the other cases are not there.
  if (old && request.filter.cases.empty()) request.filter.cases = old->run.request.filter.cases;
  Catalog catalog = kernels.find();
  old ? repeat_inputs(*old, catalog.entries) : choose_inputs(request.selections, catalog.entries);
  if (budgets) focus_on(*budgets, catalog);
  return catalog;
}

Report make_report(RunOptions& options, const std::optional<Budgets>& budgets) {
  KernelOptions& kernels = options.kernels;
  const auto how = [&] {
    return MeasureOptions{options.oracle == "mpfr" ? Oracle::mpfr : Oracle::fast,
                          kernels.selection.served ? 1 : options.jobs,
                          kernels.workers,
                          kernels.request.launch.environment,
                          options.shard,
                          kernels.selection.served ? "" : checkpoint_path(options.output),
                          options.resume};
  };
  if (!kernels.selection.outputs.empty()) {
    kernels.request.selections = {kernels.selection};
    return judge_recorded(kernels.selection, {"unknown", options.cpu, "unknown"}, budgets, how());
  }
  const Catalog catalog = prepare(options, budgets);
  Progress progress;
  return measure(catalog, how(), [&](double fraction, const Subject& subject) {
    if (!kernels.selection.served)
      progress.update(fraction, fmt::format("{}/{}", subject.short_op(), subject.format));
  });
}

// Reports are passed around, and a kernel may need a licence or a token to load.
bool is_secret(const std::string& variable) {
  const std::string name = lower_case(variable.substr(0, variable.find('=')));
  return std::ranges::any_of(split(name, "_"), [](std::string_view word) {
    return std::ranges::contains(split("token secret password passwd key apikey credentials auth", " "),
                                 word);
  });
}

void note_slow_cases(const RunRecord& run) {
  const auto count =
      std::ranges::count_if(run.costs, [](const Cost& cost) { return cost.mpfr_calls > 1'000'000; });
  if (count == 0 || run.oracle != "fast") return;
  const Cost& worst = *std::ranges::max_element(run.costs, {}, &Cost::mpfr_calls);
  fmt::print(stderr, "Note: {} was off the fast path: MPFR was asked {} times, in {:.0f} s{}.\n",
             printable(worst.op + "/" + worst.format), with_commas(worst.mpfr_calls), worst.cpu_seconds,
             count > 1 ? fmt::format("; the report's run.costs has {} more", count - 1) : "");
}

int run(RunOptions& options) {
  const Selection& selection = options.kernels.selection;
  check_not_among(options.save_inputs.empty() ? options.output : options.save_inputs,
                  {options.budgets.files, files_of(selection), {options.like, options.suite}});
  if (!options.save_inputs.empty()) {
    fmt::print("Saved {} in {}\n", counted(save_inputs(selection, options.save_inputs), "input"),
               printable(options.save_inputs));
    return exit_ok;
  }
  if (const std::string& target = options.kernels.workers.setup.judge_target; !target.empty())
    use_simd_target(target);
  const GateOptions gate_options{.budgets = options.budgets.load(), .baselines = {}, .required_targets = {}};
  Report report = make_report(options, gate_options.budgets);
  report.path = options.output;
  report.run.request = options.kernels.request;
  std::erase_if(report.run.request.launch.environment, is_secret);

  // The summary survives a report that cannot be written, and the report a summary that nobody reads.
  const std::string summary = report.shards
                                  ? fmt::format("Shard {} of {} is done; `lastbit merge` joins them.\n",
                                                options.shard.number, options.shard.count)
                                  : render_text(report, {}, View::automatic);
  try {
    write_file(options.output, write_report(report));
  } catch (const Error&) {
    fmt::print("{}", summary);
    throw;
  }
  std::error_code none;
  std::filesystem::remove(checkpoint_path(options.output), none);
  fmt::print("{}\nReport: {} ({:.1f} s)\n", summary, printable(options.output), report.run.seconds);
  note_slow_cases(report.run);
  // A shard has no verdict of its own.
  if (!gate_options.budgets || report.shards) {
    const auto died = [](const Result& result) {
      return std::ranges::any_of(result.findings, &FindingReport::fatal);
    };
    return std::ranges::any_of(report.results, died) ? exit_faulty : exit_ok;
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
  InputChoice& choice = options->kernels.selection.inputs;
  auto* inputs = command
                     .add_option("--inputs", choice.set,
                                 "quick, exhaustive, search, or a file with an input on each line; for "
                                 "tensors, quick or uniform")
                     ->capture_default_str();
  const auto count = CLI::Validator(CLI::NonNegativeNumber).description("");
  command
      .add_option("--range", choice.range,
                  "Only inputs in this closed interval; one for all arguments, or one each with commas")
      ->type_name("LO:HI");
  command.add_option("--seed", choice.seed, "Of quick's sample and of the search")
      ->check(count)
      ->capture_default_str();
  command.add_option("--extra-inputs", choice.extra, "Add a file's inputs to quick or search")
      ->type_name("FILE");
  command.add_option("--search-inputs", choice.search, "About how many a search tries")
      ->check(count)
      ->capture_default_str();
  command.add_flag("--flags", options->kernels.selection.mode.flags, "Check IEEE 754's exception flags too");
  auto* like = command.add_option("--like", options->like, "Repeat this report's cases, on its inputs")
                   ->type_name("REPORT")
                   ->excludes(inputs);
  auto* suite =
      command.add_option("suite", options->suite, "A JSON file that names kernels, inputs and modes")
          ->excludes(like);
  for (const char* name : {"--range", "--seed", "--extra-inputs", "--search-inputs", "--rounding", "--ftz",
                           "--overflow", "--flags", "--shape", "--axis", "--epsilon", "--mixed"}) {
    like->excludes(name);
    suite->excludes(name);
  }
  for (const char* name :
       {"--lib", "--python", "--served", "--tensors", "--name", "--define-target", "--op", "--format",
        "--domain", "--length-multiple", "--alignment", "--over-read", "--in-place", "--graph"})
    suite->excludes(name);
  auto* outputs = command
                      .add_option("--outputs", options->kernels.selection.outputs,
                                  "Instead of a kernel, judge its outputs, recorded in .npy, .raw or text")
                      ->type_name("FILE");
  command.add_option("--cpu", options->cpu, "What they were recorded on, for the report")->needs(outputs);
  auto* save =
      command
          .add_option("--save-inputs", options->save_inputs, "Only write the inputs, as .npy, .raw or text")
          ->type_name("FILE")
          ->excludes(outputs);
  for (const char* name : {"--lib", "--python", "--served", "--like", "suite", "--filter", "--target",
                           "--launcher", "--graph", "--mixed", "--shape", "--axis", "--epsilon"}) {
    outputs->excludes(name);
    save->excludes(name);
  }
  command
      .add_option_function<std::string>(
          "--shard", [options](const std::string& text) { options->shard = Shard::parse(text); },
          "Only this part of the run, for `lastbit merge`")
      ->type_name("I/N")
      ->excludes(outputs)
      ->excludes(save)
      ->excludes("--served");
  command.add_flag("--resume", options->resume, "Go on from where the same command stopped")
      ->excludes(outputs)
      ->excludes(save);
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
  command.callback([options, inputs, &status] {
    options->inputs_given = inputs->count() > 0;
    status = run(*options);
  });
}

}  // namespace lastbit
