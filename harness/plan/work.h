// Cuts a run into pieces of work, and deals them out to shards. All shards of a run work out the same.
#pragma once

#include "harness/plan/catalog.h"

namespace lastbit {

struct Shard {
  uint64_t number = 1;
  uint64_t count = 1;

  // "3/8".
  static Shard parse(const std::string& text);
};

// The kernels that share a reference, and one of so many runs of their units.
struct Work {
  Subject subject;
  std::vector<const Entry*> entries;
  uint32_t piece = 0;
  uint32_t pieces = 1;
};

// In the order in which it is best started.
std::vector<Work> plan_work(const std::vector<Entry>& entries, Oracle oracle, Shard shard);

// The same for all shards of a run, wherever its files lie.
Shards identify_run(const Catalog& catalog, Shard shard);

}  // namespace lastbit
