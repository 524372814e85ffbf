// Calls a loaded kernel on whole tensors, and watches what it does around them.
#pragma once

#include <lastbit/kernel.h>

#include "harness/kernels/stage.h"

namespace lastbit {

CallTensors stage_tensors(const KernelInfo& info, lastbit_function function, void* context);
CallTensors stage_tensors(const KernelInfo& info, KernelCall elementwise);

}  // namespace lastbit
