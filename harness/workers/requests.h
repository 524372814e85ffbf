// What the program asks of a worker, and what it gets back.
#pragma once

#include "harness/kernels/kernel.h"
#include "oracles/inputs/input_set.h"
#include "oracles/reference/reference.h"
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
  InputSpec inputs;
  Oracle oracle = Oracle::fast;

  [[nodiscard]] Exact exact() const { return {find_op(op), Signature::parse(format)}; }
  // A sweep too large to probe whole has the quick set probed beside it.
  [[nodiscard]] InputSpec probe_inputs() const {
    return {std::string(InputSpec::quick), inputs.seed, inputs.range};
  }
  bool operator==(const Subject&) const = default;
};

// A fixed slice of an input set. Its bounds never depend on jobs or timing.
struct Unit {
  uint64_t first_block = 0;
  uint64_t block_count = 0;
  bool sweep = true;  // If not, the blocks are those of the probes' own set.
  bool probe = true;
};

struct KernelRef {
  Source source;
  size_t index = 0;
  Focus focus{};
  uint64_t visits = UINT64_MAX;  // It sits out the unit's later blocks, the first of which killed it.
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

// Calls the kernel on one array, and is answered with its results. With `copies`, it calls it on an array of
// that many copies of each input in turn, and is answered with the first result of each.
struct Call {
  KernelRef kernel;
  std::vector<Bits> inputs;
  uint32_t copies = 0;
};

inline void to_json(nlohmann::json& json, const InputSpec& spec) {
  json = {spec.generator, spec.seed, spec.listed};
  if (spec.range) json.insert(json.end(), {spec.range->low, spec.range->high});
}
inline void from_json(const nlohmann::json& json, InputSpec& spec) {
  spec = {json.at(0), json.at(1)};
  json.at(2).get_to(spec.listed);
  if (json.size() > 3) spec.range = ValueRange{json.at(3), json.at(4)};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, op, format, inputs, oracle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, first_block, block_count, sweep, probe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, judge_target, launcher, worker)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BitRange, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, inputs, atol, rtol, max_ulp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Focus, cuts, tolerances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelRef, source, index, focus, visits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Describe, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measure, subject, unit, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, cpu_seconds, kernel_seconds, mpfr_calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, kernel, inputs, copies)

}  // namespace lastbit
