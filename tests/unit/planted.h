// Right and wrong kernels for any op, made by distorting the right answers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/judge/judge.h"

namespace lastbit::testing {

struct Planted {
  std::string name;
  std::function<Bits(Bits x, Bits want)> result;
  const Format* out = nullptr;
};

std::vector<Planted> planted_kernels(const Exact& exact);

template <class Word>
Lanes<Word> results_of(const Planted& kernel, const InputBlock& inputs, const Lanes<Word>& want) {
  Lanes<Word> got{};
  for (uint32_t lane = 0; lane < inputs.count; ++lane)
    got[lane] = static_cast<Word>(
        kernel.out->decode(kernel.out->encode(kernel.result(inputs[lane][inputs.arity - 1], want[lane]))));
  return got;
}

// The first part in which they differ, or nothing.
std::string difference(const Tally& a, const Tally& b);

// A full block of consecutive inputs, at a seeded place in the binade.
InputBlock seeded_run(const Format& format, uint32_t binade, uint64_t seed);

// Round to nearest and the three directions.
std::vector<Mode> every_rounding();

// ci/oracle-lane sets it, for every binade and fresh places in them.
std::optional<uint64_t>& thorough_seed();

}  // namespace lastbit::testing
