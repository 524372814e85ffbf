// Gives each entry its inputs, and drops those that are left with none.
#pragma once

#include "harness/plan/catalog.h"

namespace lastbit {

// As typed: each format reads them for itself.
struct InputChoice {
  std::string inputs = "quick";
  std::string range{};
  uint64_t seed = 0;
};

void choose_inputs(const InputChoice& choice, std::vector<Entry>& entries);

// Each case gets those that it has in the report.
void repeat_inputs(const Report& report, std::vector<Entry>& entries);

}  // namespace lastbit
