// Runs work on a pool of workers, and keeps a checkpoint of it.
#pragma once

#include "harness/plan/checkpoint.h"
#include "harness/plan/measure.h"

namespace lastbit {

// Returns a report for each piece of work. `checkpoint` may be null.
std::vector<Report> run_work(const std::vector<Work>& work, const MeasureOptions& options,
                             Checkpoint* checkpoint, const OnProgress& on_progress);

}  // namespace lastbit
