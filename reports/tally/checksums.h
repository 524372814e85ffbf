// Additive checksums of residues, from which two reports alone can name an input where they differ.
//
// Inputs form rows of 16. Level k samples one row from each 8^k, and adds it to one of 8 groups of 16 cells.
// Whatever the density of differences, some level has cells that hold just one, and the difference of such
// a cell's sums gives its row and both residues.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <variant>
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

  // Level k divides the rows into parts of 8^k, and samples one row of each. Parts go to the groups in turn,
  // so that a run spreads out, but from a start that varies, so that a periodic pattern does too.
  struct Sampling {
    uint32_t level;
    uint64_t key;  // The same for all parts in a block.

    constexpr Sampling(uint32_t its_level, uint64_t part)
        : level(its_level), key(mix(part / (its_level == 0 ? rows_per_block : 16) * 16 + its_level)) {}

    [[nodiscard]] constexpr uint64_t row(uint64_t part) const {
      const uint32_t shift = 3 * level;
      return (part << shift) +
             (std::rotr(key, static_cast<int>(part % 16 * 4)) & ((uint64_t{1} << shift) - 1));
    }
    [[nodiscard]] constexpr uint32_t group(uint64_t part) const {
      return (part + (key >> 61)) % groups_per_level;
    }

    // The fingerprint that tells one difference from several. On level 0 it is a product, so that a block's
    // rows can be summed in 32 bits first.
    [[nodiscard]] constexpr int32_t block_weight() const {
      return static_cast<int32_t>(key >> 16 | 1) & INT32_MAX;
    }
    static constexpr int32_t weight_in_block(uint64_t row) {
      return static_cast<int32_t>(mix(row % rows_per_block / 8)) >> 8;
    }
    [[nodiscard]] constexpr int64_t weight(uint64_t row) const {
      if (level == 0) return int64_t{weight_in_block(row)} * block_weight();
      return static_cast<int32_t>(std::rotr(key, static_cast<int>(row % 64)) * (row | 1) >> 32);
    }
  };

  // Residues of 64-bit outputs from this size on are replaced by a hash that is at least as large.
  static constexpr int64_t least_folded = 1 << 30;
  static constexpr int32_t fold(int64_t residue) {
    if (residue > -least_folded && residue < least_folded) return static_cast<int32_t>(residue);
    return static_cast<int32_t>(least_folded |
                                static_cast<int64_t>(mix(static_cast<uint64_t>(residue)) >> 34));
  }

  // Residues up to this magnitude are quicker to add.
  static constexpr int64_t small_residue = 15;

  // A block's residues: any, small ones, or one for every lane.
  using Block = std::variant<const int32_t*, const int8_t*, int32_t>;

  void add_block(uint64_t set_size, uint64_t block, Block residues);
  void merge(const Checksums& other);
};

}  // namespace lastbit
