#include "harness/cli/commands.h"
#include "harness/cli/options.h"
#include "harness/kernels/local.h"
#include "harness/plan/context.h"
#include "harness/workers/requests_json.h"
#include "harness/workers/serve.h"
#include "oracles/exact/flags.h"
#include "oracles/formats/text.h"
#include "oracles/tensors/exact_tensors.h"
#include "reports/render/words.h"

namespace lastbit {
namespace {

struct ReplayOptions {
  std::string file;
  CaseFilter filter;
  std::string input;
  bool in_process = false;
  KernelOptions kernels;
};

// For a finding that the result does not show: whether it happened again.
std::optional<bool> recurs(const Replayable& replayable, const Exact& exact, const KernelInfo& kernel,
                           const Returned& returned) {
  const Example& example = replayable.example;
  if (example.layout.placement == Placement::on_loading) return kernel.changes_fp_state_on_loading;
  if (replayable.finding == Finding::flags)
    return wrong_flags(exact, example.input, returned.results.at(0),
                       static_cast<uint8_t>(returned.faults.at(0))) != 0;
  for (const auto& [fault, finding] : findings_of_faults) {
    if (replayable.finding == finding)
      return (returned.faults.at(fault == fault::unwritten ? example.index : 0) & fault) != 0;
  }
  return std::nullopt;
}

class Replayer {
 public:
  Replayer(const WorkerOptions& options, bool in_process) : worker_(options), in_process_(in_process) {}

  // Returns whether the kernel lived, and gave what the report has.
  bool replay(Evidence result, const Entry& entry, const Replayable& replayable) {
    Example seen = replayable.example;
    const Format& out = *result->formats.out;
    const auto arity = static_cast<uint32_t>(result->arity());
    Mode mode = result->mode;
    mode.flags = replayable.finding == Finding::flags;
    const Exact exact = result.exact();
    const ExactTensors* tensors = exact.tensors();
    fmt::print("  {}: {}\n", replayable.label,
               tensors != nullptr ? "on " + tensors->trials[tensors->trial_of(seen.input.x())].shapes()
                                  : fmt::format("index {} of {}", seen.index, seen.layout.length));
    std::fflush(stdout);
    const Source& source = entry.kernel.source;
    if (in_process_ && entry.info.served) throw Error("--in-process is for a kernel in a shared library");
    for (const std::string& variable : in_process_ ? source.environment : std::vector<std::string>())
      putenv(strdup(variable.c_str()));
    const Call call{entry.kernel,
                    mode,
                    seen.layout,
                    arity,
                    array_of(result, seen),
                    false,
                    tensors != nullptr ? result->op : "",
                    result->formats.name()};
    const auto load = [&](const Source& library) -> const Library& { return local_.library(library); };
    const Outcome outcome = in_process_ ? Message{perform(call, load, heartbeat_)} : worker_.ask(call);
    if (const auto* death = std::get_if<Death>(&outcome)) {
      fmt::print("    input {}: {}, {}\n", with_bits(*result->formats.in, seen.input, arity),
                 info(death->kind).name, death->reason);
      return false;
    }
    const auto returned = std::get<Message>(outcome).body.get<Returned>();
    seen.got = returned.results.at(seen.index);
    const std::optional<Ulps> error = exact.error(seen.input, seen.got);
    const std::optional<bool> again = recurs(replayable, exact, entry.info, returned);
    const bool same = again.value_or(replayable.record == Replayable::returned &&
                                     out.same(seen.got, replayable.example.got));
    std::string record =
        again  ? (same ? replayable.label + ", as in the report" : "no " + replayable.label + " this time")
        : same ? "as in the report"
               : "the report has " + with_bits(out, replayable.example.got);
    if (replayable.record != Replayable::returned)
      record = replayable.record == Replayable::died ? "in the report it died here"
                                                     : "the report does not store this result";
    fmt::print("    {}\n    {}{}\n", describe_in_full(*result.result, seen),
               error ? describe(*error) + " ulp; " : "", record);
    return same || replayable.record == Replayable::unrecorded;
  }

 private:
  Worker worker_;
  bool in_process_;
  LocalMachine local_;
  Heartbeat heartbeat_;
};

Input parse_input(const Result& result, const std::string& text) {
  const std::vector<std::string_view> values = split(text, ", ");
  if (values.size() != result.arity())
    throw Error("{} takes {}, not '{}'", result.name, counted(result.arity(), "argument"), text);
  Input input;
  for (size_t i = 0; i < values.size(); ++i) input[i] = parse_value(*result.formats.in, values[i]);
  return input;
}

int replay(ReplayOptions& options) {
  const Report report = read_reports({options.file}, options.filter)[0];
  const Launch& old = report.run.request.launch;
  if (!old.launcher.empty() && options.kernels.request.launch.launcher.empty() &&
      options.kernels.selection.libraries.empty()) {
    throw Error(
        "{} was made with --launcher {}{}; give that again, since lastbit runs no command from a file",
        options.file, shell_word(old.launcher),
        old.worker.empty() ? "" : " --worker " + shell_word(old.worker));
  }
  options.kernels.default_to(report);
  const Catalog catalog = options.kernels.find();
  Replayer replayer(options.kernels.workers, options.in_process);

  bool as_recorded = true;
  size_t replayed = 0;
  for (const Evidence& result : results_of(report)) {
    if (!result.measured() || !options.filter.selects(result->name, result->target)) continue;
    const auto entry = std::ranges::find_if(catalog.entries, [&](const Entry& other) {
      return other.name == result->name && other.target() == result->target;
    });
    const std::string heading = printable(fmt::format("{}  {}", result->name, result->target));
    if (entry == catalog.entries.end() || !entry->skipped.empty()) {
      fmt::print(stderr, "{}: {}\n", heading,
                 entry == catalog.entries.end() ? "no such kernel is here" : entry->skipped);
      continue;
    }
    const std::vector<Replayable> examples = examples_of(
        result,
        options.input.empty() ? std::nullopt : std::optional(parse_input(*result.result, options.input)));
    fmt::print("{}{}{}\n", heading, entry->build.hash == result->build ? "" : ", another build",
               catalog.host == report.host ? "" : ", on another CPU");
    for (const Replayable& example : examples) as_recorded &= replayer.replay(result, *entry, example);
    ++replayed;
  }
  if (replayed == 0) throw Error("none of these results can be replayed here");
  return as_recorded ? exit_ok : exit_faulty;
}

}  // namespace

void add_replay_command(CLI::App& app, int& status) {
  const auto options = std::make_shared<ReplayOptions>();
  CLI::App& command = *app.add_subcommand(
      "replay", "Call a kernel again on a report's examples, in the arrays that they stood in");
  command.add_option("report", options->file, "A JSON report")->required();
  add_repeatable(command, "--case", options->filter.cases, "The case")->type_name("GLOB")->required();
  add_repeatable(command, "--target", options->filter.targets, "Only this target")->type_name("GLOB");
  command.add_option("--input", options->input, "Only this input, with commas between arguments");
  add_repeatable(command, "--lib", options->kernels.selection.libraries,
                 "Instead of the library that the report names")
      ->type_name("PATH");
  command
      .add_option("--interpreter", options->kernels.selection.interpreter,
                  "Instead of the Python that it names")
      ->type_name("PATH");
  options->kernels.add_launcher_options_to(command);
  command.add_flag("--in-process", options->in_process, "Call it in this process, for a debugger")
      ->excludes("--launcher")
      ->excludes("--worker");
  command.callback([options, &status] { status = replay(*options); });
}

}  // namespace lastbit
