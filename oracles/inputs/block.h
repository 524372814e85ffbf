// The inputs of one kernel call, and arrays with a lane for each.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "oracles/formats/input.h"

namespace lastbit {

// Kernels may give other bits at another length, so this is the same on every machine and in every release.
constexpr uint32_t block_size = 2048;

// With room past the end for one vector, so that loops need no tail.
template <class T>
struct alignas(64) Lanes : std::array<T, block_size + 16> {};

// One argument of each lane.
struct Column {
  Bits first = 0;
  Bits step = 0;                 // 0 or 1.
  const Bits* listed = nullptr;  // If not, they are first, first + step, ...

  Bits operator[](uint32_t lane) const { return listed != nullptr ? listed[lane] : first + step * lane; }
  [[nodiscard]] bool is_constant() const { return listed == nullptr && step == 0; }

  // For one that ascends: the end of the lanes from `begin` to `count` that hold at most `last`.
  [[nodiscard]] uint32_t end_of(uint32_t begin, uint32_t count, Bits last) const {
    if (listed != nullptr)
      return static_cast<uint32_t>(std::upper_bound(listed + begin, listed + count, last) - listed);
    return step == 1 && last - first < count ? static_cast<uint32_t>(last - first) + 1 : count;
  }
};

// In ascending order.
struct InputBlock {
  uint64_t index = 0;
  uint32_t count = 0;  // Only a set's last block can be short.
  uint32_t arity = 1;
  std::array<Column, most_arguments> columns{};
  std::shared_ptr<const std::vector<Bits>> storage{};  // Of columns that no set holds.

  static InputBlock run(uint64_t index, Bits first) { return {index, block_size, 1, {Column{first, 1}}}; }
  static InputBlock of(const std::vector<Input>& inputs, size_t arity, uint64_t index = 0) {
    const auto storage = std::make_shared<std::vector<Bits>>(inputs.size() * arity);
    InputBlock block{index, static_cast<uint32_t>(inputs.size()), static_cast<uint32_t>(arity), {}, storage};
    for (size_t argument = 0; argument < arity; ++argument) {
      Bits* column = storage->data() + argument * inputs.size();
      for (size_t lane = 0; lane < inputs.size(); ++lane) column[lane] = inputs[lane][argument];
      block.columns[argument] = {column[0], 0, column};
    }
    return block;
  }

  [[nodiscard]] const Column& x() const { return columns[0]; }
  Input operator[](uint32_t lane) const {
    return {columns[0][lane], columns[1][lane], columns[2][lane], columns[3][lane]};
  }
  // Whether it is a full block of consecutive values of one argument.
  [[nodiscard]] bool is_run() const { return arity == 1 && x().step == 1 && count == block_size; }
};

}  // namespace lastbit
