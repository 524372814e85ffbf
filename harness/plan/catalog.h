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
  std::shared_ptr<const InputSpec> inputs{};

  [[nodiscard]] const std::string& target() const { return kernel.source.target; }
};

struct Catalog {
  Host host;
  std::vector<Entry> entries;  // By case, and then in the order of their targets.
};

// Throws if the selection leaves nothing.
Catalog catalog(const Selection& selection, const WorkerOptions& options);

// With the selection's launcher. It also puts the selection's variables into the environment.
WorkerOptions prepare_workers(const Selection& selection, WorkerOptions options);

}  // namespace lastbit
