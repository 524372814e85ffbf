// quick@1 for ops of several arguments: a grid of special values, and tuples drawn in the shapes that break
// kernels.
#include <bit>
#include <cmath>
#include <numbers>

#include "oracles/inputs/quick.h"
#include "oracles/support/mix.h"

namespace lastbit {
namespace {

constexpr int draws = 6000;

// The most telling first, since a grid of more arguments has room for fewer.
std::vector<Bits> special_values(const Format& format, const BitRanges& ranges, size_t most) {
  const Bits one = format.power_of_two(0);
  const double odd = std::ldexp(1, format.precision) - 1;
  const Bits root_of_largest = round_to(format, std::sqrt(format.to_double(format.largest())));
  std::vector<Bits> sizes{0,
                          one,
                          format.infinity(),
                          format.quiet_nan(),
                          1,
                          format.largest(),
                          round_to(format, 3),
                          format.infinity() + 1,
                          format.min_normal(),
                          round_to(format, 0.5),
                          round_to(format, 2),
                          one + 1,
                          one - 1,
                          format.min_normal() - 1,
                          root_of_largest,
                          root_of_largest + 1,
                          format.largest() - format.min_normal()};
  for (const double value : {10.0, 0.1, 1.5, 2.5, 4.0, 5.0, 7.0, 0.25, 1.0 / 3, 100.0, std::numbers::pi, odd,
                             odd + 1, odd / 2, 0x1p31, 0x1p63})
    sizes.push_back(round_to(format, value));
  std::vector<Bits> values;
  const auto add = [&](Bits bits) {
    if (any_holds(ranges, bits) && values.size() < most && !std::ranges::contains(values, bits))
      values.push_back(bits);
  };
  for (const Bits size : sizes) {
    add(size);
    add(size | format.sign_bit());
  }
  for (const BitRange& range : ranges) {
    add(range.first);
    add(range.last);
  }
  return values;
}

class Tuples {
 public:
  Tuples(const Exact& exact, const Domain& domain, uint64_t seed, std::vector<Input>& inputs)
      : exact_(exact), format_(*exact.formats().in), domain_(domain), random_(seed), inputs_(inputs) {
    for (const BitRanges& ranges : domain)
      specials_.push_back(special_values(format_, ranges,
                                         domain.size() == 2   ? 80
                                         : domain.size() == 3 ? 28
                                                              : 12));
  }

  void add_grid() {
    size_t count = 1;
    for (const std::vector<Bits>& values : specials_) count *= values.size();
    for (size_t number = 0; number < count; ++number) {
      add(each([&, rest = number](size_t argument) mutable {
        const std::vector<Bits>& values = specials_[argument];
        return values[std::exchange(rest, rest / values.size()) % values.size()];
      }));
    }
  }

  void draw() {
    const int precision = format_.precision;
    add(each([&](size_t argument) { return anywhere(argument); }));
    add(each([&](size_t argument) { return anywhere(argument); }));
    add(each(
        [&](size_t argument) { return random_.below(2) == 0 ? special(argument) : anywhere(argument); }));
    add(each([&](size_t argument) { return random_.below(2) == 0 ? special(argument) : near(0, 6); }));
    add(each([&](size_t) { return near(0, 2); }));
    add(each([&](size_t) { return near(0, 8); }));
    // Short significands give exact results and ties.
    add(each([&](size_t) {
      const int length = random_.from(1, precision / 2 + 2);
      return shortened(near(2, 6), length);
    }));
    for (const int centre : {random_.from(format_.emin(), format_.emax()), format_.emin(), format_.emax(),
                             format_.emin() / 2, format_.emax() / 2})
      add(each([&](size_t) { return near(centre, random_.below(2) == 0 ? 2 : precision + 2); }));
    add_cancelling();
    if (domain_.size() == 3) add_near_midpoints();
    if (exact_.expr().calls("pow")) add_extreme_power();
  }

 private:
  void add(const Input& input) {
    if (domain_.holds(input)) inputs_.push_back(input);
  }

  template <class Draw>
  Input each(Draw draw_one) {
    Input input;
    for (size_t argument = 0; argument < domain_.size(); ++argument) input[argument] = draw_one(argument);
    return input;
  }

  Bits special(size_t argument) { return specials_[argument][random_.below(specials_[argument].size())]; }
  Bits sign() { return random_.below(2) * format_.sign_bit(); }

