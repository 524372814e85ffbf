// What this machine is and can run.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "reports/report/host.h"

namespace lastbit {

const Host& this_host();

// All that lastbit knows of this architecture, and whether the CPU has them.
std::map<std::string, bool> cpu_features();

std::filesystem::path program_path();

// The cores that this process may use.
unsigned usable_cores();

}  // namespace lastbit
