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

// What tells two kinds of CPU apart that have one name, as they often do in a cloud.
std::string cpu_model();

std::filesystem::path program_path();

// The cores that this process may use.
unsigned usable_cores();

}  // namespace lastbit
