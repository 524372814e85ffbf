#include "oracles/inputs/landmarks.h"

#include <cmath>
#include <numbers>
#include <set>

#include "oracles/formats/text.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

// A significand, and how far that many gaps are from a multiple of pi / 2, in units of 2^-256 of it.
struct Approach {
  mpz_class significand;
  mpz_class miss;
};

// The best approaches are small combinations of the last two convergents of a continued fraction.
void add_near_quarter_turns(const Format& format, int exponent, const Real& two_over_pi,
                            std::vector<Bits>& inputs) {
  constexpr int fraction_bits = 256;
  Real scaled(two_over_pi);
  mpfr_mul_2si(scaled, scaled, exponent - format.fraction_bits() + fraction_bits, MPFR_RNDN);
  const mpz_class whole = mpz_class(1) << fraction_bits;
  Approach before{0, -whole};
  Approach last{1, 0};
  mpfr_get_z(last.miss.get_mpz_t(), scaled, MPFR_RNDZ);
  last.miss %= whole;
  const mpz_class lowest = mpz_class(1) << format.fraction_bits();
  while (last.miss != 0) {
    const mpz_class times = -before.miss / last.miss;
    const Approach next{before.significand + times * last.significand, before.miss + times * last.miss};
    if (next.significand >= lowest) break;
    before = std::exchange(last, next);
  }

  std::set<std::pair<double, Bits>> candidates;
  const auto low = static_cast<int64_t>(format.min_normal());
  const int64_t stride = last.significand.get_si();
  for (int64_t earlier = -3; earlier <= 3 && last.miss != 0; ++earlier) {
    const int64_t start = earlier * before.significand.get_si();
    // Along this line the miss shrinks steadily towards its zero.
    const double zero = -static_cast<double>(earlier) * before.miss.get_d() / last.miss.get_d();
    const int64_t first = (low - start + stride - 1) / stride;
    const int64_t most = (2 * low - 1 - start) / stride;
    const auto times = static_cast<int64_t>(
        std::round(std::max(std::min(zero, static_cast<double>(most)), static_cast<double>(first))));
    const int64_t significand = start + times * stride;
    const mpz_class miss = before.miss * static_cast<long>(earlier) + last.miss * static_cast<long>(times);
    if (significand >= low && significand < 2 * low) candidates.emplace(std::abs(miss.get_d()), significand);
  }
  for (int kept = 0; const auto& [miss, significand] : candidates) {
    if (kept++ < 2) inputs.push_back(format.power_of_two(exponent) + format.fraction(significand));
  }
}

}  // namespace

std::vector<Bits> landmarks(const Exact& exact) {
  const Format& format = *exact.formats().in;
  std::vector<Bits> inputs{round_to(format, std::numbers::e), round_to(format, std::numbers::ln2)};
  for (int over = 1; over <= 12; ++over) {
    for (int times = 1; times <= 2 * over; ++times) {
      const double fraction = static_cast<double>(times) / over;
      inputs.insert(inputs.end(),
                    {round_to(format, fraction), round_to(format, fraction * std::numbers::pi)});
    }
  }
  for (int power = -22; power <= 22; ++power)
    inputs.push_back(parse_value(format, fmt::format("1e{}", power)));

  if (exact.expr().has([](const Expr::Node& node) {
        return is_periodic(node.primitive.family) && !node.primitive.half_turns;
      })) {
    Real two_over_pi(format.emax() + 400);
    mpfr_const_pi(two_over_pi, MPFR_RNDN);
    mpfr_ui_div(two_over_pi, 2, two_over_pi, MPFR_RNDN);
    for (int exponent = 0; exponent <= format.emax(); ++exponent)
      add_near_quarter_turns(format, exponent, two_over_pi, inputs);
  }
  return inputs;
}

}  // namespace lastbit
