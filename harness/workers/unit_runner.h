// The loop at the heart of a run: generate a block, work out its answers, call each kernel, judge.
#pragma once

#include <memory>
#include <span>

#include "harness/workers/heartbeat.h"
#include "harness/workers/requests.h"
#include "reports/tally/tally.h"

namespace lastbit {

struct Contestant {
  const Kernel* kernel;
  const KernelRef* request;
  Tally tally{};
  std::map<size_t, const Kernel*> parts{};
};

struct UnitCost {
  uint64_t kernel_ticks;
  uint64_t mpfr_calls;
};

// One for each subject. It keeps models and input sets from one unit to the next.
class UnitRunner {
 public:
  virtual ~UnitRunner() = default;

  virtual UnitCost run(const Unit& unit, std::span<Contestant> contestants) = 0;
};

std::unique_ptr<UnitRunner> make_unit_runner(const Subject& subject, Heartbeat& heartbeat);

}  // namespace lastbit
