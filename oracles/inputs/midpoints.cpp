#include "oracles/inputs/midpoints.h"

#include <bit>

#include "oracles/support/mix.h"

namespace lastbit {
namespace {

// The magnitudes that lie just under a midpoint, ascending.
std::vector<Bits> lower_ends(const Format& out, uint64_t seed) {
  std::vector<Bits> ends;
  const Bits stride = out.width <= 16 ? 1 : out.min_normal() / 32;
  for (Bits start = 0; start <= out.largest(); start += stride) {
    if (stride > 1 && out.fraction(start) == 0) ends.insert(ends.end(), {start, start + 1});
    ends.push_back(stride == 1 ? start : start + 2 + below(stride - 3, mix(seed, start)));
    if (stride > 1 && out.fraction(start + stride) == 0) ends.push_back(start + stride - 1);
  }
  return ends;
}

// In the bits of a magnitude of `in`: a midpoint, and how many positions lie below its last bit.
struct Midpoint {
  Bits bits;
  int spare;
};

// The midpoint is odd * 2^exponent.
Midpoint place(const Format& in, Bits odd, int exponent) {
  const auto length = static_cast<int>(std::bit_width(odd));
  const int top = exponent + length - 1;
  if (in.is_integer())
    return exponent < 0 || top >= in.width ? Midpoint{0, -1} : Midpoint{odd << exponent, exponent};
  const int binade = std::max(top, in.emin());
  const int spare = exponent - (binade - in.fraction_bits());
  if (spare < 0 || top > in.emax()) return {0, -1};
  return {in.power_of_two(binade) - in.min_normal() + (odd << spare), spare};
}

}  // namespace

std::vector<Bits> around_midpoints(const Format& in, const Format& out, uint64_t seed) {
  std::vector<Bits> sizes;
  if (out.is_integer()) return sizes;
  for (const Bits end : lower_ends(out, seed)) {
    const auto [middle, spare] = place(in, 2 * out.significand(end) + 1, out.gap_exponent(end) - 1);
    if (spare < 0) continue;
    // A tie goes to the even end, so a bit that points to the odd one must not be lost.
    for (int bit = end % 2 == 1 ? spare - 1 : 0; bit > 0; --bit) sizes.push_back(middle - (Bits{1} << bit));
    for (Bits step = 0; step < 3; ++step) {
      if (spare > 0 || step == 1) sizes.push_back(middle + step - 1);
    }
    for (int bit = 1; end % 2 == 0 && bit < spare; ++bit) sizes.push_back(middle + (Bits{1} << bit));
  }
  if (in.encoding == Encoding::unsigned_integer) return sizes;
  std::erase_if(sizes, [&](Bits size) { return size >= in.sign_bit(); });
  const size_t count = sizes.size();
  sizes.reserve(2 * count);
  for (size_t i = 0; i < count; ++i)
    sizes.push_back(in.is_integer() ? (0 - sizes[count - 1 - i]) & in.all_bits() : sizes[i] | in.sign_bit());
  return sizes;
}

}  // namespace lastbit
