#include "oracles/ops/thread.h"

#include "oracles/ops/ball.h"

namespace lastbit {

ThreadCaches::~ThreadCaches() { flint_cleanup(); }  // It frees MPFR's too.

}  // namespace lastbit
