#include "harness/judge/shortcuts.h"

#include <cmath>

namespace lastbit {
namespace {

// Whether a - b + offset is at most the bar. Knuth's two-sum keeps what the first subtraction loses.
bool at_most(double a, double b, double offset, double bar) {
  const double difference = a - b;
  const double moved = difference - a;
  const double remainder = (a - (difference - moved)) - (b + moved);
  const double rest = remainder + offset;
  return (difference - bar) + (remainder == 0 ? rest : rest + 0x1p-50 * std::abs(rest)) <= 0;
}

}  // namespace

bool values_within(const Format& format, const Outline& block, Extent ordinals, double bar) {
  if (block.kind == Outline::Kind::mixed) return false;
  const auto in_ulps = [&](int64_t ordinal) {
    const auto bits = static_cast<Bits>(std::abs(ordinal));
    const double size = std::ldexp(static_cast<double>(format.significand(bits)),
                                   format.gap_exponent(bits) - block.ulp_exponent);
    return ordinal < 0 ? -size : size;
  };
  return at_most(in_ulps(ordinals.most), in_ulps(static_cast<int64_t>(block.least)), -block.low, bar) &&
         at_most(in_ulps(static_cast<int64_t>(block.most)), in_ulps(ordinals.least), block.high, bar);
}

}  // namespace lastbit
