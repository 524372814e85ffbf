// The functions that expressions are built from, with what each oracle needs to know about them.
#pragma once

#include <gmpxx.h>

#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "oracles/formats/real.h"

namespace lastbit {

class Series;

// The family picks a model where Taylor series cannot keep up with the function.
enum class Family { smooth, sine, cosine, tangent, gamma, log_gamma, floor, ceil, trunc, round, rint };

constexpr bool rounds_to_integer(Family family) { return family >= Family::floor; }

struct Primitive {
  std::string_view name;
  int (*evaluate)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
  Series (*series)(const Series&) = nullptr;
  // Outside these the result is NaN.
  double domain_low = -std::numeric_limits<double>::infinity();
  double domain_high = std::numeric_limits<double>::infinity();
  // Whether it is monotonic on [low, high] within the domain. Left out, it always is.
  bool (*monotonic)(mpfr_srcptr low, mpfr_srcptr high) = nullptr;
  // Values that are rational but not dyadic, which no binary enclosure can pin down.
  std::optional<mpq_class> (*rational)(const mpq_class&) = nullptr;
  Family family = Family::smooth;
};

std::span<const Primitive> all_primitives();

}  // namespace lastbit
