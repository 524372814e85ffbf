#include "harness/cli/options.h"

#include <future>

#include "oracles/support/error.h"
#include "reports/report/report_file.h"

namespace lastbit {

CLI::Option* add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                            const std::string& help) {
  return command.add_option(name, values, help + "; repeatable")->allow_extra_args(false);
}

void add_filter_options(CLI::App& command, CaseFilter& filter) {
  add_repeatable(command, "--filter", filter.cases, "Only cases that match, such as 'eigen/*/f16'")
      ->type_name("GLOB");
  add_repeatable(command, "--target", filter.targets, "Only targets that match, such as avx2")
      ->type_name("GLOB");
}

void KernelOptions::add_to(CLI::App& command) {
  auto* lib = add_repeatable(command, "--lib", selection.libraries,
                             "A folder made by lastbit_add_kernels(), or with --symbol any shared library")
                  ->type_name("PATH");
  auto* function = command.add_option("--symbol", selection.symbol, "The function to measure")->needs(lib);
  command
      .add_option(
          "--call", selection.call,
          "How to call it: scalar, scalar:uint16, vector:LANES, tensors, or its arguments, as in in,out,n")
      ->needs(function);
  auto* python =
      command
          .add_option("--python", selection.python, "A Python function: module:function, or file.py:function")
          ->excludes(lib);
  command.add_option("--interpreter", selection.interpreter, "A Python that has NumPy, by default python3")
      ->type_name("PATH");
  command.add_option("--tensors", selection.tensors,
                     "What it takes, if that cannot be told: numpy, torch, torch:DEVICE, tensorflow or jax");
  // For lastbit.check and lastbit/check.h.
  command.add_flag("--served", selection.served)->excludes(lib)->excludes(python)->group("");
  command.add_option("--name", selection.name, "Its name in the report, by default the function's");
  add_repeatable(command, "--define-target", selection.defined_targets,
                 "A target for that function: its name, then CPU features and variables")
      ->type_name("'NAME FEATURE VAR=VALUE'");
  Contract& contract = selection.contract;
  for (CLI::Option* option :
       {command.add_option("--domain", contract.domain, "The inputs that it takes; add +nan if it takes NaN")
            ->type_name("LO:HI"),
        command.add_option("--length-multiple", contract.length_multiple,
                           "It takes only arrays whose length is a multiple of this"),
        command.add_option("--alignment", contract.alignment,
                           "It takes only arrays aligned to this many bytes"),
        command.add_option("--over-read", contract.over_read,
                           "It may read this many bytes past the end of an input"),
        command.add_flag("--in-place", contract.in_place, "Its output may be its first input")})
    option->group("Contract");
  Mode& mode = selection.mode;
  command.add_option_function<std::string>(
      "--rounding", [&mode](const std::string& name) { mode.rounding = find_rounding(name); },
      "nearest, zero, up or down; a cast to an integer truncates by default");
  command.add_flag("--ftz", mode.ftz, "Run it with flush-to-zero set, and accept flushed answers");
  command.add_option_function<std::string>(
      "--overflow", [&mode](const std::string& name) { mode.saturate = find_overflow(name); },
      "saturate, if what overflows must become the largest number");
  command.add_option(
      "--op", selection.op,
      "A function's name, or an expression in x, y, z and w; among modules, only kernels of this op");
  command.add_option("--format", selection.format,
                     "f32, or in and out as in f32:f16; among modules, only such kernels");
  for (CLI::Option* option :
       {command.add_option_function<std::string>(
            "--shape", [&mode](const std::string& shape) { set_shape(mode.tensor, shape); },
            "Of a tensor op, such as 8x512; for matmul, MxKxN"),
        command.add_option("--axis", mode.tensor.axis, "Along which it works, by default the last"),
        command.add_option("--epsilon", mode.tensor.epsilon, "What a norm adds to the variance")
            ->check(CLI::Range(0.0, 1e30).description(""))
            ->capture_default_str(),
        command.add_option("--graph", selection.graph, "Instead of an op, the graphs of this JSON file")
            ->type_name("FILE"),
        command
            .add_option("--mixed", selection.mixed, "Lower them to f16 or bf16 by the mixed-precision policy")
            ->type_name("FORMAT")})
    option->group("Tensors");
  add_filter_options(command, request.filter);
  add_launcher_options_to(command);
}

void KernelOptions::add_launcher_options_to(CLI::App& command) {
  command
      .add_option("--launcher", request.launch.launcher,
                  "Run the kernels behind this command prefix, such as qemu-x86_64")
      ->type_name("CMD");
  command
      .add_option("--worker", request.launch.worker,
                  "The lastbit-worker that the launcher starts, by default ours")
      ->type_name("PATH");
  add_repeatable(command, "--env", request.launch.environment, "Set a variable for the kernels")
      ->type_name("NAME=VALUE");
  command
      .add_option("--timeout", workers.timeout, "Seconds after which one call of a kernel counts as a hang")
      ->capture_default_str();
}

