// An error in ulp as reports give it: rounded up to a multiple of 1e-4, or to seven significant digits above
// 1000, and capped at 1e300. The possible figures are numbered, so comparing two is exact.
#pragma once

#include <gmpxx.h>

#include <compare>
#include <cstdint>

namespace lastbit {

class Ulps {
 public:
  constexpr Ulps() = default;

  static constexpr Ulps one() { return Ulps(10'000); }
  static constexpr Ulps cap() { return Ulps(fixed_point_ranks + 297 * ranks_per_decade); }

  // The least figure that is at least `error`, or above it if `strictly`.
  static Ulps covering(const mpq_class& error, bool strictly = false);
  // The figure closest to `error`. It undoes value().
  static Ulps nearest(double error);

  [[nodiscard]] Ulps previous() const { return Ulps(rank_ - 1); }
  [[nodiscard]] Ulps next() const { return Ulps(rank_ + 1); }

  // The nearest double, which prints as the figure.
  [[nodiscard]] double value() const;

  // Both are the figure if a double holds it. If not, they stand 2^-50 * (1 + figure) off, which also covers
  // the rounding of one subtraction from them.
  struct Bounds {
    double low;
    double high;
  };
  [[nodiscard]] Bounds bounds() const;

  auto operator<=>(const Ulps&) const = default;

 private:
  static constexpr uint32_t fixed_point_ranks = 10'000'000;
  static constexpr uint32_t ranks_per_decade = 9'000'000;

  // The figure is digits * 10^exponent.
  struct Decimal {
    uint32_t digits;
    int exponent;
  };

  constexpr explicit Ulps(uint32_t rank) : rank_(rank) {}
  [[nodiscard]] Decimal decimal() const;
  [[nodiscard]] mpq_class exactly() const;

  uint32_t rank_ = 0;
};

}  // namespace lastbit
