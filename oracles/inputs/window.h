// A small box of inputs, from which a search draws blocks.
#pragma once

#include "oracles/inputs/block.h"
#include "oracles/inputs/range.h"

namespace lastbit {

struct Window {
  std::array<BitRange, most_arguments> sides{};
  uint64_t seed = 0;

  // Spread over the whole box, with the first argument ascending.
  [[nodiscard]] InputBlock block(uint64_t index, size_t arity) const;
};

}  // namespace lastbit
