// Options that several commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "harness/plan/catalog.h"

namespace lastbit {

// A list option takes one value each time it is given, so that it cannot swallow a file name.
CLI::Option* add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                            const std::string& help);

void add_filter_options(CLI::App& command, CaseFilter& filter);

// Which kernels a command is about, and how they are called.
struct KernelOptions {
  std::vector<std::string> libraries;
  std::string symbol;
  std::string call;
  std::string name;
  std::string op;
  std::string format;
  uint32_t length_multiple = 1;
  CaseFilter filter;
  WorkerOptions workers;

  void add_to(CLI::App& command);
  [[nodiscard]] std::vector<Entry> entries() const;
};

}  // namespace lastbit
