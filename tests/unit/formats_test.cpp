#include <gmpxx.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <map>

#include "oracles/formats/rounding.h"
#include "oracles/formats/text.h"
#include "oracles/support/error.h"
#include "oracles/support/mix.h"
#include "tests/kernels/small_floats.h"
#include "tests/unit/catch.h"

using namespace lastbit;

TEST_CASE("rounding to f32 agrees with the hardware in every mode", "[formats]") {
  const Format& f32 = find_format("f32");
  const std::array<std::pair<Rounding, int>, 4> modes{{{Rounding::nearest, FE_TONEAREST},
                                                       {Rounding::zero, FE_TOWARDZERO},
                                                       {Rounding::up, FE_UPWARD},
                                                       {Rounding::down, FE_DOWNWARD}}};
  for (uint64_t i = 0; i < 50'000; ++i) {
    // Short significands make ties and powers of two common; the exponents pass both ends of f32.
    const uint64_t random = mix(i);
    const double significand = static_cast<double>(random >> (11 + random % 53));
    const volatile double number =
        std::ldexp(i % 2 == 0 ? significand : -significand, static_cast<int>(mix(random) % 350) - 210);
    for (const auto& [mode, hardware_mode] : modes) {
      std::fesetround(hardware_mode);
      const volatile auto cast = static_cast<float>(number);
      std::fesetround(FE_TONEAREST);
      REQUIRE(round_to(f32, Real::exactly(number), 0, {mode}).bits == std::bit_cast<uint32_t>(float{cast}));
    }
  }
}

