#include "oracles/inputs/thresholds.h"

#include <algorithm>

namespace lastbit {
namespace {

enum class Kind { zero, subnormal, normal, one, infinite, nan };

struct Probe {
  Bits input;
  Kind kind;
};

Probe probe(const Exact& exact, Bits input) {
  const Format& format = *exact.formats().out;
  const Bits want = format.magnitude(exact.answer(input).want);
  if (!format.is_finite(want)) return {input, format.is_nan(want) ? Kind::nan : Kind::infinite};
  if (want < format.min_normal()) return {input, want == 0 ? Kind::zero : Kind::subnormal};
  return {input, want == format.power_of_two(0) ? Kind::one : Kind::normal};
}

// `room` bounds the work where kinds alternate without end, as between gamma's poles.
void bisect(const Exact& exact, Probe low, Probe high, size_t room, std::vector<Bits>& thresholds) {
  if (low.kind == high.kind || thresholds.size() >= room) return;
  if (high.input - low.input == 1) return thresholds.push_back(high.input);
  const Probe middle = probe(exact, low.input + (high.input - low.input) / 2);
  bisect(exact, low, middle, room, thresholds);
  bisect(exact, middle, high, room, thresholds);
}

// Dense near 1 and sparse far from it, with a fraction that keeps them off the integers.
std::vector<Bits> starting_points(const Format& format) {
  std::vector<Bits> points{1, format.max_finite()};
  for (int exponent = 0; exponent < format.emax(); exponent += std::max(1, exponent / 2)) {
    for (const int sign : {-1, 1})
      points.push_back(format.power_of_two(sign * exponent) + format.min_normal() / 3);
  }
  std::ranges::sort(points);
  return points;
}

}  // namespace

std::vector<Bits> find_thresholds(const Exact& exact) {
  const Format& format = *exact.formats().in;
  const std::vector<Bits> points = starting_points(format);
  std::vector<Bits> thresholds;
  for (const Bits sign : {Bits{0}, format.sign_bit()}) {
    Probe previous = probe(exact, sign | points[0]);
    for (const Bits point : points) {
      const Probe next = probe(exact, sign | point);
      bisect(exact, previous, next, thresholds.size() + 4, thresholds);
      previous = next;
    }
  }
  return thresholds;
}

}  // namespace lastbit
