// Options that several commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "harness/plan/catalog.h"
#include "reports/render/document.h"

namespace lastbit {

// A list option takes one value each time it is given, so that it cannot swallow a file name.
CLI::Option* add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                            const std::string& help);

void add_filter_options(CLI::App& command, CaseFilter& filter);

// Which kernels a command is about, and how they are called.
struct KernelOptions {
  Selection selection;  // The command line's own. A suite or a report may take its place.
  Request request;

  WorkerOptions workers;

  void add_to(CLI::App& command);
  // Only where they run.
  void add_launcher_options_to(CLI::App& command);
  // Makes `request` and `workers` ready for them.
  void prepare();
  // The same, and finds them with a worker of its own.
  Catalog find();
  // Unless the user named others, the kernels are those that a report was made with. Its launcher is a
  // command, which is never taken from a file.
  void default_to(const Report& report);
};

struct BudgetOptions {
  std::vector<std::string> files;
  std::map<std::string, double> limits;  // Of one rule for everything, by option.

  void add_to(CLI::App& command, bool with_limits);
  [[nodiscard]] std::optional<Budgets> load() const;
};

// How and where a command's findings are written.
struct OutputOptions {
  std::string form = "text";
  std::string file;

  void add_to(CLI::App& command);
  // Refuses to replace one of the command's own inputs.
  void check(const std::vector<std::vector<std::string>>& inputs) const;
  void write(std::string_view text) const;
  // In any form but JSON.
  void write(const Document& document, std::span<const Report> reports, const std::optional<Budgets>& budgets,
             bool all) const;
};

// Throws if `output` is one of these files.
void check_not_among(const std::string& output, const std::vector<std::vector<std::string>>& inputs);

// Throws if the filter selects none of their results.
void check_filter(const CaseFilter& filter, std::span<const Report> reports);
std::vector<Report> read_reports(const std::vector<std::string>& files, const CaseFilter& filter = {});

}  // namespace lastbit
