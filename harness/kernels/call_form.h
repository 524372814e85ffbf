// Adapts a plain C function to the kernel interface, by the form that --call names.
#pragma once

#include "harness/kernels/kernel.h"

namespace lastbit {

// Sets kernel.call, and what the form implies in kernel.info.
void adapt(std::string_view form, void* function, Kernel& kernel);

}  // namespace lastbit
