#include "oracles/exact/ulps.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace lastbit {
namespace {

constexpr int largest_exact_power = 22;

double read_decimal(uint32_t digits, int exponent) {
  return std::strtod(fmt::format("{}e{}", digits, exponent).c_str(), nullptr);
}

// The nearest doubles; std::pow promises nothing.
const std::array<double, 301>& powers_of_ten() {
  static const auto table = [] {
    std::array<double, 301> powers{};
    for (size_t i = 0; i < powers.size(); ++i) powers[i] = read_decimal(1, static_cast<int>(i));
    return powers;
  }();
  return table;
}

double scaled(double number, int exponent) {
  const double power = powers_of_ten()[static_cast<size_t>(std::abs(exponent))];
  return exponent < 0 ? number / power : number * power;
}

}  // namespace

Ulps::Decimal Ulps::decimal() const {
  if (rank_ <= fixed_point_ranks) return {rank_, -4};
  const uint32_t above = rank_ - fixed_point_ranks;
  return {1'000'000 + above % ranks_per_decade, static_cast<int>(above / ranks_per_decade) - 3};
}

mpq_class Ulps::exactly() const {
  const auto [digits, exponent] = decimal();
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, static_cast<unsigned>(std::abs(exponent)));
  if (exponent < 0) return mpq_class(digits) / power;
  return mpq_class(digits) * power;
}

Ulps Ulps::nearest(double error) {
  if (error <= 1000) return Ulps(static_cast<uint32_t>(std::lround(std::max(error, 0.0) * 1e4)));
  if (!(error < 1e300)) return cap();
  const auto& powers = powers_of_ten();
  const auto decade = static_cast<int>(std::ranges::upper_bound(powers, error) - powers.begin()) - 1;
  const auto digits = static_cast<uint32_t>(std::lround(scaled(error, 6 - decade)));
  return Ulps(fixed_point_ranks + static_cast<uint32_t>(decade - 3) * ranks_per_decade + digits - 1'000'000);
}

Ulps Ulps::covering(const mpq_class& error, bool strictly) {
  if (error >= cap().exactly()) return cap();
  // The nearest figure is the answer or the one before it.
  const Ulps guess = nearest(error.get_d());
  const int order = cmp(guess.exactly(), error);
  return order > 0 || (order == 0 && !strictly) ? guess : guess.next();
}

double Ulps::value() const {
  const auto [digits, exponent] = decimal();
  return exponent <= largest_exact_power ? scaled(digits, exponent) : read_decimal(digits, exponent);
}

Ulps::Bounds Ulps::bounds() const {
  const auto [digits, exponent] = decimal();
  const double figure = scaled(digits, exponent);
  // 10^-k is 2^-k / 5^k, and 10^k is 2^k * 5^k.
  const double fives = std::ldexp(scaled(1, std::abs(exponent)), -std::abs(exponent));
  const bool exact = exponent < 0 ? digits % static_cast<uint32_t>(fives) == 0 : digits * fives < 0x1p53;
  const double margin = exact ? 0 : 0x1p-50 * (1 + figure);
  return {figure - margin, figure + margin};
}

}  // namespace lastbit
