// For a device that lastbit cannot run on: saves inputs for it, and judges the outputs that it recorded.
#pragma once

#include "harness/plan/measure.h"
#include "reports/gate/budgets.h"

namespace lastbit {

// As .npy, a raw dump or text, by the file's name. Returns how many.
uint64_t save_inputs(const Selection& selection, const std::string& path);

Report judge_recorded(const Selection& selection, const Host& host, const std::optional<Budgets>& budgets,
                      const MeasureOptions& options);

}  // namespace lastbit
