// Additive checksums of residues, from which two reports alone can name an input where they differ.
//
// Inputs form rows of 16. Level k samples one row from each 8^k, and adds it to one of 8 groups of 16 cells.
// Whatever the density of differences, some level has cells that hold just one, and the difference of such
// a cell's sums gives its row and both residues.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "oracles/inputs/block.h"
#include "oracles/support/mix.h"

namespace lastbit {

struct Checksums {
  static constexpr uint32_t row_size = 16;
  static constexpr uint32_t rows_per_block = block_size / row_size;
  static constexpr uint32_t groups_per_level = 8;

  // Modulo 2^64, the sums of r, r * row, r * r and r * weight(row), for each column.
  enum Sum { plain, by_row, squared, by_weight, sum_count };
  struct alignas(64) Group : std::array<std::array<uint64_t, row_size>, sum_count> {};
  using Level = std::array<Group, groups_per_level>;

  std::vector<Level> levels;  // Empty while every residue is zero.

  // The last level has at most one row in each group.
  static constexpr uint32_t level_count(uint64_t set_size) {
    uint32_t count = 1;
    while (set_size > uint64_t{row_size} << (3 * count)) ++count;
    return count;
  }

  // A level's part number `part` has the rows whose number, shifted right by 3 * level, is `part`.
  static constexpr uint64_t sampled_row(uint32_t level, uint64_t part) {
    const uint32_t shift = 3 * level;
    return (part << shift) + ((mix(part / 2 * 16 + level) >> (part % 2 * 32)) & ((uint64_t{1} << shift) - 1));
  }
  // In turn, so that a run spreads out; from a start that varies, so that a periodic pattern does too.
  static constexpr uint32_t group_of(uint64_t part) {
    return (part + mix(part / rows_per_block)) % groups_per_level;
  }

  // The fingerprint that tells one difference from several.
  static constexpr uint32_t weight_in_block(uint32_t row) { return static_cast<uint32_t>(mix(row) >> 32); }
  static constexpr uint32_t weight_of_block(uint64_t block) {
    return static_cast<uint32_t>(mix(block) >> 32) | 1;
  }
  static constexpr int32_t weight(uint64_t row) {
    return static_cast<int32_t>(weight_in_block(row % rows_per_block) *
                                weight_of_block(row / rows_per_block));
  }

  // Residues of 64-bit outputs from this size on are replaced by a hash that is at least as large.
  static constexpr int64_t least_folded = 1 << 30;
  static constexpr int32_t fold(int64_t residue) {
    if (residue > -least_folded && residue < least_folded) return static_cast<int32_t>(residue);
    return static_cast<int32_t>(least_folded |
                                static_cast<int64_t>(mix(static_cast<uint64_t>(residue)) >> 34));
  }

  void add_block(uint64_t set_size, uint64_t block, const int32_t* residues);
  void merge(const Checksums& other);
};

}  // namespace lastbit
