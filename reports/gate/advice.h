// Notes on the budgets themselves: rules that match nothing, stale allowances, and far too loose limits.
#pragma once

#include <span>

#include "reports/gate/assess.h"

namespace lastbit {

class Advice {
 public:
  void add(const Assessment& assessment);
  [[nodiscard]] std::vector<std::string> notes(const Budgets& budgets, std::span<const Report> reports) const;

 private:
  struct Total {
    Ulps max_ulp;
    std::vector<uint64_t> allowed;
  };

  std::map<const Rule*, Total> totals_;
};

}  // namespace lastbit
