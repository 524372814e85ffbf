// Budget files. reports/schema/budgets.schema.json describes them.
#pragma once

#include <filesystem>

#include "reports/report/report.h"

namespace lastbit {

struct Allowance {
  Finding kind;
  std::string range;  // As typed; empty for all inputs.
  std::optional<uint64_t> max_count;

  [[nodiscard]] std::vector<BitRange> inputs(const Format& format) const;
};

struct Rule {
  // Globs. An empty list selects everything.
  std::vector<std::string> match;
  std::vector<std::string> target;
  std::vector<std::string> cpu;
  std::vector<std::string> os;
  std::vector<std::string> arch;
  std::string range;

  std::optional<double> max_ulp;
  std::optional<double> max_ulp_normal;
  std::optional<double> max_roundoffs;
  std::optional<uint64_t> max_steps;
  bool correctly_rounded = false;
  std::optional<double> atol;
  std::optional<double> rtol;
  std::vector<Allowance> allow;
  std::vector<Finding> forbid;

  std::optional<uint64_t> max_apart;  // In steps, between machines. "any" is the largest number.
  bool may_skip = false;

  Json json;         // As written.
  std::string name;  // "rule 3 of budgets.json"

  [[nodiscard]] bool is_for(const Host& host) const;
  // A graph's node is matched only by a pattern that has "node=", since it is not what the graph's budget is
  // about.
  [[nodiscard]] bool names(const std::string& case_name) const;
  [[nodiscard]] bool has_tolerance() const { return atol || rtol; }
};

constexpr uint64_t any_distance = UINT64_MAX;

// The inputs that one rule decides, or that none does.
struct Region {
  BitRange inputs;
  const Rule* rule;

  [[nodiscard]] Tolerance tolerance() const {
    return {inputs, rule->atol.value_or(0), rule->rtol.value_or(0), rule->max_ulp.value_or(-1)};
  }
};

// What budgets need to know of a result, before or after it is measured.
struct Candidate {
  const Host& host;
  const std::string& name;
  const std::string& target;
  const Format& in;
};

struct Budgets {
  std::vector<Rule> rules;
  std::vector<std::string> files;

  void add_file(const std::filesystem::path& path);
  void add_rule(const Json& json, std::string name);

  // The last rule without a range that matches, and all with a range that match after it.
  [[nodiscard]] std::vector<const Rule*> rules_for(const Candidate& candidate) const;
  // All bit patterns, in ascending order. For each input the last matching rule wins, whole.
  [[nodiscard]] std::vector<Region> regions(const Candidate& candidate) const;
  // What a run must work out for its report to decide these.
  [[nodiscard]] Focus focus(const Candidate& candidate) const;
};

inline Candidate candidate_of(const Report& report, const Result& result) {
  return {report.host, result.name, result.target, *result.formats.in};
}

}  // namespace lastbit
