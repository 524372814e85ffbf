// Which instruction set the harness's own vector code runs on. Results never depend on it.
#pragma once

#include <string>
#include <vector>

namespace lastbit {

// Those that this build and this CPU both have, best first.
std::vector<std::string> simd_targets();

void use_simd_target(std::string_view name);

}  // namespace lastbit
