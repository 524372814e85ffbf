// Starts threads that may use MPFR and Arb.
#pragma once

#include <future>

namespace lastbit {

// Both libraries keep caches for each thread, which would leak at its end.
struct ThreadCaches {
  ~ThreadCaches();
};

template <class Work>
auto in_thread(Work work) {
  return std::async(std::launch::async, [work] {
    const ThreadCaches caches;
    return work();
  });
}

}  // namespace lastbit
