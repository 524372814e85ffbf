// Measures a tensor case, which is one unit: it runs each trial, and hands the outputs to the judge in
// blocks.
#pragma once

#include "harness/workers/unit_runner.h"

namespace lastbit {

std::unique_ptr<UnitRunner> make_tensor_runner(const Subject& subject, Heartbeat& heartbeat);

// Runs the trial that has the request's input. Every lane has that one output.
Returned repeat_trial(const Call& request, const Contestant& contestant, Heartbeat& heartbeat);

}  // namespace lastbit
