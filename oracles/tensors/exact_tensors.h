// The definition of right for a tensor case: its program in MPFR's intervals, an element at a time.
#pragma once

#include <map>
#include <unordered_map>

#include "oracles/exact/interval.h"
#include "oracles/tensors/trials.h"

namespace lastbit {

// It remembers the latest trial's elements, so it is for one thread.
class ExactTensors {
 public:
  explicit ExactTensors(std::vector<TensorTrial> its_trials) : trials(std::move(its_trials)) {}

  // Throws if no trial has this index.
  [[nodiscard]] size_t trial_of(Bits index) const;
  Interval output(Bits index, mpfr_prec_t precision);
  Interval element(size_t trial, size_t step, size_t index, mpfr_prec_t precision);
  const std::vector<double>& input(size_t trial, size_t node);

  const std::vector<TensorTrial> trials;

 private:
  void turn_to(size_t trial);
  Interval work_out(const Step& step, size_t index, mpfr_prec_t precision);
  Interval rounded(const Step& step, size_t index);
  std::optional<Interval> product_of_inputs(const Step& step, size_t left, size_t right);

  size_t trial_ = SIZE_MAX;
  std::map<size_t, std::vector<double>> inputs_;
  std::map<std::pair<size_t, mpfr_prec_t>, std::unordered_map<size_t, Interval>> known_;
  size_t known_count_ = 0;
};

}  // namespace lastbit
