// Intervals of values, and the bit patterns that they hold.
#pragma once

#include <optional>
#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

// Consecutive bit patterns, both ends included.
struct BitRange {
  Bits first;
  Bits last;

  [[nodiscard]] bool holds(Bits bits) const { return first <= bits && bits <= last; }
  [[nodiscard]] bool holds(BitRange other) const { return first <= other.first && other.last <= last; }
  [[nodiscard]] bool overlaps(BitRange other) const { return first <= other.last && other.first <= last; }
  // For ranges that overlap.
  [[nodiscard]] BitRange within(BitRange other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }
  bool operator==(const BitRange&) const = default;
};

// Ascending and apart.
using BitRanges = std::vector<BitRange>;

template <class Part>
bool any_holds(const BitRanges& ranges, Part part) {
  return std::ranges::any_of(ranges, [&](BitRange range) { return range.holds(part); });
}

// It stops growing at 2^33 for each range.
uint64_t count_of(const BitRanges& ranges);
Bits value_at(const BitRanges& ranges, uint64_t ordinal);
// The one that is nearest as a bit pattern.
Bits nearest_in(const BitRanges& ranges, Bits bits);

// Those that the format can store.
BitRanges all_values(const Format& format);

// A closed interval of values. If it holds zero, it holds both.
struct ValueRange {
  Bits low;
  Bits high;
  bool nan = false;

  static ValueRange all_numbers(const Format& format);
  // "LO:HI", each end rounded to the format, and "+nan" after it to take in the NaNs.
  static ValueRange parse(const Format& format, std::string_view text);
  // Separated by commas, one for each argument or one for all. Empty for no text.
  static std::vector<ValueRange> parse_each(const Format& format, std::string_view text, size_t arity);

  [[nodiscard]] std::optional<ValueRange> within(const Format& format, const ValueRange& other) const;
  [[nodiscard]] BitRanges bit_ranges(const Format& format) const;
  bool operator==(const ValueRange&) const = default;
};

}  // namespace lastbit
