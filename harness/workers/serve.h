// A worker process: it loads kernels, calls and judges them, and sends back only tallies.
#pragma once

#include "harness/workers/heartbeat.h"
#include "harness/workers/requests.h"

namespace lastbit {

// Answers requests until the parent goes. Returns the exit status.
int serve();

using LoadLibrary = std::function<const Library&(const Source&)>;
Returned perform(const Call& request, const LoadLibrary& load, Heartbeat& heartbeat);

}  // namespace lastbit
