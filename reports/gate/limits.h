// Decides one limit of a rule for the inputs of one cell, as far as the report can.
#pragma once

#include "reports/gate/assess.h"

namespace lastbit {

enum class Limit { max_ulp, max_ulp_normal, max_steps };

struct Decision {
  enum { holds, undecided, broken } outcome = holds;
  // If broken: whose result shows it. Finding an input takes time, so that is left until one is shown.
  std::optional<Witness> witness{};
  std::optional<Example> example{};
  std::optional<Ulps> error{};
};

// `cell` has the inputs that the peak is taken over, which overlap the region's.
Decision decide(Limit limit, const Region& region, const Detail::CellPeak& peak, BitRange cell,
                Evidence evidence);

}  // namespace lastbit
