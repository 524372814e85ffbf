// Holds one result to the rules that match it.
#pragma once

#include "reports/gate/budgets.h"
#include "reports/report/evidence.h"

namespace lastbit {

struct Failure {
  std::string message;
  std::optional<Example> example{};
  bool undecided = false;  // The report proves neither that it holds nor that it is broken.
};

// What one rule met in one result. Figures leave out the inputs that it excuses.
struct Usage {
  std::optional<Ulps> max_ulp;
  std::optional<Ulps> max_ulp_normal;
  uint64_t max_steps = 0;
  std::vector<uint64_t> allowed;  // For each allowance.
  std::map<Finding, std::vector<CountedRange>> unexcused;
  bool over_ulp = false;
};

struct Assessment {
  std::vector<Failure> failures;
  std::map<const Rule*, Usage> usage;
  std::set<InCell<Finding>> excused;
};

// For a measured result.
Assessment assess(Evidence evidence, const Budgets& budgets);

}  // namespace lastbit
