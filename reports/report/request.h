// What a run was asked to measure. A report keeps it, so that `replay` can find the kernels, and `gate` can
// tell a case that was filtered out from one that went missing.
#pragma once

#include "oracles/formats/mode.h"
#include "reports/report/case_filter.h"
#include "reports/report/contract.h"
#include "reports/report/json.h"

namespace lastbit {

// As typed: each format reads them for itself.
struct InputChoice {
  std::string set = "quick";
  std::string range{};
  uint64_t seed = 0;
  std::string extra{};  // A file of inputs to add.
  uint64_t search = 500'000'000;
};

// Some kernels, in one mode: a command line's, or a suite's entry.
struct Selection {
  std::vector<std::string> libraries;
  std::string symbol;
  std::string call;
  std::string python;
  std::string interpreter;
  std::string tensors;
  bool served = false;  // By the process that started lastbit.
  std::string outputs;  // A file of them, instead of a kernel.
  std::vector<std::string> defined_targets;
  std::string name;
  std::string op;
  std::string format;
  std::string graph;  // A file of them.
  std::string mixed;  // The format to which the policy lowers them.
  CaseFilter filter;
  Contract contract;
  Mode mode;
  InputChoice inputs;
  std::string origin;  // For errors: "suite.json: entry 3".

  // Whether it is about one function, which it describes, and not about modules.
  [[nodiscard]] bool is_one_kernel() const {
    return !symbol.empty() || !python.empty() || !can_be_found_again();
  }
  [[nodiscard]] bool can_be_found_again() const { return !served && outputs.empty(); }
  [[nodiscard]] bool selects(const std::string& case_name, const std::string& target,
                             const std::string& its_op, const std::string& its_format) const;
};

struct Launch {
  std::string launcher;
  std::string worker;
  std::vector<std::string> environment;
};

struct Request {
  std::vector<Selection> selections;
  CaseFilter filter;  // Over all of them.
  Launch launch;
};

// In the words of a suite's entry, without what is the default.
Json write_selection(const Selection& selection);
Selection read_selection(const Json& json);

// A list where an entry takes one op, format or mode stands for an entry with each. Paths are taken from the
// suite's folder.
std::vector<Selection> read_suite(const std::filesystem::path& path);

Rounding find_rounding(std::string_view name);
void set_shape(TensorMode& mode, std::string_view shape);
// Whether the policy is to saturate.
bool find_overflow(std::string_view name);

}  // namespace lastbit
