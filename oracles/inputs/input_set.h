// Versioned, random-access sets of inputs: the same bits on every platform.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "oracles/exact/exact.h"
#include "oracles/inputs/block.h"
#include "oracles/support/digest.h"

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

template <class Part>
bool any_holds(const std::vector<BitRange>& ranges, Part part) {
  return std::ranges::any_of(ranges, [&](BitRange range) { return range.holds(part); });
}

// A closed interval of values. If it holds zero, it holds both.
struct ValueRange {
  Bits low;
  Bits high;

  // "LO:HI", each end rounded to the format.
  static ValueRange parse(const Format& format, std::string_view text);
  [[nodiscard]] std::vector<BitRange> bit_ranges(const Format& format) const;
  bool operator==(const ValueRange&) const = default;
};

// All that decides a set, beside the op and the formats.
struct InputSpec {
  static constexpr std::string_view quick = "quick@1";
  static constexpr std::string_view exhaustive = "exhaustive";
  static constexpr std::string_view list = "list";

  std::string generator{quick};
  uint64_t seed = 0;
  std::optional<ValueRange> range{};
  std::vector<Bits> listed{};  // For a list: sorted, without repeats, and within the range.

  // The versioned name for what a user typed, if it names a generator.
  static std::optional<std::string> find_generator(std::string_view name);
  [[nodiscard]] std::vector<BitRange> bit_ranges(const Format& format) const;
  // Throws if the set would be too large.
  void check(const Format& format) const;
  bool operator==(const InputSpec&) const = default;
};

// In ascending order of bit patterns, without repeats. An input's place in that order is its ordinal.
class InputSet {
 public:
  InputSet(const InputSpec& spec, const Exact& exact);

  [[nodiscard]] uint64_t size() const { return size_; }
  [[nodiscard]] uint64_t block_count() const { return (size_ + block_size - 1) / block_size; }
  // Whether it holds every value of the format, or of the range.
  [[nodiscard]] bool exhaustive() const { return listed_.empty(); }
  [[nodiscard]] Digest digest() const { return exhaustive() ? digest_of(ranges_) : digest_of(listed_); }

  [[nodiscard]] Bits operator[](uint64_t ordinal) const;
  [[nodiscard]] uint64_t ordinal_of(Bits input) const;
  // The block points into this set.
  [[nodiscard]] InputBlock block(uint64_t index) const;

 private:
  std::vector<BitRange> ranges_;
  std::vector<Bits> listed_;
  std::vector<Bits> seam_;  // The one block that has inputs from two ranges.
  uint64_t size_ = 0;
};

}  // namespace lastbit
