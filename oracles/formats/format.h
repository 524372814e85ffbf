// Number formats as data, and what their bit patterns mean.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lastbit {

// A value of any format, as its bit pattern.
using Bits = uint64_t;

enum class Encoding {
  ieee,
  one_nan,        // No infinity; all ones is NaN.
  unsigned_zero,  // No infinity; NaN takes the place of -0.
  finite,         // Neither infinity nor NaN.
  signed_integer,
  unsigned_integer,
};

// Within lastbit every floating format has IEEE 754's layout. One that is stored otherwise gets one more
// exponent bit, and leaves the patterns past largest() unused; encode() and decode() translate for kernels
// and for text. An integer is its stored bits, and its "binades" are sixteen equal parts of them.
struct Format {
  std::string_view name;
  int width;
  int precision;  // Significant bits, the hidden one included.
  int bias;
  Encoding encoding;
  std::string_view aliases;         // Separated by spaces.
  const Format* element = nullptr;  // In an index format: that of the tensors which the kernel takes.

  // Its name in NumPy and the frameworks.
  [[nodiscard]] constexpr std::string_view dtype() const { return aliases.substr(0, aliases.find(' ')); }

  [[nodiscard]] constexpr bool is_integer() const { return encoding >= Encoding::signed_integer; }
  [[nodiscard]] constexpr bool is_translated() const { return encoding != Encoding::ieee && !is_integer(); }
  [[nodiscard]] constexpr int stored_width() const { return is_translated() ? width - 1 : width; }
  // A value of fewer than 8 bits has the low bits of a byte.
  [[nodiscard]] constexpr size_t bytes() const { return static_cast<size_t>(stored_width() + 7) / 8; }
  [[nodiscard]] constexpr Bits encode(Bits bits) const {
    if (!is_translated()) return bits;
    const Bits stored_sign = sign_bit() / 2;
    if (encoding == Encoding::unsigned_zero && (is_nan(bits) || magnitude(bits) == 0))
      return is_nan(bits) ? stored_sign : 0;
    return (is_negative(bits) ? stored_sign : 0) | std::min(magnitude(bits), stored_sign - 1);
  }
  [[nodiscard]] constexpr Bits decode(Bits stored) const {
    if (!is_translated()) return stored;
    const Bits stored_sign = sign_bit() / 2;
    if (encoding == Encoding::unsigned_zero && stored == stored_sign) return quiet_nan();
    const Bits size = stored & (stored_sign - 1);
    return (stored & stored_sign) * 2 | (size > largest() ? quiet_nan() : size);
  }

  [[nodiscard]] constexpr int fraction_bits() const { return precision - 1; }
  [[nodiscard]] constexpr int emax() const { return (1 << (width - precision)) - 2 - bias; }
  [[nodiscard]] constexpr int emin() const { return 1 - bias; }

  [[nodiscard]] constexpr Bits sign_bit() const { return Bits{1} << (width - 1); }
  [[nodiscard]] constexpr Bits all_bits() const { return sign_bit() | (sign_bit() - 1); }
  [[nodiscard]] constexpr Bits min_normal() const { return Bits{1} << fraction_bits(); }
  [[nodiscard]] constexpr Bits infinity() const { return sign_bit() - min_normal(); }
  [[nodiscard]] constexpr Bits max_finite() const { return infinity() - 1; }
  [[nodiscard]] constexpr Bits quiet_nan() const { return infinity() | (min_normal() >> 1); }
  // The ends of the finite values that can be stored.
  [[nodiscard]] constexpr Bits largest() const {
    if (is_integer()) return encoding == Encoding::signed_integer ? sign_bit() - 1 : all_bits();
    return is_translated() ? sign_bit() / 2 - (encoding == Encoding::one_nan ? 2 : 1) : max_finite();
  }
  [[nodiscard]] constexpr Bits lowest() const {
    if (is_integer()) return encoding == Encoding::signed_integer ? sign_bit() : 0;
    return sign_bit() | largest();
  }
  [[nodiscard]] constexpr bool has_infinity() const { return encoding == Encoding::ieee; }
  [[nodiscard]] constexpr bool has_nan() const { return encoding < Encoding::finite; }
  // For an exponent in the normal range, or one past it, which gives infinity.
  [[nodiscard]] constexpr Bits power_of_two(int exponent) const {
    return static_cast<Bits>(exponent + bias) << fraction_bits();
  }

