#include "tests/unit/planted.h"

#include <fmt/ranges.h>

#include <cstdlib>

namespace lastbit::testing {

std::vector<Planted> planted_kernels(const Exact& exact) {
  const Format& in = *exact.formats().in;
  const Format& out = *exact.formats().out;
  const auto moved = [&out](Bits want, uint64_t steps) { return (want + steps) & out.all_bits(); };
  const std::array at_zeros{exact.answer(0).want, exact.answer(in.sign_bit()).want};
  std::vector<Planted> kernels{
      {"right", [](Bits, Bits want) { return want; }},
      {"rarely one step off",
       [=](Bits input, Bits want) { return moved(want, mix(input) % 700 == 0 ? 1 : 0); }},
      {"a few steps of noise", [=](Bits input, Bits want) { return moved(want, mix(input) % 7 - 3); }},
      {"one step out", [=](Bits, Bits want) { return moved(want, 1); }},
      {"one step in", [=](Bits, Bits want) { return moved(want, ~uint64_t{0}); }},
      {"low bits lost", [&out](Bits, Bits want) { return want & ~(out.min_normal() / 16 - 1); }},
      {"negated", [&out](Bits, Bits want) { return want ^ out.sign_bit(); }},
      {"always zero", [](Bits, Bits) { return Bits{0}; }},
      {"always NaN", [&out](Bits input, Bits) { return out.quiet_nan() | input % 4; }},
      {"always its input",
       [&in, &out](Bits input, Bits) {
         return &in == &out ? input : round_to(out, to_real(in, input)).bits;
       }},
      {"random bits", [&out](Bits input, Bits) { return mix(input) & out.all_bits(); }},
      {"never NaN",
       [&out](Bits input, Bits want) { return out.is_nan(want) ? out.infinity() - input % 3 : want; }},
      {"saturates",
       [&out](Bits, Bits want) { return out.magnitude(want) == out.infinity() ? want - 1 : want; }},
      {"flushes",
       [&in, &out, at_zeros](Bits input, Bits want) {
         if (in.is_subnormal(input)) return at_zeros[in.is_negative(input) ? 1 : 0];
         return out.magnitude(want) <= out.min_normal() ? want & out.sign_bit() : want;
       }},
  };
  for (Planted& kernel : kernels) kernel.out = &out;
  return kernels;
}

namespace {

std::string text_of(const Example& example) {
  return fmt::format("{:x} gives {:x} for {:x} at {}", fmt::join(example.input.arguments, ","), example.got,
                     example.want, example.index);
}

std::vector<std::string> lines_of(const Tally& tally) {
  std::vector<std::string> lines{fmt::format("{} inputs, {} unjudged", tally.inputs, tally.unjudged)};
  for (const auto& [key, peak] : tally.peaks) {
    lines.push_back(fmt::format("peak {} {}: {} ulp, {} steps, {}", static_cast<int>(key.kind), key.cell,
                                peak.error.value(), peak.steps, text_of(peak.example)));
  }
  for (const auto& [key, seen] : tally.findings) {
    lines.push_back(fmt::format("{} {}: {} to {:x}, {}", info(key.kind).name, key.cell, seen.count, seen.last,
                                text_of(seen.first)));
  }
  for (const uint64_t count : tally.histogram) lines.push_back(fmt::format("bin {}", count));
  for (const auto& [index, slice] : tally.slices) {
    lines.push_back(fmt::format("slice {}: {} misrounded, {} excused, {} {}, NaN {:x} at {}", index,
                                slice.misrounded, slice.excused, slice.residues.hex(), slice.nan_bits.hex(),
                                slice.first_nan, slice.first_nan_ordinal));
  }
  lines.push_back("checksums " + digest_of(tally.checksums.levels).hex());
  lines.push_back("outputs " + digest_of(tally.residues).hex() + digest_of(tally.nan_bits).hex());
  for (const auto& [index, example] : tally.beyond_tolerance) lines.push_back("beyond: " + text_of(example));
  return lines;
}

}  // namespace

std::string difference(const Tally& a, const Tally& b) {
  const std::vector<std::string> left = lines_of(a);
  const std::vector<std::string> right = lines_of(b);

  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  if (in_left == left.end() && in_right == right.end()) return "";
  return fmt::format("{} | {}", in_left == left.end() ? "" : *in_left,
                     in_right == right.end() ? "" : *in_right);
}

InputBlock seeded_run(const Format& format, uint32_t binade, uint64_t seed) {
  // Binades' ends are where the models change, so they come up often. Half of the rest are not aligned.
  const uint64_t random = mix(seed, binade);
  const Bits last_start = format.min_normal() - block_size;
  const Bits anywhere = (random >> 8) % last_start;
  const std::array<Bits, 8> starts{0,
                                   last_start,
                                   anywhere,
                                   anywhere,
                                   anywhere,
                                   anywhere / block_size * block_size,
                                   anywhere / block_size * block_size,
                                   anywhere >> 8};
  return InputBlock::run(binade, format.binade_start(binade) + starts[random % starts.size()]);
}

std::optional<uint64_t>& thorough_seed() {
  static const char* text = std::getenv("LASTBIT_THOROUGH_SEED");
  static auto seed =
      text != nullptr ? std::optional<uint64_t>(std::strtoull(text, nullptr, 10)) : std::nullopt;
  return seed;
}

std::vector<Mode> every_rounding() {
  return {{Rounding::nearest}, {Rounding::zero}, {Rounding::up}, {Rounding::down}};
}

}  // namespace lastbit::testing
