#include "oracles/inputs/quick.h"

#include <algorithm>
#include <cmath>

#include "oracles/inputs/landmarks.h"
#include "oracles/inputs/midpoints.h"
#include "oracles/inputs/thresholds.h"
#include "oracles/support/mix.h"

namespace lastbit {
namespace {

// One input from each of `count` equal parts of the range, so they come out sorted.
void sample(BitRange range, uint64_t count, uint64_t seed, std::vector<Bits>& inputs) {
  const uint64_t size = range.last - range.first + 1;
  count = std::min(count, size);
  if (count == 0) return;
  const uint64_t key = mix(seed, range.first);
  const uint64_t shortest = size / count;
  const uint64_t longer_parts = size % count;
  Bits start = range.first;
  for (uint64_t part = 0; part < count; ++part) {
    const uint64_t length = shortest + (part < longer_parts ? 1 : 0);
    inputs.push_back(start + below(length, mix(key + part)));
    start += length;
  }
}

// Most functions do most of their work between 2^-12 and 2^12.
uint64_t weight(const Format& format, Bits input) {
  const Bits magnitude = format.magnitude(input);
  const bool central =
      !format.is_integer() && magnitude >= format.power_of_two(-12) && magnitude < format.power_of_two(12);
  return central ? format.binade_count() / 64 : 1;
}

std::vector<Bits> sample_binades(const Format& format, const BitRanges& ranges, uint64_t seed) {
  BitRanges parts;
  uint64_t total_weight = 0;
  for (const BitRange& range : ranges) {
    for (uint32_t binade = format.binade(range.first); binade <= format.binade(range.last); ++binade) {
      const Bits start = format.binade_start(binade);
      parts.push_back({std::max(start, range.first), std::min(start + format.min_normal() - 1, range.last)});
      total_weight += weight(format, start);
    }
  }
  std::vector<Bits> inputs;
  inputs.reserve(2 * quick_sample_size(format));  // With room for the edges.
  for (const BitRange& part : parts) {
    sample(part, quick_sample_size(format) * weight(format, part.first) / std::max<uint64_t>(total_weight, 1),
           seed, inputs);
  }
  return inputs;
}

class Edges {
 public:
  explicit Edges(const Format& format) : format_(format) {}

  // With both signs. Past either end of the format it wraps around to other edges.
  void add(Bits magnitude, Bits reach) {
    for (Bits step = 0; step <= 2 * reach; ++step) {
      const Bits neighbour = format_.magnitude(magnitude + step - reach);
      inputs_.push_back(neighbour);
      inputs_.push_back(neighbour | format_.sign_bit());
    }
  }
  void add_value(double value, Bits reach) { add(round_to(format_, value), reach); }
  std::vector<Bits>& inputs() { return inputs_; }

 private:
  const Format& format_;
  std::vector<Bits> inputs_;
};

void add_format_edges(const Format& format, Edges& edges) {
  for (Bits start = 0; start <= format.infinity(); start += format.min_normal()) edges.add(start, 1);
  for (int bit = 0; bit < format.fraction_bits(); ++bit) {
    edges.add(Bits{1} << bit, 1);
    edges.add(format.infinity() | Bits{1} << bit, 0);
    edges.add(format.quiet_nan() | Bits{1} << bit, 0);
  }
}

void add_integer_ties(const Format& format, Edges& edges) {
  for (int halves = 1; halves <= 256; ++halves) edges.add_value(halves / 2.0, 1);
  for (int exponent = 7; exponent <= format.precision; ++exponent) {
    for (const double beside : {-1.5, -0.5, 0.5, 1.5}) edges.add_value(std::ldexp(1, exponent) + beside, 1);
  }
}

// Around each power of two and of ten, and a sample of every length.
std::vector<Bits> integer_edges(const Format& format, uint64_t seed) {
  std::vector<Bits> sizes;
  Bits ten = 1;
  for (int length = 0; length < format.width; ++length, ten *= length < 20 ? 10 : 1) {
    const Bits two = Bits{1} << length;
    for (Bits step = 0; step <= 16; ++step) sizes.insert(sizes.end(), {two + step - 8, ten + step - 8});
    sample({two, two - 1 + two}, 512, seed, sizes);
  }
  std::vector<Bits> inputs;
  for (const Bits size : sizes)
    inputs.insert(inputs.end(), {size & format.all_bits(), (0 - size) & format.all_bits()});
  return inputs;
}

void add_thresholds(const Exact& exact, uint64_t seed, Edges& edges) {
  const std::vector<Bits> thresholds = find_thresholds(exact.as_parsed());
  const Format& format = *exact.formats().in;
  for (size_t i = 0; i < thresholds.size(); ++i) {
    edges.add(format.magnitude(thresholds[i]), 8);
    // Narrow windows lie between them, such as the one where the result is subnormal.
    if (i > 0) sample({thresholds[i - 1], thresholds[i]}, 1024, seed, edges.inputs());
  }
}

std::vector<Bits> float_edges(const Exact& exact, uint64_t seed) {
  const auto [in, out] = exact.formats();
  Edges edges(*in);
  add_format_edges(*in, edges);
  add_integer_ties(*in, edges);
  for (const Bits landmark : landmarks(exact)) edges.add(landmark, 1);
  if (!out->is_integer()) add_thresholds(exact, seed, edges);
  return std::move(edges.inputs());
}

void merge_in(std::vector<Bits>& inputs, const std::vector<Bits>& sorted, const BitRanges& ranges) {
  const auto before = static_cast<ptrdiff_t>(inputs.size());
  std::ranges::copy_if(sorted, std::back_inserter(inputs),
                       [&](Bits input) { return any_holds(ranges, input); });
  std::inplace_merge(inputs.begin(), inputs.begin() + before, inputs.end());
}

}  // namespace

std::vector<Bits> quick_values(const Exact& exact, const BitRanges& ranges, uint64_t seed,
                               std::vector<Bits> added) {
  const auto [in, out] = exact.formats();
  std::ranges::copy(in->is_integer() ? integer_edges(*in, seed) : float_edges(exact, seed),
                    std::back_inserter(added));
  for (const BitRange& range : ranges) added.insert(added.end(), {range.first, range.last});
  std::ranges::sort(added);

  std::vector<Bits> inputs = sample_binades(*in, ranges, seed);
  merge_in(inputs, added, ranges);
  if (exact.expr()->kind == Expr::Kind::variable) merge_in(inputs, around_midpoints(*in, *out, seed), ranges);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

}  // namespace lastbit
