// Turns a finished tally into a result's figures.
#pragma once

#include "reports/report/report.h"

namespace lastbit {

// Fills in all that the tally decides, and stores the result's detail in the report.
void conclude(const Tally& tally, const InputSet& inputs, Result& result, Report& report);

}  // namespace lastbit
