#include "reports/diff/locate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace lastbit {
namespace {

using Sums = std::array<uint64_t, Checksums::sum_count>;

constexpr double cells_per_level = Checksums::groups_per_level * Checksums::row_size;

struct Place {
  uint32_t level;
  uint32_t group;
  uint32_t column;
};

uint64_t sum_at(const Checksums& checksums, Place place, size_t sum) {
  return place.level < checksums.levels.size() ? checksums.levels[place.level][place.group][sum][place.column]
                                               : 0;
}

// If one input differs, with residues a and b, the sums are (a - b) times 1, its row, a + b and its weight.
std::optional<Located> lone_difference(const Sums& sums, Place place, uint64_t set_size) {
  const auto difference = static_cast<int64_t>(sums[Checksums::plain]);
  const auto quotient = [&](Checksums::Sum sum) -> std::optional<int64_t> {
    const auto dividend = static_cast<int64_t>(sums[sum]);
    if (difference == 0 || dividend == INT64_MIN || dividend % difference != 0) return std::nullopt;
    return dividend / difference;
  };
  const std::optional<int64_t> signed_row = quotient(Checksums::by_row);
  const std::optional<int64_t> total = quotient(Checksums::squared);
  if (!signed_row || !total || static_cast<uint64_t>(*signed_row) > set_size / Checksums::row_size)
    return std::nullopt;

  const auto row = static_cast<uint64_t>(*signed_row);
  const uint64_t part = row >> (3 * place.level);
  const Checksums::Sampling sampling(place.level, part);
  const auto a = static_cast<int32_t>((static_cast<uint64_t>(*total) + sums[Checksums::plain]) / 2);
  const auto b = static_cast<int32_t>(static_cast<uint64_t>(a) - sums[Checksums::plain]);
  const uint64_t ordinal = row * Checksums::row_size + place.column;
  const bool consistent =
      ordinal < set_size && sampling.row(part) == row && sampling.group(part) == place.group &&
      int64_t{a} - b == difference && int64_t{a} + b == *total &&
      sums[Checksums::by_weight] == sums[Checksums::plain] * static_cast<uint64_t>(sampling.weight(row));
  return consistent ? std::optional(Located{ordinal, {a, b}}) : std::nullopt;
}

// From the share of cells that hold any difference, as if differences fell at random.
double estimate_from_occupancy(double occupied, uint32_t level, uint64_t set_size) {
  const auto size = static_cast<double>(set_size);
  const double samples_per_cell =
      std::max(1.0, std::ldexp(size, -3 * static_cast<int>(level)) / cells_per_level);
  return -size * std::expm1(std::log1p(-occupied / cells_per_level) / samples_per_cell);
}

}  // namespace

Location locate(const Checksums& a, const Checksums& b, uint64_t set_size) {
  Location location;
  bool estimated = false;
  std::map<uint64_t, Located> found;
  const uint32_t levels = Checksums::level_count(set_size);
  for (uint32_t level = 0; level < levels; ++level) {
    double occupied = 0;
    double lone = 0;
    for (uint32_t cell = 0; cell < cells_per_level; ++cell) {
      const Place place{level, cell / Checksums::row_size, cell % Checksums::row_size};
      Sums sums{};
      for (size_t sum = 0; sum < sums.size(); ++sum)
        sums[sum] = sum_at(a, place, sum) - sum_at(b, place, sum);
      if (sums == Sums{}) continue;
      ++occupied;
      if (const std::optional<Located> located = lone_difference(sums, place, set_size)) {
        ++lone;
        found.emplace(located->ordinal, *located);
      }
    }
    if (level == 0) location.complete = lone == occupied;
    // The densest sample that is not crowded gives the estimate. A crowded cell holds two at least.
    if (estimated) continue;
    location.estimate =
        std::max(location.estimate, std::ldexp(2 * occupied - lone, 3 * static_cast<int>(level)));
    estimated = 4 * lone >= occupied;
    if (estimated && lone < occupied && occupied < 0.9 * cells_per_level) {
      location.estimate = std::max(location.estimate, estimate_from_occupancy(occupied, level, set_size));
    }
  }
  for (const auto& [ordinal, located] : found) location.found.push_back(located);
  return location;
}

}  // namespace lastbit
