// The inputs of one kernel call, and arrays with a lane for each.
#pragma once

#include <array>

#include "oracles/formats/format.h"

namespace lastbit {

// Kernels may give other bits at another length, so this is the same on every machine and in every release.
constexpr uint32_t block_size = 2048;

// With room past the end for one vector, so that loops need no tail.
template <class T>
struct alignas(64) Lanes : std::array<T, block_size + 16> {};

// In ascending order of their bit patterns.
struct InputBlock {
  uint64_t index = 0;
  uint32_t count = 0;  // Only a set's last block can be short.
  Bits first = 0;
  const Bits* listed = nullptr;  // Null if they are first, first + 1, ...

  Bits operator[](uint32_t lane) const { return listed != nullptr ? listed[lane] : first + lane; }

  // The end of the lanes from `begin` on whose inputs are at most `last`.
  [[nodiscard]] uint32_t end_of(uint32_t begin, Bits last) const {
    if (listed == nullptr) return last - first < count ? static_cast<uint32_t>(last - first) + 1 : count;
    while (begin < count && listed[begin] <= last) ++begin;
    return begin;
  }
};

}  // namespace lastbit
