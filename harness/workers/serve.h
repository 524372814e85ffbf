// A worker process: it loads kernels, calls and judges them, and sends back only tallies.
#pragma once

namespace lastbit {

// Answers requests until the parent goes. Returns the exit status.
int serve();

}  // namespace lastbit
