// Gives each entry its inputs, and drops those that are left with none.
#pragma once

#include "harness/plan/catalog.h"

namespace lastbit {

// As the entry's selection has them, within its kernel's domain.
void choose_inputs(const std::vector<Selection>& selections, std::vector<Entry>& entries);

InputSpec choose_inputs(const InputChoice& choice, const KernelInfo& kernel);

// Each case gets those that it has in the report.
void repeat_inputs(const Report& report, std::vector<Entry>& entries);

}  // namespace lastbit
