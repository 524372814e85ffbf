// Memory that a worker shares with its parent, which shows what it was doing if it dies or hangs.
#pragma once

#include <atomic>

#include "oracles/inputs/window.h"
#include "reports/tally/layout.h"

namespace lastbit {

struct Activity {
  bool ahead = false;   // Whether it was calling several blocks at once.
  uint64_t kernel = 0;  // Its place in the request.
  uint64_t visit = 0;   // How many of the unit's blocks were done.
  uint64_t block = 0;
  Window window{};  // Which the block is drawn from, in a search.
  Layout layout{};
  uint32_t lane = 0;
};

struct Heartbeat {
  // Odd while foreign code runs.
  std::atomic<uint64_t> beats{0};
  std::atomic<bool> loading{false};
  Activity activity;  // Read only once the worker is dead.

  template <class Foreign>
  void around(Foreign&& foreign) {
    beat();
    foreign();
    beat();
  }

 private:
  void beat() { beats.store(beats.load(std::memory_order_relaxed) + 1, std::memory_order_release); }
};

}  // namespace lastbit
