// Finds the kernels that a command is about, and names their cases.
#pragma once

#include <filesystem>

#include "harness/workers/worker.h"
#include "reports/report/case_filter.h"
#include "reports/report/report.h"

namespace lastbit {

// One case on one target.
struct Entry {
  std::string name;
  KernelRef kernel;
  KernelInfo info;
  Build build{};
  std::string skipped{};  // Why this CPU cannot run it.

  [[nodiscard]] const std::string& target() const { return kernel.source.target; }
};

std::vector<Source> built_in_sources();

// A folder made by lastbit_add_kernels(), or one module.
std::vector<Source> module_sources(const std::filesystem::path& path);

// By case, and then in the sources' order. Throws if the selection leaves nothing.
std::vector<Entry> catalog(const std::vector<Source>& sources, const CaseFilter& filter,
                           const WorkerOptions& options);

}  // namespace lastbit
