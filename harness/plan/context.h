// Finds a stored result's examples, and the arrays that they stood in.
#pragma once

#include "reports/report/evidence.h"

namespace lastbit {

struct Replayable {
  std::string label;
  Example example;
  enum { returned, died, unrecorded } record = returned;
  std::optional<Finding> finding{};
};

// Its worst errors and its findings; or those at one input, which may be any input of its set.
std::vector<Replayable> examples_of(Evidence result, std::optional<Input> input);

std::vector<Input> array_of(Evidence result, const Example& example);

}  // namespace lastbit
