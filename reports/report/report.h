// What a run measured, as it is stored. reports/schema/report.schema.json describes the file.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oracles/inputs/input_set.h"
#include "reports/report/host.h"
#include "reports/report/request.h"
#include "reports/tally/tally.h"

namespace lastbit {

// The binary that held a kernel.
struct Build {
  std::string hash;
  std::string file;
  std::string compiler;
  std::string flags;
  std::set<std::string> libraries;
};

// Of all kernels that shared a reference.
struct Cost {
  std::string op;
  std::string format;
  double cpu_seconds = 0;
  double kernel_seconds = 0;
  uint64_t mpfr_calls = 0;
};

// All that may differ between two runs with the same results.
struct RunRecord {
  std::string version;
  std::string started;
  double seconds = 0;
  unsigned jobs = 0;
  std::string oracle;
  std::string judge_target;
  std::string mpfr;
  std::vector<Cost> costs{};
  Request request{};
};

struct InputSetRecord {
  InputSpec spec;  // Without the listed inputs: see spec_of().
  uint64_t size = 0;
  std::string digest;
};

// `count` of the inputs from `first` to `last`, in the order of their bit patterns.
struct CountedRange {
  Bits first;
  Bits last;
  uint64_t count;
};

struct FindingReport {
  Finding kind;
  uint64_t count = 0;
  std::vector<CountedRange> ranges{};
  Example example{};
  Bits other = 0;        // As Occurrences has it.
  std::string reason{};  // For `crash` and `timeout`, whose example has no result.

  [[nodiscard]] bool fatal() const { return kind == Finding::crash || kind == Finding::timeout; }
};

struct Worst {
  Ulps error;
  Example example;
};

enum class Status { complete, incomplete, skipped };
constexpr std::array<std::string_view, 3> status_names{"complete", "incomplete", "skipped"};

struct Result {
  std::string name;  // Of the case.
  std::string target;
  std::string op;
  Signature formats;
  Status status = Status::complete;
  std::string reason{};  // If skipped. Nothing below the mode is then set.
  Mode mode{};

  std::string build{};
  Contract contract{};
  InputSetRecord input_set{};
  uint64_t inputs = 0;
  bool exhaustive = false;
  uint64_t unjudged = 0;
  uint64_t probed = 0;
  uint64_t searched = 0;

  // Empty if no result has a numeric error.
  std::optional<Worst> worst{};
  std::optional<Worst> worst_normal{};
  uint64_t max_steps = 0;
  uint64_t misrounded = 0;
  Histogram histogram{};
  std::vector<FindingReport> findings{};
  std::vector<Explanation> causes{};
  std::optional<TensorFigures> tensor{};

  std::string digest{};  // With all NaNs as one.
  std::string digest_with_nan_bits{};
  std::string probe_digest{};  // Zero if the probes gave what the sweep did.
  std::string detail{};        // Its key in Report::details.

  [[nodiscard]] size_t arity() const { return find_op(op).arity; }
  [[nodiscard]] const FindingReport* finding(Finding kind) const {
    const auto found = std::ranges::find(findings, kind, &FindingReport::kind);
    return found != findings.end() ? &*found : nullptr;
  }
  [[nodiscard]] uint64_t count_of(Finding kind) const {
    return finding(kind) != nullptr ? finding(kind)->count : 0;
  }
  [[nodiscard]] bool of_tensors() const { return formats.in->element != nullptr; }
};

// Of a run that is cut into shards, until all are merged. Its results that other shards have a part in are
// incomplete.
struct Shards {
  uint64_t count = 1;
  std::set<uint64_t> present;  // From 1 up.
  // Hashes of what all must share.
  std::string cpu;
  std::string kernels;
  std::string plan;
};

struct Report {
  Host host;
  RunRecord run{};
  std::map<std::string, Build> builds{};
  std::vector<Result> results{};
  // Bulky, shared by the results that agree, and unpacked only on demand: see detail.h.
  std::map<std::string, Json> details{};
  std::map<std::string, std::string> input_lists{};  // Packed, by the digest of the set.
  std::optional<Shards> shards{};
  // What those incomplete results will be made of, by case and target. Only the version that packed them
  // reads them.
  std::map<std::string, std::vector<std::string>> pieces{};
  std::string path{};  // Where it was read from or goes to.
};

// Records which inputs a result has, and gets them back.
InputSetRecord record_inputs(const InputSpec& spec, const InputSet& inputs, Report& report);
InputSpec spec_of(const Result& result, const Report& report);

}  // namespace lastbit
