// Compares two files of values by position, with no op and no oracle.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

struct DumpDifference {
  struct At {
    uint64_t index;
    std::array<Bits, 2> values;
  };

  std::array<std::string, 2> names;
  const Format* format;
  uint64_t size = 0;
  uint64_t differing = 0;
  uint64_t only_nan_bits = 0;  // Among those, if they count.
  uint64_t one_nan = 0;
  std::vector<At> first{};
  std::optional<At> farthest{};  // Of two numbers.
};

DumpDifference compare_dumps(const std::array<std::string, 2>& names, const Format& format, bool nan_bits,
                             size_t most_listed);

}  // namespace lastbit