  [[nodiscard]] constexpr bool is_negative(Bits bits) const {
    return (bits & sign_bit()) != 0 && encoding != Encoding::unsigned_integer;
  }
  [[nodiscard]] constexpr Bits magnitude(Bits bits) const {
    if (is_integer()) return is_negative(bits) ? (0 - bits) & all_bits() : bits;
    return bits & (sign_bit() - 1);
  }
  [[nodiscard]] constexpr Bits fraction(Bits bits) const { return bits & (min_normal() - 1); }
  [[nodiscard]] constexpr bool is_nan(Bits bits) const {
    return !is_integer() && magnitude(bits) > infinity();
  }
  [[nodiscard]] constexpr bool is_signalling(Bits bits) const {
    return is_nan(bits) && (bits & min_normal() >> 1) == 0;
  }
  [[nodiscard]] constexpr bool is_finite(Bits bits) const {
    return is_integer() || magnitude(bits) < infinity();
  }
  [[nodiscard]] constexpr bool is_subnormal(Bits bits) const {
    return !is_integer() && magnitude(bits) - 1 < min_normal() - 1;
  }
  // All NaNs are equal; +0 and -0 are not.
  [[nodiscard]] constexpr Bits canonical(Bits bits) const { return is_nan(bits) ? quiet_nan() : bits; }
  [[nodiscard]] constexpr bool same(Bits a, Bits b) const {
    return encode(canonical(a)) == encode(canonical(b));
  }

  // It grows with the value, by one for each step; the zeros share theirs.
  [[nodiscard]] constexpr uint64_t rank(Bits bits) const {
    if (encoding == Encoding::unsigned_integer) return bits;
    return is_negative(bits) ? sign_bit() - magnitude(bits) : sign_bit() + bits;
  }
  [[nodiscard]] constexpr uint64_t steps_between(Bits a, Bits b) const {
    return std::max(rank(a), rank(b)) - std::min(rank(a), rank(b));
  }

  // A binade is numbered by its sign and exponent fields together.
  [[nodiscard]] constexpr uint32_t binade(Bits bits) const {
    return static_cast<uint32_t>(bits >> fraction_bits());
  }
  [[nodiscard]] constexpr uint32_t binade_count() const { return binade(all_bits()) + 1; }
  [[nodiscard]] constexpr Bits binade_start(uint32_t binade) const { return Bits{binade} << fraction_bits(); }

  // |value| = significand * 2^gap_exponent. Infinity counts as the step after the largest number.
  [[nodiscard]] constexpr Bits significand(Bits bits) const {
    return is_integer() || magnitude(bits) < min_normal() ? magnitude(bits) : fraction(bits) | min_normal();
  }
  [[nodiscard]] constexpr int gap_exponent(Bits bits) const {
    return is_integer() ? 0 : std::max(static_cast<int>(binade(magnitude(bits))), 1) - bias - fraction_bits();
  }

  // Exact, except for an integer of more than 53 bits.
  [[nodiscard]] double to_double(Bits bits) const;
};

// The "input" of a tensor case names one output: by its trial's family in the top 4 bits, which makes each
// family a binade; the trial's number in the next 20; and its place in the output.
constexpr Format index_format{"index", 64, 61, 127, Encoding::unsigned_integer, "index"};
constexpr std::array<std::string_view, 10> family_names{
    "uniform", "wide", "positive", "constant", "long", "cancelling", "offset", "huge", "edge", "nan"};
constexpr int trial_shift = 40;

std::span<const Format> all_formats();
const Format& find_format(std::string_view name);

// What a kernel takes, in each of its arguments, and what it gives: "f32", or "f32:f16".
struct Signature {
  const Format* in;
  const Format* out;
  static Signature parse(std::string_view text);
  [[nodiscard]] std::string name() const;
  // For a tensor case: with the index format that has elements of `in`.
  [[nodiscard]] Signature indexed() const;
};

}  // namespace lastbit
