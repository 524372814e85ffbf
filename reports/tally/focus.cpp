#include "reports/tally/focus.h"

#include <cmath>

namespace lastbit {

double Tolerance::sure_ulps(const Format& format, Bits least, Bits most) const {
  if (format.is_integer()) return atol;
  // The exact values are at least the number before the least answer.
  const Bits smallest = std::min(least - (least > 0 ? 1 : 0), format.max_finite());
  const int widest_gap = format.gap_exponent(std::min(most, format.max_finite()));
  const double by_gap = std::ldexp(static_cast<double>(format.significand(smallest)),
                                   format.gap_exponent(smallest) - widest_gap);
  // A normal number has at least this many ulps, in whichever binade it lies.
  const double by_precision = smallest >= format.min_normal() ? static_cast<double>(format.min_normal()) : 0;
  return std::min((std::ldexp(atol, -widest_gap) + rtol * std::max(by_gap, by_precision)) * (1 - 0x1p-50),
                  1e299);
}

std::vector<BitRange> Focus::cells(const Format& format) const {
  std::vector<BitRange> all{{0, last_in_cell(format, 0)}};
  while (all.back().last < format.all_bits())
    all.push_back({all.back().last + 1, last_in_cell(format, all.back().last + 1)});
  return all;
}

}  // namespace lastbit
