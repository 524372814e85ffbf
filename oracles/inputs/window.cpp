#include "oracles/inputs/window.h"

#include "oracles/support/mix.h"

namespace lastbit {

InputBlock Window::block(uint64_t index, size_t arity) const {
  const auto storage = std::make_shared<std::vector<Bits>>(arity * block_size);
  InputBlock block{index, block_size, static_cast<uint32_t>(arity), {}, storage};
  for (size_t argument = 0; argument < arity; ++argument) {
    const auto [first, last] = sides[argument];
    Bits* column = storage->data() + argument * block_size;
    // One in each of 2,048 equal parts of the first side, at places that go up by a random step.
    const uint64_t step = mix(seed, argument) | 1;
    uint64_t place = mix(mix(seed, argument), index);
    for (uint64_t lane = 0; lane < block_size; ++lane, place += step) {
      const uint64_t share =
          argument == 0 ? lane * (UINT64_MAX / block_size + 1) + place / block_size : mix(place);
      column[lane] = first + below(last - first + 1, share);
    }
    block.columns[argument] = {column[0], 0, column};
  }
  return block;
}

}  // namespace lastbit