TEST_CASE("rounding to every other format agrees with plain arithmetic, in every mode", "[formats]") {
  using Round = long double (*)(long double);
  const std::array<Round, 4> to_whole{nearbyintl, truncl, ceill, floorl};
  const std::array mpfr_modes{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
  const std::map<std::string_view, Small> plain{
      {"f16", f16},           {"bf16", bf16}, {"e4m3fn", e4m3fn}, {"e5m2", e5m2}, {"e4m3fnuz", e4m3fnuz},
      {"e5m2fnuz", e5m2fnuz}, {"e3m2", e3m2}, {"e2m3", e2m3},     {"e2m1", e2m1}};
  Random random(1);
  for (const Format& format : all_formats()) {
    const int reach = format.is_integer() ? format.width + 1 : format.bias + format.precision + 3;
    for (size_t i = 0; i < 20'000 && format.name != "f32"; ++i) {
      const int length = random.from(1, 64);
      Real number(format.name == "f64" ? 64 : 53);
      const uint64_t significand = random.bits() >> (64 - length) | 1;
      mpfr_set_uj_2exp(number, significand, random.from(-reach, reach) - length, MPFR_RNDN);
      mpfr_setsign(number, number, random.from(0, 1), MPFR_RNDN);
      const double value = mpfr_get_d(number, mpfr_modes[i % 4]);
      const Rounded rounded = round_to(format, number, 0, {static_cast<Rounding>(i % 4)});
      CAPTURE(format.name, value, i % 4);
      if (format.is_integer()) {
        const mpz_class whole(static_cast<double>(to_whole[i % 4](value)));
        const mpz_class half = mpz_class(1) << (format.width - 1);
        REQUIRE(rounded.defined ==
                (format.name[0] == 'u' ? whole >= 0 && whole < 2 * half : whole >= -half && whole < half));
        if (rounded.defined) REQUIRE(to_decimal(format, rounded.bits) == whole.get_str());
      } else {
        const Bits stored = format.name == "f64" ? std::bit_cast<Bits>(value)
                                                 : plain.at(format.name).narrow(value, to_whole[i % 4]);
        REQUIRE(format.same(rounded.bits, format.decode(stored)));
      }
    }
  }
}

TEST_CASE("every value and midpoint of the 16-bit formats rounds as IEEE 754 says", "[formats]") {
  for (const char* name : {"f16", "bf16"}) {
    const Format& format = find_format(name);
    for (Bits bits = 0; bits < format.infinity(); ++bits) {
      const double value = format.to_double(bits);
      const Real middle = Real::exactly(value + std::ldexp(0.5, format.gap_exponent(bits)));
      REQUIRE(round_to(format, -value) == (bits | format.sign_bit()));
      REQUIRE(round_to(format, middle).bits == bits + bits % 2);
      REQUIRE(round_to(format, middle, -1).bits == bits);
      REQUIRE(round_to(format, middle, 1).bits == bits + 1);
    }
  }
  CHECK(find_format("f16").to_double(0x7bff) == 65504);
  CHECK(find_format("bf16").to_double(0x0001) == 0x1p-133);
}

TEST_CASE("the ulp is the smaller gap at a power of two, within the format's own gaps", "[formats]") {
  const auto ulp_exponent = [](double number, int nudge = 0) {
    return round_to(find_format("f32"), Real::exactly(number), nudge).ulp_exponent;
  };
  CHECK(ulp_exponent(1) == -24);
  CHECK(ulp_exponent(1, 1) == -23);
  CHECK(ulp_exponent(-1, 1) == -24);
  CHECK(ulp_exponent(1.5) == -23);
  CHECK(ulp_exponent(0) == -149);
  CHECK(ulp_exponent(0x1p-126) == -149);
  CHECK(ulp_exponent(1e300) == 104);
}

TEST_CASE("text is rounded once, and decimals read back", "[formats]") {
  const Format& f32 = find_format("float32");
  const Format& half = find_format("HALF");
  CHECK(parse_value(f32, "1.1754944e-38") == 0x00800000);
  CHECK(parse_value(f32, "1.00000005960464477539062500000000000000000001") == 0x3f800001);
  CHECK(parse_value(f32, "1.000000059604644775390625") == 0x3f800000);
  CHECK(parse_value(f32, "-0x1.8p1") == 0xc0400000);
  CHECK(parse_value(f32, "0X7FC00001") == 0x7fc00001);
  CHECK(parse_value(f32, "-Inf") == 0xff800000);
  CHECK(parse_value(f32, "-1e-99999999999") == 0x80000000);
  CHECK(parse_value(f32, "1e99999999999") == 0x7f800000);
  for (const char* bad : {"", "1,5", "1.5x", "0x", "0x10000", "-0x3c00"})
    CHECK_THROWS_AS(parse_value(half, bad), Error);
  for (Bits bits = 0; bits <= half.all_bits(); bits += 7)
    REQUIRE(half.same(parse_value(half, to_decimal(half, bits)), bits));
  CHECK(to_decimal(f32, 0x42c80000) == "100");
  CHECK(to_hex(f32, 1) == "0x00000001");
}

TEST_CASE("the small formats have the values of their specifications", "[formats]") {
  const std::map<std::string, std::array<double, 3>> smallest_largest_count{
      {"e4m3fn", {0x1p-9, 448, 254}},
      {"e5m2", {0x1p-16, 57344, 248}},
      {"e4m3fnuz", {0x1p-10, 240, 255}},
      {"e5m2fnuz", {0x1p-17, 57344, 255}},
      {"e3m2", {0.0625, 28, 64}},
      {"e2m3", {0.125, 7.5, 64}},
      {"e2m1", {0.5, 6, 16}}};
  for (const auto& [name, facts] : smallest_largest_count) {
    const Format& format = find_format(name);
    double finite = 0;
    for (Bits stored = 0; stored >> format.stored_width() == 0; ++stored) {
      const Bits bits = format.decode(stored);
      REQUIRE(format.encode(bits) == stored);
      REQUIRE(parse_value(format, to_hex(format, bits)) == bits);
      REQUIRE(format.same(parse_value(format, to_decimal(format, bits)), bits));
      finite += format.is_finite(bits) ? 1 : 0;
    }
    CHECK(std::array{format.to_double(format.decode(1)), format.to_double(format.largest()), finite} ==
          facts);
  }
  for (const auto& [name, text] : {std::pair("e4m3fn", "500"),
                                   {"e2m1", "nan"},
                                   {"e3m2", "0x40"},
                                   {"i8", "128"},
                                   {"u8", "-1"},
                                   {"i32", "1.5"}})
    CHECK_THROWS_AS(parse_value(find_format(name), text), Error);
}
