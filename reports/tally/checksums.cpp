#include "reports/tally/checksums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reports/tally/checksums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

using Weights = std::array<uint32_t, Checksums::rows_per_block>;

constexpr Weights weights_in_block = [] {
  Weights weights{};
  for (uint32_t row = 0; row < weights.size(); ++row) weights[row] = Checksums::weight_in_block(row);
  return weights;
}();

// Adds `count` rows of a block, 8 apart.
template <uint32_t count>
HWY_INLINE void add_rows(const int32_t* residues, const Weights& weights, uint64_t first_row,
                         Checksums::Group& group) {
  const Longs d;
  const hn::ScalableTag<int32_t> halves;
  const auto start = static_cast<uint32_t>(first_row % Checksums::rows_per_block);
  for (size_t column = 0; column < Checksums::row_size; column += hn::Lanes(d)) {
    const auto sum = [&](Checksums::Sum kind) { return reinterpret_cast<int64_t*>(&group[kind][column]); };
    auto plain = hn::LoadU(d, sum(Checksums::plain));
    auto by_row = hn::LoadU(d, sum(Checksums::by_row));
    auto squared = hn::LoadU(d, sum(Checksums::squared));
    auto by_weight = hn::LoadU(d, sum(Checksums::by_weight));
    auto row_number = hn::Set(halves, static_cast<int32_t>(first_row));
#pragma GCC unroll 16
    for (size_t i = 0; i < count; ++i, row_number += hn::Set(halves, 8)) {
      const size_t row = start + 8 * i;
      const auto wide = hn::PromoteTo(
          d, hn::LoadU(hn::Rebind<int32_t, Longs>(), residues + row * Checksums::row_size + column));
      const auto residue = hn::BitCast(halves, wide);
      plain += wide;
      by_row += hn::MulEven(residue, row_number);
      squared += hn::MulEven(residue, residue);
      by_weight += hn::MulEven(residue, hn::Set(halves, static_cast<int32_t>(weights[row])));
    }
    hn::StoreU(plain, d, sum(Checksums::plain));
    hn::StoreU(by_row, d, sum(Checksums::by_row));
    hn::StoreU(squared, d, sum(Checksums::squared));
    hn::StoreU(by_weight, d, sum(Checksums::by_weight));
  }
}

void add_block_to(std::vector<Checksums::Level>& levels, uint64_t block, const int32_t* residues) {
  Weights weights = weights_in_block;
  for (uint32_t& weight : weights) weight *= Checksums::weight_of_block(block);

  const uint64_t first_row = block * Checksums::rows_per_block;
  const uint64_t end_row = first_row + Checksums::rows_per_block;
  for (uint64_t row = first_row; row < first_row + Checksums::groups_per_level; ++row) {
    add_rows<Checksums::rows_per_block / 8>(residues, weights, row, levels[0][Checksums::group_of(row)]);
  }
  for (uint32_t level = 1; level < levels.size(); ++level) {
    for (uint64_t part = first_row >> (3 * level); part <= (end_row - 1) >> (3 * level); ++part) {
      const uint64_t row = Checksums::sampled_row(level, part);
      if (row >= first_row && row < end_row)
        add_rows<1>(residues, weights, row, levels[level][Checksums::group_of(part)]);
    }
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(add_block_to);

void Checksums::add_block(uint64_t set_size, uint64_t block, const int32_t* residues) {
  if (levels.empty()) levels.resize(level_count(set_size));
  HWY_DYNAMIC_DISPATCH(add_block_to)(levels, block, residues);
}

void Checksums::merge(const Checksums& other) {
  levels.resize(std::max(levels.size(), other.levels.size()));
  for (size_t level = 0; level < other.levels.size(); ++level) {
    for (size_t group = 0; group < groups_per_level; ++group) {
      for (size_t sum = 0; sum < sum_count; ++sum) {
        for (size_t column = 0; column < row_size; ++column) {
          levels[level][group][sum][column] += other.levels[level][group][sum][column];
        }
      }
    }
  }
}

}  // namespace lastbit
#endif
