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

// The family picks a model where Taylor series cannot keep up with the function, or are not needed.
enum class Family {
  smooth,
  square_root,
  sine,
  cosine,
  tangent,
  gamma,
  log_gamma,
  power,
  angle,
  hypotenuse,
  fmod,
  remainder,
  fdim,
  copysign,
  fmin,
  fmax,
  minimum,
  maximum,
  floor,
  ceil,
  trunc,
  round,
  rint,
};

constexpr bool is_periodic(Family family) { return family >= Family::sine && family <= Family::tangent; }
constexpr bool takes_two(Family family) { return family >= Family::power && family <= Family::maximum; }
constexpr bool rounds_to_integer(Family family) { return family >= Family::floor; }

struct Primitive {
  // What a kernel's results are also held to.
  struct Shape {
    int direction = 0;  // 1 if it never falls, -1 if it never rises.
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    // Whether those two are multiples of pi; or whether it has the other direction below zero.
    enum { plain, times_pi, even } kind = plain;
  };
  std::string_view name;
  int (*evaluate)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
  Series (*series)(const Series&) = nullptr;
  Shape shape{};
  // Outside these the result is NaN.
  double domain_low = -std::numeric_limits<double>::infinity();
  double domain_high = std::numeric_limits<double>::infinity();
  // Whether it is known to be monotonic on [low, high] within the domain. Left out, it always is.
  bool (*monotonic)(mpfr_srcptr low, mpfr_srcptr high) = nullptr;
  // Rational values that no binary enclosure can pin down, since they or their arguments are not dyadic.
  std::optional<mpq_class> (*rational)(const mpq_class&) = nullptr;
  Family family = Family::smooth;
  bool half_turns = false;  // Whether its period is 2, not 2 pi.

  // Instead of the first two, if it takes two arguments.
  int (*evaluate_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = nullptr;
  Series (*series_two)(const Series&, const Series&) = nullptr;
};

// Nothing unless it is a square.
std::optional<mpq_class> rational_sqrt(const mpq_class& x);

std::span<const Primitive> all_primitives();
const Primitive* find_primitive(std::string_view name);
// fmin and fmax may give either zero for two that differ. This gives the one that they do not.
Primitive with_other_zero(Primitive primitive);

}  // namespace lastbit
