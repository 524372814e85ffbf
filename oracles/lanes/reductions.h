// The steps that work on whole numbers, a lane at a time.
#pragma once

#include "oracles/lanes/balls.h"

namespace lastbit {

// fmod or remainder, of arguments that are exact.
void reduce_modulo(Family family, const Balls& a, const Balls& b, Balls& out, uint32_t count);

// Turns angles into half turns from -1 to 1, as Payne and Hanek do.
class AngleReduction {
 public:
  explicit AngleReduction(bool half_turns) : half_turns_(half_turns) {}

  // Below this, angles are left in `small`. Each lane is NaN in the result that it does not go to.
  static constexpr double least_reduced = 8;
  void reduce(const Balls& angles, Balls& small, Balls& reduced, uint32_t count);

 private:
  // The first 192 bits of the fraction of 2^exponent / (2 pi).
  using Turns = std::array<uint64_t, 3>;
  const Turns& turns_of(int exponent);

  bool half_turns_;
  std::vector<std::optional<Turns>> turns_{2048};
};

}  // namespace lastbit
