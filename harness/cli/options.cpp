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
      .add_option("--call", selection.call,
                  "How to call it: scalar, scalar:uint16, vector:LANES, or its arguments, as in in,out,n")
      ->needs(function);
  command.add_option("--name", selection.name, "Its name in the report, by default the symbol")
      ->needs(function);
  command
      .add_option("--length-multiple", selection.length_multiple,
                  "It takes only arrays whose length is a multiple of this")
      ->needs(function);
  command.add_option("--op", selection.op,
                     "The mathematical function; without --symbol, only kernels of this op");
  command.add_option("--format", selection.format,
                     "f32, or in and out as in f32:f16; without --symbol, only such kernels");
  add_filter_options(command, selection.filter);
  add_launcher_options_to(command);
}

void KernelOptions::add_launcher_options_to(CLI::App& command) {
  command
      .add_option("--launcher", selection.launcher,
                  "Run the kernels behind this command prefix, such as qemu-x86_64")
      ->type_name("CMD");
  command
      .add_option("--worker", selection.worker,
                  "The lastbit-worker that the launcher starts, by default ours")
      ->type_name("PATH");
  add_repeatable(command, "--env", selection.environment, "Set a variable for the kernels")
      ->type_name("NAME=VALUE");
  command
      .add_option("--timeout", workers.timeout, "Seconds after which one call of a kernel counts as a hang")
      ->capture_default_str();
}

Catalog KernelOptions::find() {
  workers = prepare_workers(selection, workers);
  return catalog(selection, workers);
}

void KernelOptions::default_to(const Report& report) {
  const Selection& old = report.run.selection;
  if (!selection.symbol.empty() || (!selection.libraries.empty() && old.symbol.empty())) return;
  if (selection.libraries.empty()) selection.libraries = old.libraries;
  if (selection.op.empty()) selection.op = old.op;
  if (selection.format.empty()) selection.format = old.format;
  std::tie(selection.symbol, selection.call, selection.name, selection.length_multiple) =
      std::tie(old.symbol, old.call, old.name, old.length_multiple);
}

void BudgetOptions::add_to(CLI::App& command, bool with_max_ulp) {
  auto* option =
      add_repeatable(command, "--budgets", files, "A budget file; later ones override earlier ones")
          ->type_name("FILE");
  if (!with_max_ulp) return;
  command
      .add_option_function<double>(
          "--max-ulp", [this](double limit) { max_ulp = limit; }, "One budget for everything")
      ->excludes(option);
}

std::optional<Budgets> BudgetOptions::load() const {
  if (files.empty() && !max_ulp) return std::nullopt;
  Budgets budgets;
  if (max_ulp && !(*max_ulp >= 0 && std::isfinite(*max_ulp)))
    throw Error("--max-ulp takes a number from 0 up");
  if (max_ulp) budgets.add_rule({{"match", "*"}, {"max_ulp", *max_ulp}}, "--max-ulp");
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
  std::vector<std::pair<std::string, std::string>> available;
  for (std::future<Report>& report : reading) {
    for (const Result& result : reports.emplace_back(report.get()).results)
      available.emplace_back(result.name, result.target);
  }
  if (!filter.cases.empty() || !filter.targets.empty()) filter.check(available);
  return reports;
}

}  // namespace lastbit
