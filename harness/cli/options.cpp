#include "harness/cli/options.h"

#include "oracles/support/error.h"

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
  auto* lib = add_repeatable(command, "--lib", libraries,
                             "A folder made by lastbit_add_kernels(), or with --symbol any shared library")
                  ->type_name("PATH");
  auto* function = command.add_option("--symbol", symbol, "The function to measure")->needs(lib);
  command
      .add_option("--call", call,
                  "How to call it: scalar, scalar:uint16, vector:LANES, or its arguments, as in in,out,n")
      ->needs(function);
  command.add_option("--name", name, "Its name in the report, by default the symbol")->needs(function);
  command
      .add_option("--length-multiple", length_multiple,
                  "It takes only arrays whose length is a multiple of this")
      ->needs(function);
  command.add_option("--op", op, "The mathematical function; without --symbol, only kernels of this op");
  command.add_option("--format", format,
                     "f32, or in and out as in f32:f16; without --symbol, only such kernels");
  add_filter_options(command, filter);
  command
      .add_option("--timeout", workers.timeout, "Seconds after which one call of a kernel counts as a hang")

      ->capture_default_str();
}

std::vector<Entry> KernelOptions::entries() const {
  if (!(workers.timeout > 0)) throw Error("--timeout takes a number of seconds above zero");
  const std::string op_name = op.empty() ? "" : find_op(op).name;
  const std::string format_name = format.empty() ? "" : Signature::parse(format).name();
  std::vector<Source> sources;
  if (!symbol.empty()) {
    if (libraries.size() > 1) throw Error("--symbol takes one --lib");
    if (call.empty())
      throw Error(
          "--symbol needs --call, such as scalar or in,out,n; lastbit never guesses how to call a function");
    if (op.empty() || format.empty())
      throw Error("--symbol needs {}", op.empty() ? "--op, such as exp" : "--format, such as f32");
    sources.push_back({.library = libraries[0],
                       .symbol = symbol,
                       .call = call,
                       .symbol_info = {.name = name.empty() ? symbol : name,
                                       .op = op_name,
                                       .format = format_name,
                                       .length_multiple = length_multiple}});
  } else if (libraries.empty()) {
    sources = built_in_sources();
  } else {
    for (const std::string& library : libraries)
      std::ranges::copy(module_sources(library), std::back_inserter(sources));
  }

  std::vector<Entry> entries = catalog(sources, filter, workers);
  std::erase_if(entries, [&](const Entry& entry) {
    return (!op.empty() && entry.info.op != op_name) || (!format.empty() && entry.info.format != format_name);
  });
  if (entries.empty())
    throw Error("none of these kernels is for {}/{}; `lastbit list` shows them", op.empty() ? "*" : op_name,
                format.empty() ? "*" : format_name);
  return entries;
}

}  // namespace lastbit
