// The libraries that a selection names.
#pragma once

#include "harness/kernels/kernel.h"
#include "reports/report/report.h"

namespace lastbit {

// Without --lib, the built-in ones.
std::vector<Source> sources_of(const Selection& selection, const Launch& launch);

}  // namespace lastbit
