// What a tensor case adds to a stored result.
#pragma once

#include "reports/report/report.h"

namespace lastbit {

// Both are for a measured result, whose other fields are set.
void write_tensor_fields(const Result& result, Json& json);
void read_tensor_fields(const Json& json, Result& result);

}  // namespace lastbit
