#include "oracles/inputs/quick.h"

#include <algorithm>
#include <cmath>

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
    inputs.push_back(start + static_cast<uint64_t>(__uint128_t{mix(key + part)} * length >> 64));
    start += length;
  }
}

// Most functions do most of their work between 2^-12 and 2^12.
uint64_t weight(const Format& format, Bits input) {
  const Bits magnitude = format.magnitude(input);
  const bool central = magnitude >= format.power_of_two(-12) && magnitude < format.power_of_two(12);
  return central ? format.binade_count() / 64 : 1;
}

std::vector<Bits> sample_binades(const Format& format, const std::vector<BitRange>& ranges, uint64_t seed) {
  std::vector<BitRange> parts;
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

// Midpoints of a narrower output format: all of them if it has 16 bits, else some from each binade.
void add_cast_ties(const Format& narrow, uint64_t seed, Edges& edges) {
  std::vector<Bits> below;
  for (Bits start = 0; start < narrow.infinity(); start += narrow.min_normal()) {
    const Bits last = start + narrow.min_normal() - 1;
    sample({start, last}, narrow.width <= 16 ? narrow.min_normal() : 32, seed, below);
    below.insert(below.end(), {start, start + 1, last});
  }
  for (const Bits bits : below)
    edges.add_value(narrow.to_double(bits) + std::ldexp(0.5, narrow.gap_exponent(bits)), 1);
}

void add_thresholds(const Exact& exact, uint64_t seed, Edges& edges) {
  const std::vector<Bits> thresholds = find_thresholds(exact);
  const Format& format = *exact.formats().in;
  for (size_t i = 0; i < thresholds.size(); ++i) {
    edges.add(format.magnitude(thresholds[i]), 8);
    // Narrow windows lie between them, such as the one where the result is subnormal.
    if (i > 0) sample({thresholds[i - 1], thresholds[i]}, 256, seed, edges.inputs());
  }
}

}  // namespace

std::vector<Bits> quick_inputs(const Exact& exact, const std::vector<BitRange>& ranges, uint64_t seed) {
  const auto [in, out] = exact.formats();
  Edges edges(*in);
  add_format_edges(*in, edges);
  add_integer_ties(*in, edges);
  if (out->precision < in->precision) add_cast_ties(*out, seed, edges);
  add_thresholds(exact, seed, edges);

  std::vector<Bits>& aimed = edges.inputs();
  for (const BitRange& range : ranges) aimed.insert(aimed.end(), {range.first, range.last});
  std::erase_if(aimed, [&](Bits input) { return !any_holds(ranges, input); });
  std::ranges::sort(aimed);

  std::vector<Bits> inputs = sample_binades(*in, ranges, seed);
  const auto first_aimed = inputs.insert(inputs.end(), aimed.begin(), aimed.end());
  std::inplace_merge(inputs.begin(), first_aimed, inputs.end());
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

}  // namespace lastbit
