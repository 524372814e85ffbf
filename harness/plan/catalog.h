// Finds the kernels that a command is about, and names their cases.
#pragma once

#include "harness/workers/worker.h"
#include "reports/report/report.h"

namespace lastbit {

// One case on one target.
struct Entry {
  std::string name;
  KernelRef kernel;
  KernelInfo info;
  Build build{};
  std::string skipped{};  // Why this CPU cannot run it.
  Mode mode{};
  size_t selection = 0;  // Which one it comes from.
  std::shared_ptr<const InputSpec> inputs{};
  std::string dependencies{};  // As a Description has them.

  [[nodiscard]] const std::string& target() const { return kernel.source.target; }
};

struct Catalog {
  Host host;
  std::vector<Entry> entries;  // By case, and then in the order of their targets.
  std::string cpu_kind{};      // Its model and its features.
};

// Throws if a selection, or the filter over all of them, leaves nothing.
Catalog catalog(const Request& request, Worker& worker);

// All that a selection's modules have, with no mode and no filter.
Catalog kernels_of(const Selection& selection, const Request& request, const WorkerOptions& options);

// It also puts the launch's variables into the environment.
WorkerOptions prepare_workers(const Launch& launch, WorkerOptions options);

}  // namespace lastbit
