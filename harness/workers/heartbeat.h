// Memory that a worker shares with its parent, which shows what it was doing if it dies or hangs.
#pragma once

#include <atomic>
#include <cstdint>

#include "harness/kernels/registers.h"

namespace lastbit {

struct Heartbeat {
  // Odd while foreign code runs.
  std::atomic<uint64_t> beats{0};

  // Read only once the worker is dead.
  uint64_t kernel = 0;  // Its place in the request.
  uint64_t visit = 0;   // How many of the unit's blocks were done.
  uint64_t block = 0;
  uint64_t length = 0;
  uint64_t lane = 0;

  template <class Foreign>
  void around(Foreign&& foreign) {
    beat();
    foreign();
    restore_fp_state();
    beat();
  }

 private:
  void beat() { beats.store(beats.load(std::memory_order_relaxed) + 1, std::memory_order_release); }
};

}  // namespace lastbit
