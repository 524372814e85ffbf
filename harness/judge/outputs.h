// A kernel's results for a block, and how they were obtained.
#pragma once

#include "reports/tally/tally.h"

namespace lastbit {

template <class Word>
struct Outputs {
  const InputBlock* inputs;
  const Word* got;  // With a vector's room after the block.
  // These lanes went through the kernel, in consecutive arrays of this layout.
  Layout layout{};
  uint32_t begin = 0;
  uint32_t end = inputs->count;

  [[nodiscard]] Example example(uint32_t lane, Bits want) const {
    return {(*inputs)[lane], got[lane], want, layout, (lane - begin) % layout.length};
  }
};

}  // namespace lastbit
