#include "oracles/exact/decimal_line.h"

#include <cmath>

#include "oracles/exact/near_line.h"

namespace lastbit {

std::optional<int> side_of_decimals(const Exact& exact, Bits first, Bits last, int ulp_exponent) {
  const Format& in = *exact.formats().in;
  if (in.is_integer() || exact.is_staircase()) return std::nullopt;
  // Enough to show x^3 beside the smallest x.
  constexpr mpfr_prec_t precision = 400;
  const std::optional<NearLine> line = near_line(exact.expr(), {in.to_double(first), in.to_double(last)},
                                                 std::ldexp(1.0, ulp_exponent - 21), precision);
  const mpq_class unit = mpq_class(std::ldexp(1.0, ulp_exponent)) / 10'000;
  const auto is_multiple = [&](const mpq_class& value) { return mpq_class(value / unit).get_den() == 1; };
  if (!line || !is_multiple(line->ends[0]) ||
      !is_multiple((line->ends[1] - line->ends[0]) / static_cast<unsigned long>(last - first)))
    return std::nullopt;
  return line->side;
}

}  // namespace lastbit
