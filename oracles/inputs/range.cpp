#include "oracles/inputs/range.h"

#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {

uint64_t count_of(const BitRanges& ranges) {
  uint64_t count = 0;
  for (const BitRange& range : ranges)
    count += std::min(range.last - range.first, (uint64_t{1} << 33) - 1) + 1;
  return count;
}

Bits value_at(const BitRanges& ranges, uint64_t ordinal) {
  for (const BitRange& range : ranges) {
    if (ordinal <= range.last - range.first) return range.first + ordinal;
    ordinal -= range.last - range.first + 1;
  }
  throw Error("an ordinal lies past the end of its input set");
}

Bits nearest_in(const BitRanges& ranges, Bits bits) {
  const auto clamped = [&](BitRange range) { return std::clamp(bits, range.first, range.last); };
  return clamped(std::ranges::min(ranges, {}, [&](BitRange range) {
    return std::max(clamped(range), bits) - std::min(clamped(range), bits);
  }));
}

BitRanges all_values(const Format& format) {
  if (!format.is_translated()) return {{0, format.all_bits()}};
  BitRanges ranges;
  for (Bits bits = 0; bits <= format.all_bits(); ++bits) {
    if (format.decode(format.encode(bits)) != bits) continue;
    if (ranges.empty() || ranges.back().last + 1 != bits) ranges.push_back({bits, bits});
    ranges.back().last = bits;
  }
  return ranges;
}

ValueRange ValueRange::all_numbers(const Format& format) {
  const Bits beyond = format.has_infinity() ? 1 : 0;
  return {format.lowest() + beyond, format.largest() + beyond};
}

ValueRange ValueRange::parse(const Format& format, std::string_view text) {
  const bool nan = lower_case(text).ends_with("+nan");
  const std::string_view ends = text.substr(0, text.size() - (nan ? 4 : 0));
  const size_t colon = ends.find(':');
  if (colon == std::string_view::npos) throw Error("a range is LO:HI, not '{}'", text);
  const ValueRange range{parse_value(format, ends.substr(0, colon), true),
                         parse_value(format, ends.substr(colon + 1), true), nan};
  if (format.is_nan(range.low) || format.is_nan(range.high) ||
      format.rank(range.low) > format.rank(range.high))
    throw Error("the range '{}' holds no value: LO must be a number that is at most HI", text);
  return range;
}

std::vector<ValueRange> ValueRange::parse_each(const Format& format, std::string_view text, size_t arity) {
  std::vector<ValueRange> ranges;
  std::string packed(text);
  std::erase(packed, ' ');
  // Beside a single colon, a comma could only be a decimal one.
  for (const std::string_view part : split(packed, std::ranges::count(packed, ':') > 1 ? "," : ""))
    ranges.push_back(parse(format, part));
  if (ranges.size() == 1) ranges.resize(arity, ValueRange(ranges[0]));
  if (!ranges.empty() && ranges.size() != arity)
    throw Error("'{}' has {} ranges, for an op of {} argument{}", text, ranges.size(), arity,
                arity == 1 ? "" : "s");
  return ranges;
}

std::optional<ValueRange> ValueRange::within(const Format& format, const ValueRange& other) const {
  const auto rank = [&](Bits bits) { return format.rank(bits); };
  const ValueRange both{std::ranges::max(low, other.low, {}, rank),
                        std::ranges::min(high, other.high, {}, rank), nan && other.nan};
  return rank(both.low) <= rank(both.high) ? std::optional(both) : std::nullopt;
}

BitRanges ValueRange::bit_ranges(const Format& format) const {
  const uint64_t zero = format.rank(0);
  const bool from_zero = format.rank(low) <= zero;
  const bool to_zero = format.rank(high) >= zero;
  const Bits sign = format.sign_bit();
  BitRanges wanted;
  if (to_zero) wanted.push_back({from_zero ? 0 : low, format.magnitude(high)});
  if (format.is_integer()) {
    if (format.is_negative(low)) wanted.push_back({low, to_zero ? format.all_bits() : high});
    return wanted;
  }
  if (nan) wanted.push_back({format.infinity() + 1, sign - 1});
  if (from_zero) wanted.push_back({to_zero ? sign : high, low | sign});
  if (nan) wanted.push_back({sign + format.infinity() + 1, format.all_bits()});

  BitRanges ranges;
  for (const BitRange& part : wanted) {
    for (const BitRange& stored : all_values(format)) {
      if (stored.overlaps(part)) ranges.push_back(stored.within(part));
    }
  }
  return ranges;
}

}  // namespace lastbit
