// The signed error histogram, in whole steps from the correctly rounded result.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace lastbit {

// Where each bin but the first starts. They mirror each other about the bin for 0.
constexpr std::array<int32_t, 14> histogram_edges{-65536, -256, -16, -4, -2, -1,  0,
                                                  1,      2,    3,   5,  17, 257, 65537};

using Histogram = std::array<uint64_t, histogram_edges.size() + 1>;

constexpr size_t histogram_bin(int64_t steps) {
  return static_cast<size_t>(
      std::ranges::count_if(histogram_edges, [&](int32_t edge) { return edge <= steps; }));
}

}  // namespace lastbit
