// Adapts a plain C function to the kernel interface, by the form that --call names.
#pragma once

#include "harness/kernels/stage.h"

namespace lastbit {

// It also sets what the form implies in `info`.
KernelCall adapt(std::string_view form, void* function, void* params, KernelInfo& info);

}  // namespace lastbit
