#include "reports/tally/checksums.h"

#include <numeric>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reports/tally/checksums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

using Group = Checksums::Group;
using Sampling = Checksums::Sampling;
using Ints = hn::ScalableTag<int32_t>;

constexpr size_t rows_per_group = Checksums::rows_per_block / Checksums::groups_per_level;
constexpr size_t group_stride = size_t{Checksums::groups_per_level} * Checksums::row_size;

constexpr auto weights_in_block = [] {
  std::array<int32_t, rows_per_group> weights{};
  for (size_t i = 0; i < rows_per_group; ++i) weights[i] = Sampling::weight_in_block(8 * i);
  return weights;
}();

template <class Tag, class Residue>
HWY_INLINE hn::Vec<Tag> load_ints(Tag d, const Residue* values) {
  const auto loaded = hn::LoadU(hn::Rebind<Residue, Tag>(), values);
  if constexpr (sizeof(Residue) == 1) {
    return hn::PromoteTo(d, loaded);
  } else {
    return loaded;
  }
}

template <class Residue>
HWY_INLINE hn::Vec<Longs> load_long(const Residue* values) {
  return hn::PromoteTo(Longs(), load_ints(hn::Rebind<int32_t, Longs>(), values));
}

// Stands for an array of one value.
struct Repeated {
  int32_t residue;
  Repeated operator+(size_t /*lanes*/) const { return *this; }
};

HWY_INLINE hn::Vec<Longs> load_long(Repeated values) { return hn::Set(Longs(), values.residue); }

// For lanes that fit 32 bits.
HWY_INLINE hn::Vec<Longs> times(hn::Vec<Longs> small, int64_t factor) {
  return hn::MulEven(hn::BitCast(Ints(), small), hn::Set(Ints(), static_cast<int32_t>(factor)));
}

// For any lanes, and a factor from 0 to 2^31.
HWY_INLINE hn::Vec<Longs> long_times(hn::Vec<Longs> lanes, int64_t factor) {
  const hn::ScalableTag<uint32_t> d;
  const auto low = hn::MulEven(hn::BitCast(d, lanes), hn::Set(d, static_cast<uint32_t>(factor)));
  return hn::BitCast(Longs(), low) + hn::ShiftLeft<32>(times(shift_right(lanes, 32), factor));
}

HWY_INLINE hn::Vec<Longs> square(hn::Vec<Longs> small) {
  return hn::MulEven(hn::BitCast(Ints(), small), hn::BitCast(Ints(), small));
}

HWY_INLINE void add_to(Group& group, Checksums::Sum sum, size_t column, hn::Vec<Longs> terms) {
  auto* cells = reinterpret_cast<int64_t*>(&group[sum][column]);
  hn::Store(hn::Load(Longs(), cells) + terms, Longs(), cells);
}

// Down the columns of a group's 16 rows. Summing the running sums weights each row by its distance from the
// end, which saves multiplying by its number.
struct RowSums {
  hn::Vec<Longs> plain;
  hn::Vec<Longs> running;
  hn::Vec<Longs> squared;
  hn::Vec<Longs> weighted;
};

HWY_INLINE RowSums sum_rows(const int32_t* residues) {
  const auto zero = hn::Zero(Longs());
  RowSums sums{zero, zero, zero, zero};
#pragma GCC unroll 1  // Unrolled, GCC spills the products.
  for (size_t i = 0; i < rows_per_group; ++i) {
    const auto residue = load_long(residues + i * group_stride);
    sums.plain += residue;
    sums.running += sums.plain;
    sums.squared += square(residue);
    sums.weighted += times(residue, weights_in_block[i]);
  }
  return sums;
}

HWY_INLINE RowSums sum_rows(Repeated residues) {
  constexpr int32_t all_weights = std::ranges::fold_left(weights_in_block, 0, std::plus());
  const auto residue = load_long(residues);
  return {times(residue, rows_per_group), times(residue, rows_per_group * (rows_per_group + 1) / 2),
          long_times(square(residue), rows_per_group), times(residue, all_weights)};
}

template <class Residues>
HWY_INLINE void add_rows(Residues residues, int64_t end_row, int64_t block_weight, Group& group) {
  for (size_t column = 0; column < Checksums::row_size; column += hn::Lanes(Longs())) {
    const RowSums sums = sum_rows(residues + column);
    add_to(group, Checksums::plain, column, sums.plain);
    add_to(group, Checksums::by_row, column,
           long_times(sums.plain, end_row) - hn::ShiftLeft<3>(sums.running));
    add_to(group, Checksums::squared, column, sums.squared);
    add_to(group, Checksums::by_weight, column, long_times(sums.weighted, block_weight));
  }
}

