// Decides whether reports pass. It fails closed: whatever cannot be shown to hold is a failure.
#pragma once

#include <span>

#include "reports/gate/assess.h"

namespace lastbit {

struct GateOptions {
  std::optional<Budgets> budgets;
  std::vector<Report> baselines;
  double slack_ulp = 0;
  std::vector<std::string> required_targets;
};

// On one result, or on something that is missing.
struct Ruling {
  std::string name;
  std::string target;
  std::optional<Evidence> evidence{};
  std::vector<Failure> failures{};
  std::string budget{};  // "1.5", or "correctly rounded".
  std::string change{};  // From the baseline.
};

struct Verdict {
  std::vector<Ruling> rulings;
  std::vector<std::string> notes;
  std::vector<std::string> budget_files;

  [[nodiscard]] bool passes() const {
    return std::ranges::all_of(rulings, [](const Ruling& ruling) { return ruling.failures.empty(); });
  }
};

Verdict gate(std::span<const Report> reports, const GateOptions& options);

}  // namespace lastbit