  Bits anywhere(size_t argument) {
    const BitRange range = domain_[argument][random_.below(domain_[argument].size())];
    const uint64_t size = range.last - range.first + 1;
    return size == 0 ? random_.bits() : range.first + random_.below(size);
  }

  [[nodiscard]] Bits scaled(Bits fraction, int exponent) const {
    if (exponent >= format_.emin())
      return std::min(format_.power_of_two(std::min(exponent, format_.emax())) | fraction, format_.largest());
    return (format_.min_normal() | fraction) >> std::min(format_.emin() - exponent, 63);
  }

  Bits near(int exponent, int reach) {
    const Bits fraction = format_.fraction(random_.bits());
    const Bits size = scaled(fraction, exponent + random_.from(-reach, reach));
    return size | sign();
  }

  [[nodiscard]] Bits shortened(Bits bits, int length) const {
    const int dropped = std::max(format_.precision - length, 0);
    return bits >> dropped << dropped;
  }

  Bits beside(Bits bits) { return (bits + static_cast<Bits>(random_.from(-2, 2))) & format_.all_bits(); }

  // The correctly rounded value of another op, in the input's format.
  [[nodiscard]] Bits value_of(const char* op, const Input& input) const {
    return Exact(find_op(op), {&format_, &format_}).answer(input).want;
  }

  // x - y, x * y + z and x * y - z * w all but vanish.
  void add_cancelling() {
    const Bits x = near(0, 12);
    const Bits y = near(0, 12);
    const Bits flip = sign();
    if (domain_.size() == 2) add({x, beside(x) ^ flip});
    if (domain_.size() == 3) add({x, y, beside(value_of("mul", {x, y})) ^ flip});
    if (domain_.size() < 4) return;
    add({x, y, x, y ^ flip});
    add({x, y, y, beside(x) ^ flip});
    add({x, x, y, y ^ flip});
  }

  // x * y + z lands just off a midpoint, by less than a wider format would keep.
  void add_near_midpoints() {
    const int precision = format_.precision;
    // A product of one bit too many, and a z far below it.
    const int length = random_.from(2, precision);
    const auto odd = [&](int bits) {
      const int exponent = random_.from(0, std::min(format_.emax() / 2, 12));
      return shortened(near(exponent, 0), bits) | Bits{1} << (precision - bits);
    };
    const Bits x = odd(length);
    const Bits y = odd(std::min(precision + 2 - length, precision));
    const int depth = random_.from(precision, 3 * precision);
    add({x, y, near(std::max(-depth, format_.emin() - precision + 1), 1)});

    // (1 + a)(1 - a) is just under 1, and here that is half an ulp of z.
    const Bits a = 1 + random_.below(7);
    const Bits one = format_.power_of_two(0);
    const int exponent = random_.from(0, std::min(format_.emax() - 1, 20));
    const Bits z = near(exponent, 0);
    add({(one + a) | sign(), scaled(format_.fraction(one - 2 * a), exponent - precision - 1), z});
  }

  // The result lies anywhere from underflow to overflow, and the base may be all but 1.
  void add_extreme_power() {
    const Bits one = format_.power_of_two(0);
    const Bits distance = 1 + (format_.fraction(random_.bits()) >> 1);
    const Bits nudge = std::max<Bits>(distance >> random_.from(0, format_.fraction_bits()), 1);
    const std::array bases{one + nudge, one - nudge, format_.magnitude(near(0, 8))};
    const Bits x = bases[random_.below(bases.size())];
    const int lowest = format_.emin() - format_.precision - 1;
    const int exponent = std::array{random_.from(lowest, format_.emax() + 1),
                                    random_.from(lowest, format_.emin()), format_.emax() + 1}[distance % 3];
    add({x, beside(value_of("div", {round_to(format_, exponent), value_of("log2", x)}))});
  }

  const Exact& exact_;
  const Format& format_;
  const Domain& domain_;
  Random random_;
  std::vector<Input>& inputs_;
  std::vector<std::vector<Bits>> specials_;
};

}  // namespace

std::vector<Input> quick_tuples(const Exact& exact, const Domain& domain, uint64_t seed,
                                std::vector<Input> added) {
  Tuples tuples(exact, domain, seed, added);
  tuples.add_grid();
  for (int i = 0; i < draws; ++i) tuples.draw();
  std::ranges::sort(added);
  added.erase(std::unique(added.begin(), added.end()), added.end());
  return added;
}

}  // namespace lastbit
