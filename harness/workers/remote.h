// Kernels in a lastbit-worker behind a launcher: under an emulator, or on another machine.
#pragma once

#include <memory>

#include "harness/kernels/kernel.h"

namespace lastbit {

// `launcher` is a shell command, to which the worker's path is appended. If a kernel dies over there, this
// process dies the same way, so that its parent sees a crash like any other.
std::unique_ptr<Machine> launch(const std::string& launcher, const std::string& worker);

}  // namespace lastbit
