// What this machine is and can run.
#pragma once

#include <filesystem>
#include <string>

#include "reports/report/report.h"

namespace lastbit {

const Host& this_host();

// Those of the space-separated features that this CPU lacks. Throws on a name that it does not know.
std::string missing_features(std::string_view features);

std::filesystem::path program_path();

// The cores that this process may use.
unsigned usable_cores();

}  // namespace lastbit