// The same sums fit 32 bits if the residues are small.
HWY_INLINE void add_rows(const int8_t* residues, int64_t end_row, int64_t block_weight, Group& group) {
  const Ints d;
  alignas(64) std::array<std::array<int32_t, Checksums::row_size>, Checksums::sum_count>
      sums;  // NOLINT: written next.
  for (size_t column = 0; column < Checksums::row_size; column += hn::Lanes(d)) {
    auto plain = hn::Zero(d);
    auto running = hn::Zero(d);
    auto squared = hn::Zero(d);
    auto weighted = hn::Zero(d);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows_per_group; ++i) {
      const auto residue = load_ints(d, residues + i * group_stride + column);
      plain += residue;
      running += plain;
      squared += residue * residue;
      weighted += residue * hn::Set(d, weights_in_block[i]);
    }
    hn::Store(plain, d, &sums[Checksums::plain][column]);
    hn::Store(hn::ShiftLeft<3>(running), d, &sums[Checksums::by_row][column]);
    hn::Store(squared, d, &sums[Checksums::squared][column]);
    hn::Store(weighted, d, &sums[Checksums::by_weight][column]);
  }
  for (size_t column = 0; column < Checksums::row_size; column += hn::Lanes(Longs())) {
    const auto plain = load_long(&sums[Checksums::plain][column]);
    add_to(group, Checksums::plain, column, plain);
    add_to(group, Checksums::by_row, column,
           times(plain, end_row) - load_long(&sums[Checksums::by_row][column]));
    add_to(group, Checksums::squared, column, load_long(&sums[Checksums::squared][column]));
    add_to(group, Checksums::by_weight, column,
           times(load_long(&sums[Checksums::by_weight][column]), block_weight));
  }
}

// The sampled rows of `count` parts, which are 8 apart and so share a group.
template <size_t count, class Residues>
HWY_INLINE void add_parts(Residues block, const Sampling& sampling, uint64_t part, Checksums::Level& level) {
  Group& group = level[sampling.group(part)];
  for (size_t column = 0; column < Checksums::row_size; column += hn::Lanes(Longs())) {
    auto plain = hn::Zero(Longs());
    auto by_row = plain;
    auto squared = plain;
    auto weighted = plain;
    for (size_t i = 0; i < count; ++i) {
      const uint64_t row = sampling.row(part + 8 * i);
      const auto residue = load_long(block + row % Checksums::rows_per_block * Checksums::row_size + column);
      plain += residue;
      by_row += times(residue, static_cast<int64_t>(row));
      squared += square(residue);
      weighted += times(residue, sampling.weight(row));
    }
    add_to(group, Checksums::plain, column, plain);
    add_to(group, Checksums::by_row, column, by_row);
    add_to(group, Checksums::squared, column, squared);
    add_to(group, Checksums::by_weight, column, weighted);
  }
}

template <class Residues>
HWY_NOINLINE void add_levels(std::span<Checksums::Level> levels, uint64_t block, Residues residues) {
  const uint64_t first_row = block * Checksums::rows_per_block;
  const uint64_t end_row = first_row + Checksums::rows_per_block;
  const Sampling every_row(0, first_row);
  for (uint64_t row = 0; row < Checksums::groups_per_level; ++row) {
    add_rows(residues + row * Checksums::row_size, static_cast<int64_t>(end_row + row),
             every_row.block_weight(), levels[0][every_row.group(row)]);
  }
  const Sampling every_eighth(1, first_row / 8);
  for (uint64_t part = 0; part < 8 && levels.size() > 1; ++part)
    add_parts<2>(residues, every_eighth, first_row / 8 + part, levels[1]);
  for (uint32_t level = 2; level < levels.size(); ++level) {
    const Sampling sampling(level, first_row >> (3 * level));
    for (uint64_t part = first_row >> (3 * level); part <= (end_row - 1) >> (3 * level); ++part) {
      if (sampling.row(part) / Checksums::rows_per_block == block)
        add_parts<1>(residues, sampling, part, levels[level]);
    }
  }
}

void add_block_to(std::span<Checksums::Level> levels, uint64_t block, Checksums::Block residues) {
  if (const auto* words = std::get_if<const int32_t*>(&residues)) add_levels(levels, block, *words);
  if (const auto* bytes = std::get_if<const int8_t*>(&residues)) add_levels(levels, block, *bytes);
  if (const auto* one = std::get_if<int32_t>(&residues)) add_levels(levels, block, Repeated{*one});
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(add_block_to);

void Checksums::add_block(uint64_t set_size, uint64_t block, Block residues) {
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
