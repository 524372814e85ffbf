#include "oracles/lanes/reductions.h"

#include <bit>
#include <numbers>

namespace lastbit {
namespace {

// A normal number's magnitude, as significand * 2^exponent.
struct Parts {
  uint64_t significand;
  int exponent;

  explicit Parts(double number)
      : significand((std::bit_cast<uint64_t>(number) << 11 | uint64_t{1} << 63) >> 11),
        exponent(static_cast<int>(std::bit_cast<uint64_t>(number) << 1 >> 53) - 1075) {}

  [[nodiscard]] Parts odd() const {
    Parts parts = *this;
    parts.significand >>= std::countr_zero(significand);
    parts.exponent += std::countr_zero(significand);
    return parts;
  }
};

// Of magnitudes, by twice the divisor, so that the quotient's parity shows.
double modulo_twice(double x, double y) {
  if (x < 2 * y) return x;
  const Parts dividend = Parts(x).odd();
  const Parts divisor = Parts(2 * y).odd();
  const int exponent = std::min(dividend.exponent, divisor.exponent);
  const uint64_t modulus = divisor.significand << (divisor.exponent - exponent);
  uint64_t rest = dividend.significand;
  int owed = dividend.exponent - exponent;
  do {
    const int shift = std::min(owed, std::countl_zero(rest | modulus));
    rest = (rest << shift) % modulus;
    owed -= shift;
  } while (owed > 0);
  return static_cast<double>(static_cast<int64_t>(rest)) *
         std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

}  // namespace

void reduce_modulo(Family family, const Balls& a, const Balls& b, Balls& out, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) {
    const double y = std::abs(b.high[i]);
    const bool nan = std::isnan(a.high[i]) || std::isnan(y);
    const bool exact =
        !nan && y != 0 && a.low[i] == 0 && a.radius[i] == 0 && b.low[i] == 0 && b.radius[i] == 0;
    double rest = exact ? modulo_twice(std::abs(a.high[i]), y) : 1;
    // Each subtraction is exact (Sterbenz).
    const bool odd = rest >= y;
    rest -= odd ? y : 0;
    rest -= family == Family::remainder && (2 * rest > y || (2 * rest == y && odd)) ? y : 0;
    const bool known = exact && (rest == 0 || std::abs(rest) >= least_modelled);
    out.high[i] = nan ? no_number : known ? std::copysign(1.0, a.high[i]) * rest : 1;
    out.low[i] = 0;
    out.radius[i] = known ? 0 : unbounded;
  }
}

const AngleReduction::Turns& AngleReduction::turns_of(int exponent) {
  std::optional<Turns>& turns = turns_[exponent + 1075];
  if (turns) return *turns;
  Real rest(exponent + 400);
  mpfr_const_pi(rest, MPFR_RNDN);
  mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
  mpfr_mul_2si(rest, rest, exponent - 1, MPFR_RNDN);
  for (uint64_t& word : turns.emplace()) {
    mpfr_frac(rest, rest, MPFR_RNDN);
    mpfr_mul_2si(rest, rest, 64, MPFR_RNDN);
    word = mpfr_get_uj(rest, MPFR_RNDZ);
  }
  return *turns;
}

void AngleReduction::reduce(const Balls& angles, Balls& small, Balls& reduced, uint32_t count) {
  small = angles;
  for (uint32_t i = 0; i < count; ++i) {
    const double x = angles.high[i];
    reduced.high[i] = no_number;
    if (!(std::abs(x) >= least_reduced)) continue;
    small.high[i] = no_number;
    double high = 0;
    double low = angles.low[i];
    double radius = angles.radius[i];
    if (half_turns_) {
      high = x - 2 * std::nearbyint(x / 2);
    } else {
      // The product's first 128 bits are within 2^-127 of a turn, and 106 of them are kept.
      const Parts parts(x);
      const Turns& turns = turns_of(parts.exponent);
      const __uint128_t m = parts.significand;
      const auto turn = static_cast<__int128_t>((m * turns[0] << 64) + m * turns[1] + (m * turns[2] >> 64));
      const double sign = std::copysign(1.0, x);
      high = sign * 0x1p-52 * static_cast<double>(static_cast<int64_t>(turn >> 75));
      low =
          sign * 0x1p-105 * static_cast<double>(static_cast<int64_t>(turn >> 22) & ((int64_t{1} << 53) - 1)) +
          low * std::numbers::inv_pi;
      radius = radius / 3 + 0x1p-103 + 0x1p-51 * std::abs(angles.low[i]);
    }
    // The sum's rest is exact where the low part is the smaller.
    const bool known = std::abs(low) < std::abs(high);
    reduced.high[i] = known ? high + low : 1;
    reduced.low[i] = known ? low - (reduced.high[i] - high) : 0;
    reduced.radius[i] = known ? radius : unbounded;
  }
}

}  // namespace lastbit
