// The libraries that a selection names.
#pragma once

#include "harness/kernels/kernel.h"
#include "reports/report/report.h"

namespace lastbit {

// Without --lib or --python, the built-in ones.
std::vector<Source> sources_of(const Selection& selection, const Request& request);

// What the options say of a selection's one kernel.
KernelInfo describe_kernel(const Selection& selection, const std::string& usual_name);

}  // namespace lastbit
