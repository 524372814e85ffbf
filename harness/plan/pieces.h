// Puts reports together: those of the groups in one run, and those of a run's shards.
#pragma once

#include "reports/report/report.h"

namespace lastbit {

// What one piece of a group has measured of one kernel.
struct PieceTally {
  uint32_t number = 0;
  uint32_t count = 1;
  Tally tally;
  std::optional<FindingReport> death;
};

// Concludes a result that has no figures yet, from its pieces in order, and adds it. If some are missing, the
// report keeps those that there are.
void add_result(Result result, const std::vector<PieceTally>& pieces, const InputSet& inputs, Report& report);

// For a result of which this shard has nothing.
void add_unmeasured(Result result, Report& report);

// The first has every result, if only unmeasured, in their order, and gives the whole its host and its
// record.
Report combine(std::vector<Report> reports);

// Throws unless they are different shards of one run.
Report merge_shards(std::vector<Report> reports);

}  // namespace lastbit
