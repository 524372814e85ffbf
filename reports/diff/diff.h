// Pairs the results of several reports, or the targets of one, and compares them.
#pragma once

#include <span>

#include "reports/diff/difference.h"

namespace lastbit {

// Of one case.
struct Comparison {
  std::string name;
  std::vector<Evidence> members;

  std::string obstacle{};  // Why they are not comparable. Nothing below is then set.
  bool one_sided = false;  // The obstacle is that some report has no measured result.

  std::vector<std::vector<Evidence>> groups{};  // Each has the same outputs.
  bool nan_bits_differ = false;
  std::vector<Difference> differences{};  // Between each two groups.

  [[nodiscard]] bool same() const { return groups.size() == 1; }
};

std::vector<Comparison> compare(std::span<const Report> reports, const CaseFilter& filter, bool nan_bits);

}  // namespace lastbit
