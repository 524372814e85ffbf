// Narrow formats in plain arithmetic, apart from lastbit's own rounding. They follow the current rounding
// mode.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

struct Small {
  int width;
  int precision;
  int bias;
  unsigned largest;
  unsigned overflow;  // Without its sign.
  unsigned nan;
  bool one_zero = false;

  [[nodiscard]] unsigned sign() const { return 1U << (width - 1); }

  template <class Round>
  unsigned narrow(long double x, Round round) const {
    if (std::isnan(x)) return nan;
    const unsigned its_sign = std::signbit(x) ? sign() : 0;
    const auto with_sign = [&](unsigned size) { return one_zero && size == 0 ? 0 : size | its_sign; };
    if (std::isinf(x)) return with_sign(overflow);
    const int exponent = std::max(x == 0 ? -bias : std::ilogb(x), 1 - bias);
    const long double steps = std::fabs(round(std::ldexp(x, precision - 1 - exponent)));
    const long double size = std::ldexp(static_cast<long double>(exponent + bias - 1), precision - 1) + steps;
    // Past the largest value, a mode that rounds inward stops there.
    const bool inward = std::fabs(round(std::copysign(0.75L, x))) == 0;
    return with_sign(size <= largest ? static_cast<unsigned>(size) : inward ? largest : overflow);
  }
  [[nodiscard]] unsigned narrow(long double x) const {
    return narrow(x, [](long double scaled) { return std::rint(scaled); });
  }

  [[nodiscard]] double widen(unsigned bits) const {
    const unsigned size = bits & (sign() - 1);
    if (one_zero && bits == nan) return NAN;
    const int field = static_cast<int>(size >> (precision - 1));
    const unsigned significand = size - (static_cast<unsigned>(std::max(field - 1, 0)) << (precision - 1));
    const double value = size <= largest ? std::ldexp(significand, std::max(field, 1) - bias - precision + 1)
                         : size == overflow && size != nan ? INFINITY
                                                           : NAN;
    return size == bits ? value : -value;
  }
};

constexpr Small f16{16, 11, 15, 0x7bff, 0x7c00, 0x7e00};
constexpr Small bf16{16, 8, 127, 0x7f7f, 0x7f80, 0x7fc0};
constexpr Small e4m3fn{8, 4, 7, 0x7e, 0x7f, 0x7f};
constexpr Small e5m2{8, 3, 15, 0x7b, 0x7c, 0x7e};
constexpr Small e4m3fnuz{8, 4, 8, 0x7f, 0x80, 0x80, true};
constexpr Small e5m2fnuz{8, 3, 16, 0x7f, 0x80, 0x80, true};
constexpr Small e3m2{6, 3, 3, 0x1f, 0x1f, 0};
constexpr Small e2m3{6, 4, 1, 0x1f, 0x1f, 0};
constexpr Small e2m1{4, 2, 1, 0x7, 0x7, 0};
