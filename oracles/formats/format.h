// Number formats as data, and what their bit patterns mean.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lastbit {

// A value of any format, as its bit pattern.
using Bits = uint64_t;

struct Format {
  std::string_view name;
  int width;
  int precision;             // Significant bits, the hidden one included.
  std::string_view aliases;  // Separated by spaces.

  [[nodiscard]] constexpr size_t bytes() const { return static_cast<size_t>(width) / 8; }
  [[nodiscard]] constexpr int fraction_bits() const { return precision - 1; }
  [[nodiscard]] constexpr int emax() const { return (1 << (width - precision - 1)) - 1; }
  [[nodiscard]] constexpr int emin() const { return 1 - emax(); }

  [[nodiscard]] constexpr Bits sign_bit() const { return Bits{1} << (width - 1); }
  [[nodiscard]] constexpr Bits all_bits() const { return sign_bit() | (sign_bit() - 1); }
  [[nodiscard]] constexpr Bits min_normal() const { return Bits{1} << fraction_bits(); }
  [[nodiscard]] constexpr Bits infinity() const { return sign_bit() - min_normal(); }
  [[nodiscard]] constexpr Bits max_finite() const { return infinity() - 1; }
  [[nodiscard]] constexpr Bits quiet_nan() const { return infinity() | (min_normal() >> 1); }
  // For an exponent in the normal range, or one past it, which gives infinity.
  [[nodiscard]] constexpr Bits power_of_two(int exponent) const {
    return static_cast<Bits>(exponent + emax()) << fraction_bits();
  }

  [[nodiscard]] constexpr Bits magnitude(Bits bits) const { return bits & (sign_bit() - 1); }
  [[nodiscard]] constexpr Bits fraction(Bits bits) const { return bits & (min_normal() - 1); }
  [[nodiscard]] constexpr bool is_negative(Bits bits) const { return (bits & sign_bit()) != 0; }
  [[nodiscard]] constexpr bool is_nan(Bits bits) const { return magnitude(bits) > infinity(); }
  [[nodiscard]] constexpr bool is_finite(Bits bits) const { return magnitude(bits) < infinity(); }
  [[nodiscard]] constexpr bool is_subnormal(Bits bits) const {
    return magnitude(bits) != 0 && magnitude(bits) < min_normal();
  }
  // All NaNs are equal; +0 and -0 are not.
  [[nodiscard]] constexpr Bits canonical(Bits bits) const { return is_nan(bits) ? quiet_nan() : bits; }
  [[nodiscard]] constexpr bool same(Bits a, Bits b) const { return canonical(a) == canonical(b); }
  // Between two numbers; none between the zeros.
  [[nodiscard]] constexpr uint64_t steps_between(Bits a, Bits b) const {
    if (is_negative(a ^ b)) return magnitude(a) + magnitude(b);
    return a > b ? a - b : b - a;
  }

  // A binade is numbered by its sign and exponent fields together.
  [[nodiscard]] constexpr uint32_t binade(Bits bits) const {
    return static_cast<uint32_t>(bits >> fraction_bits());
  }
  [[nodiscard]] constexpr uint32_t binade_count() const { return binade(all_bits()) + 1; }
  [[nodiscard]] constexpr Bits binade_start(uint32_t binade) const { return Bits{binade} << fraction_bits(); }

  // |value| = significand * 2^gap_exponent. Infinity counts as the step after the largest number.
  [[nodiscard]] constexpr Bits significand(Bits bits) const {
    return magnitude(bits) < min_normal() ? fraction(bits) : fraction(bits) | min_normal();
  }
  [[nodiscard]] constexpr int gap_exponent(Bits bits) const {
    const auto field = static_cast<int>(binade(magnitude(bits)));
    return (field == 0 ? 1 : field) - emax() - fraction_bits();
  }

  // Exact: every format fits in a double.
  [[nodiscard]] double to_double(Bits bits) const;
};

std::span<const Format> all_formats();
const Format& find_format(std::string_view name);

// What a kernel takes and what it gives: "f32", or "f32:f16".
struct Signature {
  const Format* in;
  const Format* out;

  static Signature parse(std::string_view text);
  [[nodiscard]] std::string name() const;
};

}  // namespace lastbit
