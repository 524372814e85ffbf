// The fast oracle for a tensor case: its program on whole tensors, in doubles with proved radii.
#pragma once

#include <list>

#include "oracles/lanes/lane_model.h"
#include "oracles/tensors/exact_tensors.h"

namespace lastbit {

// Each value is within its radius of its middle. A NaN is the value. With an infinite radius, nothing is
// known.
struct Approximation {
  std::vector<double> middle;
  std::vector<double> radius{};
};

class FastTensors {
 public:
  explicit FastTensors(ExactTensors& exact) : exact_(exact) {}

  // Forgets all values.
  void turn_to(size_t trial);
  // Worked out when it is first asked for. Those of inputs and of rounded steps are exact, infinities too.
  const Approximation& of(size_t step);
  // Other values for a step, before any that depend on it are asked for.
  void replace(size_t step, std::vector<double> values);

 private:
  Approximation work_out(size_t number);
  Approximation map(const Step& step);
  Approximation rounded(size_t number);
  LaneModel& model_of(const Step& step);

  struct Model {
    Op op{"", 0.0};
    std::optional<LaneModel> lanes{};
  };

  ExactTensors& exact_;
  size_t trial_ = 0;
  const Program* program_ = nullptr;
  std::vector<std::optional<Approximation>> steps_;
  std::list<Model> models_;
};

}  // namespace lastbit
