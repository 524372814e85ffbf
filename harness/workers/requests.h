// What the program asks of a worker, and what it gets back.
#pragma once

#include "harness/kernels/kernel.h"
#include "oracles/inputs/input_set.h"
#include "oracles/reference/reference.h"
#include "reports/tally/cause.h"
#include "reports/tally/focus.h"

namespace lastbit {

// Where a worker finds its socket and its heartbeat.
constexpr int worker_socket = 3;
constexpr int worker_heartbeat = 4;

// The first request. Answered with a MachineInfo.
struct Setup {
  std::string judge_target{};  // Empty for the best.
  std::string launcher{};      // With `worker`, the kernels run in that program.
  std::string worker{};
};

// What the kernels that share a reference have in common.
struct Subject {
  std::string op;
  std::string format;
  Mode mode;
  InputSpec inputs;
  Oracle oracle = Oracle::fast;

  [[nodiscard]] Exact exact() const { return {find_op(op), Signature::parse(format), mode}; }
  // A sweep too large to probe whole has the quick set probed beside it.
  [[nodiscard]] InputSpec probe_inputs() const {
    return {std::string(InputSpec::quick), inputs.seed, inputs.ranges};
  }
  // For people, who would not want a graph's whole text.
  [[nodiscard]] std::string short_op() const { return op.substr(0, op.find(' ')); }
  bool operator==(const Subject&) const = default;
};

// A fixed part of the work. Its bounds never depend on jobs or timing.
struct Unit {
  enum class Kind { sweep, probe, search, explain };
  Kind kind = Kind::sweep;
  // Blocks of the input set. For a search, the chain's number and its effort.
  uint64_t first = 0;
  uint64_t count = 0;
  bool probed_apart = false;  // Whether the probes have a set of their own, which `explain` then takes too.
  bool alone = false;         // For `explain`: the sweep is in other shards, so it finds its own suspects.
};

// The kernel for one node of a graph.
struct Part {
  Source source;
  size_t index = 0;
};

struct KernelRef {
  Source source;
  size_t index = 0;
  Focus focus{};
  uint64_t visits = UINT64_MAX;  // It sits out the unit's later blocks, the first of which killed it.
  std::vector<Input> lead{};     // For a search, at most one.
  std::vector<Explanation> suspects{};
  std::map<size_t, Part> parts{};  // For a graph, by node.
  bool singly = false;             // It died among several blocks, so now it gets one at a time.
};

// Answered with a Description.
struct Describe {
  Source source;
};

// Answered with a Measurement, and each kernel's tally attached.
struct Measure {
  Subject subject;
  Unit unit;
  std::vector<KernelRef> kernels;
};
struct Measurement {
  double cpu_seconds = 0;
  double kernel_seconds = 0;
  uint64_t mpfr_calls = 0;
};

// Calls the kernel on one array. With `each_alone`, it calls it on an array of copies of each input in turn,
// and keeps the first element of each.
struct Call {
  KernelRef kernel;
  Mode mode;
  Layout layout;
  uint32_t arity = 1;
  std::vector<Input> inputs;
  bool each_alone = false;
  // Of a tensor case, whose one input names the output that is wanted.
  std::string tensor_op{};
  std::string tensor_format{};
};

struct Returned {
  std::vector<Bits> results;
  std::vector<Faults> faults;
};

}  // namespace lastbit
