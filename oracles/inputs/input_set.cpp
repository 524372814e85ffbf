#include "oracles/inputs/input_set.h"

#include <algorithm>

#include "oracles/formats/text.h"
#include "oracles/inputs/quick.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr uint64_t largest_set = uint64_t{1} << 32;

// Saturates just past the largest set.
uint64_t count_of(const std::vector<BitRange>& ranges) {
  uint64_t count = 0;
  for (const BitRange& range : ranges) count += std::min(range.last - range.first, largest_set) + 1;
  return count;
}

}  // namespace

ValueRange ValueRange::parse(const Format& format, std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) throw Error("a range is LO:HI, not '{}'", text);
  const ValueRange range{parse_value(format, text.substr(0, colon)),
                         parse_value(format, text.substr(colon + 1))};
  if (!(format.to_double(range.low) <= format.to_double(range.high))) {
    throw Error("the range '{}' holds no value: LO must be a number that is at most HI", text);
  }
  return range;
}

std::vector<BitRange> ValueRange::bit_ranges(const Format& format) const {
  const double from = format.to_double(low);
  const double to = format.to_double(high);
  std::vector<BitRange> ranges;
  if (to >= 0) ranges.push_back({from > 0 ? low : 0, format.magnitude(high)});
  if (from <= 0) ranges.push_back({to < 0 ? high : format.sign_bit(), low | format.sign_bit()});
  return ranges;
}

std::optional<std::string> InputSpec::find_generator(std::string_view name) {
  if (name == "quick" || name == quick) return std::string(quick);
  return name == exhaustive ? std::optional<std::string>(exhaustive) : std::nullopt;
}

std::vector<BitRange> InputSpec::bit_ranges(const Format& format) const {
  return range ? range->bit_ranges(format) : std::vector<BitRange>{{0, format.all_bits()}};
}

void InputSpec::check(const Format& format) const {
  if (generator == list ? listed.empty() : generator != find_generator(generator)) {
    throw Error("the input set '{}' is empty or unknown to this version", generator);
  }
  if (generator == exhaustive && count_of(bit_ranges(format)) > largest_set) {
    throw Error(
        "an exhaustive run takes at most 2^32 inputs, and {} has more here; use --inputs quick or a narrow "
        "--range",
        format.name);
  }
}

InputSet::InputSet(const InputSpec& spec, const Exact& exact)
    : ranges_(spec.bit_ranges(*exact.formats().in)) {
  spec.check(*exact.formats().in);
  size_ = count_of(ranges_);
  if (spec.generator == InputSpec::list) {
    listed_ = spec.listed;
    size_ = listed_.size();
  } else if (spec.generator == InputSpec::quick && size_ > quick_sample_size(*exact.formats().in)) {
    listed_ = quick_inputs(exact, ranges_, spec.seed);
    size_ = listed_.size();
  } else if (ranges_.size() > 1) {
    const uint64_t start = (ranges_[0].last - ranges_[0].first) / block_size * block_size;
    for (uint64_t i = start; i < std::min(start + block_size, size_); ++i) seam_.push_back((*this)[i]);
  }
}

Bits InputSet::operator[](uint64_t ordinal) const {
  if (!exhaustive()) return listed_.at(ordinal);
  for (const BitRange& range : ranges_) {
    if (ordinal <= range.last - range.first) return range.first + ordinal;
    ordinal -= range.last - range.first + 1;
  }
  throw Error("an ordinal lies past the end of its input set");
}

uint64_t InputSet::ordinal_of(Bits input) const {
  if (!exhaustive()) return static_cast<uint64_t>(std::ranges::lower_bound(listed_, input) - listed_.begin());
  uint64_t ordinal = 0;
  for (const BitRange& range : ranges_) {
    if (input > range.first) ordinal += std::min(input - 1, range.last) - range.first + 1;
  }
  return ordinal;
}

InputBlock InputSet::block(uint64_t index) const {
  const uint64_t start = index * block_size;
  InputBlock block{index, static_cast<uint32_t>(std::min<uint64_t>(block_size, size_ - start)),
                   (*this)[start]};
  if (!exhaustive()) block.listed = &listed_[start];
  if (!seam_.empty() && seam_.front() == block.first) block.listed = seam_.data();
  return block;
}

}  // namespace lastbit