void KernelOptions::prepare() {
  if (request.selections.empty()) request.selections = {selection};
  // There is one connection to the caller, which would still answer a request that had timed out.
  if (selection.served) workers.timeout = std::numeric_limits<double>::infinity();
  workers = prepare_workers(request.launch, workers);
}

Catalog KernelOptions::find() {
  prepare();
  Worker worker(workers);
  return catalog(request, worker);
}

void KernelOptions::default_to(const Report& report) {
  std::set<std::string> seen;
  for (Selection old : report.run.request.selections) {
    const Mode mode = old.mode;
    if (selection.is_one_kernel()) {
      const std::array kept{old.op, old.format};
      old = selection;
      std::tie(old.op, old.format) = std::pair(kept[0], kept[1]);
    } else if (!old.can_be_found_again()) {
      throw Error("the kernel of {} cannot be called from here: {}", report.path,
                  old.served ? "it was in the program that measured it" : "its outputs were recorded");
    }
    if (!selection.interpreter.empty()) old.interpreter = selection.interpreter;
    if (!selection.libraries.empty()) old.libraries = selection.libraries;
    if (!selection.graph.empty()) old.graph = selection.graph;
    if (!selection.op.empty()) old.op = selection.op;
    if (!selection.format.empty()) old.format = selection.format;
    old.mode = mode;
    if (seen.insert(to_text(write_selection(old))).second) request.selections.push_back(old);
  }
}

void BudgetOptions::add_to(CLI::App& command, bool with_limits) {
  auto* option =
      add_repeatable(command, "--budgets", files, "A budget file; later ones override earlier ones")
          ->type_name("FILE");
  if (!with_limits) return;
  for (const auto& [name, help] : {std::pair("--max-ulp", "One budget for everything"),
                                   {"--max-roundoffs", "Likewise, for tensor ops and graphs"},
                                   {"--atol", "Likewise, an absolute tolerance"},
                                   {"--rtol", "Likewise, a relative one"}}) {
    command
        .add_option_function<double>(
            name, [this, flag = name](double limit) { limits[flag] = limit; }, help)
        ->excludes(option);
  }
}

std::optional<Budgets> BudgetOptions::load() const {
  if (files.empty() && limits.empty()) return std::nullopt;
  Json rule{{"match", "*"}};
  std::string names;
  for (const auto& [name, limit] : limits) {
    if (!(limit >= 0 && std::isfinite(limit))) throw Error("{} takes a number from 0 up", name);
    std::string key = name.substr(2);
    std::ranges::replace(key, '-', '_');
    rule[key] = limit;
    names += (names.empty() ? "" : " ") + name;
  }
  Budgets budgets;
  if (!limits.empty()) budgets.add_rule(rule, names);
  for (const std::string& file : files) budgets.add_file(file);
  return budgets;
}

void OutputOptions::add_to(CLI::App& command) {
  command.add_option("--as", form, "The form of the output")
      ->transform(CLI::IsMember({"text", "json", "markdown", "html", "junit", "csv"}, CLI::ignore_case))
      ->capture_default_str();
  command.add_option("-o,--output", file, "Instead of standard output")->type_name("FILE");
}

void OutputOptions::check(const std::vector<std::vector<std::string>>& inputs) const {
  if (!file.empty()) check_not_among(file, inputs);
}

void OutputOptions::write(std::string_view text) const {
  file.empty() ? fmt::print("{}", text) : write_file(file, text);
}

void OutputOptions::write(const Document& document, std::span<const Report> reports,
                          const std::optional<Budgets>& budgets, bool all) const {
  if (form == "markdown") return write(render_markdown(document));
  if (form == "html") return write(render_html(document, reports, budgets ? &*budgets : nullptr));
  if (form == "junit") return write(render_junit(document));
  write(form == "csv" ? render_csv(document) : render_plain(document, all));
}

void check_not_among(const std::string& output, const std::vector<std::vector<std::string>>& inputs) {
  for (const std::vector<std::string>& files : inputs) {
    for (const std::string& file : files) {
      std::error_code missing;
      if (std::filesystem::equivalent(output, file, missing))
        throw Error("the output would replace {}, which this command reads; name another with -o", file);
    }
  }
  check_writable(output);
}

std::vector<Report> read_reports(const std::vector<std::string>& files, const CaseFilter& filter) {
  std::vector<std::future<Report>> reading;
  for (const std::string& file : files)
    reading.push_back(
        std::async(files.size() <= 8 ? std::launch::async : std::launch::deferred, read_report_file, file));
  std::vector<Report> reports;
  for (std::future<Report>& report : reading) reports.push_back(report.get());
  check_filter(filter, reports);
  return reports;
}

void check_filter(const CaseFilter& filter, std::span<const Report> reports) {
  std::vector<std::pair<std::string, std::string>> available;
  for (const Report& report : reports) {
    for (const Result& result : report.results) available.emplace_back(result.name, result.target);
  }
  if (!filter.cases.empty() || !filter.targets.empty()) filter.check(available);
}

}  // namespace lastbit
