#include "oracles/ops/primitive.h"

#include <array>

#include "oracles/ops/erfcx.h"
#include "oracles/ops/series.h"

namespace lastbit {
namespace series {
namespace {

Series exp(const Series& x) { return arb(arb_poly_exp_series, x); }
Series expm1(const Series& x) { return with_value(exp(x), arb_expm1, x); }
Series log(const Series& x) { return arb(arb_poly_log_series, x); }
Series log1p(const Series& x) { return arb(arb_poly_log1p_series, x); }
Series sin(const Series& x) { return arb(arb_poly_sin_series, x); }
Series cos(const Series& x) { return arb(arb_poly_cos_series, x); }
Series tan(const Series& x) { return arb(arb_poly_tan_series, x); }
Series asin(const Series& x) { return arb(arb_poly_asin_series, x); }
Series acos(const Series& x) { return arb(arb_poly_acos_series, x); }
Series atan(const Series& x) { return arb(arb_poly_atan_series, x); }
Series sinh(const Series& x) { return arb(arb_poly_sinh_series, x); }
Series cosh(const Series& x) { return arb(arb_poly_cosh_series, x); }
Series erf(const Series& x) { return arb(arb_hypgeom_erf_series, x); }
Series erfc(const Series& x) { return arb(arb_hypgeom_erfc_series, x); }
Series sqrt(const Series& x) { return arb(arb_poly_sqrt_series, x); }
Series rsqrt(const Series& x) { return arb(arb_poly_rsqrt_series, x); }

template <unsigned base>
Series exp_base(const Series& x) {
  return exp(x * log_of(base, x));
}

template <unsigned base>
Series log_base(const Series& x) {
  return log(x) / log_of(base, x);
}

// In terms of a small exponential: sinh / cosh cancels, and wide balls blow up.
Series tanh(const Series& x) {
  const double sign = is_negative(x) ? -1 : 1;
  return with_value(x.constant(Ball(2 * sign)) / (exp(x * (-2 * sign)) + 1), arb_tanh, x);
}

Series asinh(const Series& x) { return antiderivative(arb_asinh, rsqrt(x * x + 1), x); }
Series acosh(const Series& x) { return antiderivative(arb_acosh, rsqrt(x + -1) * rsqrt(x + 1), x); }
Series atanh(const Series& x) { return (log1p(x) - log1p(x * -1)) * 0.5; }

Series cbrt(const Series& x) {
  const double sign = is_negative(x) ? -1 : 1;
  Ball third(1);
  arb_div_ui(third, third, 3, x.precision());
  return arb(arb_poly_pow_arb_series, x * sign, third) * sign;
}

Series sinpi(const Series& x) { return arb(arb_poly_sin_pi_series, x); }
Series cospi(const Series& x) { return arb(arb_poly_cos_pi_series, x); }

// Both gammas are reflected for negative arguments, where Arb's log-gamma has no series.
Series log_gamma(const Series& x) {
  if (is_positive(x)) return arb(arb_poly_lgamma_series, x);
  if (!is_negative(x)) return undefined(x);
  const Series sine = sinpi(x);
  return log(pi(x)) - log(sine * (is_negative(sine) ? -1 : 1)) - log_gamma(x * -1 + 1);
}

Series gamma(const Series& x) {
  if (!is_negative(x)) return exp(log_gamma(x));
  return pi(x) / sinpi(x) * exp(log_gamma(x * -1 + 1) * -1);
}

Series tanpi(const Series& x) { return sinpi(x) / cospi(x); }
Series asinpi(const Series& x) { return asin(x) / pi(x); }
Series acospi(const Series& x) { return acos(x) / pi(x); }
Series atanpi(const Series& x) { return atan(x) / pi(x); }

Series pow(const Series& x, const Series& y) {
  if (is_positive(x)) return exp(y * log(x));
  const bool whole_power = arb_poly_length(y) <= 1 && arb_is_int(y[0]) != 0;
  return whole_power && is_negative(x) ? exp(y * log(x * -1)) * cospi(y) : undefined(x);
}

Series atan2(const Series& x, const Series& y) {
  if (is_positive(y)) return atan(x / y);
  return choose(x, pi(x) * -0.5, pi(x) * 0.5) - atan(y / x);
}

Series hypot(const Series& x, const Series& y) { return sqrt(x * x + y * y); }
Series fmod(const Series& x, const Series& y) { return x - y * whole_part(Family::trunc, x / y); }
Series remainder(const Series& x, const Series& y) { return x - y * whole_part(Family::rint, x / y); }
Series fdim(const Series& x, const Series& y) { return choose(x - y, x.constant({}), x - y); }
Series copysign(const Series& x, const Series& y) { return choose(x * y, x * -1, x); }
Series min(const Series& x, const Series& y) { return choose(x - y, x, y); }
Series max(const Series& x, const Series& y) { return choose(x - y, y, x); }

}  // namespace
}  // namespace series

namespace {

// MPFR gives +inf at -0, where IEEE 754 asks for -inf.
int ieee_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) != 0 ? mpfr_ui_div(result, 1, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

int log_abs_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

bool not_known(mpfr_srcptr /*low*/, mpfr_srcptr /*high*/) { return false; }
bool on_one_side_of_zero(mpfr_srcptr low, mpfr_srcptr high) {
  return mpfr_sgn(low) > 0 || mpfr_sgn(high) < 0;
}

// Gamma's turning points nearest to zero are at -0.504 and 1.46.
bool clear_of_gamma_turns(mpfr_srcptr low, mpfr_srcptr high) {
  if (mpfr_cmp_ui(low, 2) >= 0) return true;
  return on_one_side_of_zero(low, high) && mpfr_cmp_d(low, -0.5) >= 0 && mpfr_cmp_ui(high, 1) <= 0;
}

std::optional<mpq_class> rational_rsqrt(const mpq_class& x) {
  return x > 0 ? rational_sqrt(1 / x) : std::nullopt;
}

std::optional<mpq_class> rational_exp10(const mpq_class& x) {
  if (x.get_den() != 1 || abs(x) > 400) return std::nullopt;
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, mpz_get_ui(x.get_num_mpz_t()));
  return x < 0 ? mpq_class(1, power) : mpq_class(power);
}

using Two = decltype(Primitive::evaluate_two);

template <Two choose>
int unless_nan(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_unordered_p(x, y) != 0 ? mpfr_add(result, x, y, mode) : choose(result, x, y, mode);
}

template <Two usually, Two for_zeros>
int other_zero(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return (mpfr_zero_p(x) != 0 && mpfr_zero_p(y) != 0 ? for_zeros : usually)(result, x, y, mode);
}

using Shape = Primitive::Shape;

constexpr double no_limit = std::numeric_limits<double>::infinity();
constexpr Shape rising{1};
constexpr Shape unit{0, -1, 1};
constexpr Shape positive{0, 0, no_limit};

Primitive periodic(std::string_view name, decltype(Primitive::evaluate) evaluate,
                   decltype(Primitive::series) series, Family family, bool half_turns) {
  return {.name = name,
          .evaluate = evaluate,
          .series = series,
          .shape = family == Family::tangent ? Shape() : unit,
          .monotonic = not_known,
          .family = family,
          .half_turns = half_turns};
}

Primitive gamma_of(std::string_view name, decltype(Primitive::evaluate) evaluate,
                   decltype(Primitive::series) series, Family family) {
  return {.name = name,
          .evaluate = evaluate,
          .series = series,
          .monotonic = clear_of_gamma_turns,
          .family = family};
}

Primitive to_integer(std::string_view name, decltype(Primitive::evaluate) evaluate, Family family) {
  return {.name = name, .evaluate = evaluate, .shape = rising, .family = family};
}

Primitive of_two(std::string_view name, Two evaluate, decltype(Primitive::series_two) series, Family family,
                 Shape shape = {}) {
  return {.name = name, .shape = shape, .family = family, .evaluate_two = evaluate, .series_two = series};
}

// Each is also the op of its name.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only a lack of memory throws.
const std::array primitives{
    Primitive{"exp", mpfr_exp, series::exp, {1, 0, no_limit}},
    Primitive{"exp2", mpfr_exp2, series::exp_base<2>, {1, 0, no_limit}},
    Primitive{.name = "exp10",
              .evaluate = mpfr_exp10,
              .series = series::exp_base<10>,
              .shape = {1, 0, no_limit},
              .rational = rational_exp10},
    Primitive{"expm1", mpfr_expm1, series::expm1, {1, -1, no_limit}},
    Primitive{"log", mpfr_log, series::log, rising, 0},
    Primitive{"log2", mpfr_log2, series::log_base<2>, rising, 0},
    Primitive{"log10", mpfr_log10, series::log_base<10>, rising, 0},
    Primitive{"log1p", mpfr_log1p, series::log1p, rising, -1},
    periodic("sin", mpfr_sin, series::sin, Family::sine, false),
    periodic("cos", mpfr_cos, series::cos, Family::cosine, false),
    periodic("tan", mpfr_tan, series::tan, Family::tangent, false),
    periodic("sinpi", mpfr_sinpi, series::sinpi, Family::sine, true),
    periodic("cospi", mpfr_cospi, series::cospi, Family::cosine, true),
    periodic("tanpi", mpfr_tanpi, series::tanpi, Family::tangent, true),
    Primitive{"asinpi", mpfr_asinpi, series::asinpi, {1, -0.5, 0.5}, -1, 1},
    Primitive{"acospi", mpfr_acospi, series::acospi, {-1, 0, 1}, -1, 1},
    Primitive{"atanpi", mpfr_atanpi, series::atanpi, {1, -0.5, 0.5}},
    Primitive{"asin", mpfr_asin, series::asin, {1, -0.5, 0.5, Shape::times_pi}, -1, 1},
    Primitive{"acos", mpfr_acos, series::acos, {-1, 0, 1, Shape::times_pi}, -1, 1},
    Primitive{"atan", mpfr_atan, series::atan, {1, -0.5, 0.5, Shape::times_pi}},
    Primitive{"sinh", mpfr_sinh, series::sinh, rising},
    Primitive{.name = "cosh",
              .evaluate = mpfr_cosh,
              .series = series::cosh,
              .shape = {1, 1, no_limit, Shape::even},
              .monotonic = on_one_side_of_zero},
    Primitive{"tanh", mpfr_tanh, series::tanh, {1, -1, 1}},
    Primitive{"asinh", mpfr_asinh, series::asinh, rising},
    Primitive{"acosh", mpfr_acosh, series::acosh, {1, 0, no_limit}, 1},
    Primitive{"atanh", mpfr_atanh, series::atanh, rising, -1, 1},
    Primitive{"erf", mpfr_erf, series::erf, {1, -1, 1}},
    Primitive{"erfc", mpfr_erfc, series::erfc, {-1, 0, 2}},
    Primitive{"erfcx", rounded_erfcx, series::erfcx, {-1, 0, no_limit}},
    gamma_of("tgamma", mpfr_gamma, series::gamma, Family::gamma),
    gamma_of("lgamma", log_abs_gamma, series::log_gamma, Family::log_gamma),
    Primitive{.name = "sqrt",
              .evaluate = mpfr_sqrt,
              .series = series::sqrt,
              .shape = {1, 0, no_limit},
              .domain_low = 0,
              .family = Family::square_root},
    Primitive{.name = "rsqrt",
              .evaluate = ieee_rsqrt,
              .series = series::rsqrt,
              .shape = {-1},
              .domain_low = 0,
              .rational = rational_rsqrt},
    Primitive{"cbrt", mpfr_cbrt, series::cbrt, rising},
    to_integer("floor", mpfr_rint_floor, Family::floor),
    to_integer("ceil", mpfr_rint_ceil, Family::ceil),
    to_integer("trunc", mpfr_rint_trunc, Family::trunc),
    to_integer("round", mpfr_rint_round, Family::round),
    to_integer("rint", mpfr_rint_roundeven, Family::rint),
    of_two("pow", mpfr_pow, series::pow, Family::power),
    of_two("atan2", mpfr_atan2, series::atan2, Family::angle, {0, -1, 1, Shape::times_pi}),
    of_two("hypot", mpfr_hypot, series::hypot, Family::hypotenuse, positive),
    of_two("fmod", mpfr_fmod, series::fmod, Family::fmod),
    of_two("remainder", mpfr_remainder, series::remainder, Family::remainder),
    of_two("fdim", mpfr_dim, series::fdim, Family::fdim, positive),
    of_two("copysign", mpfr_copysign, series::copysign, Family::copysign),
    of_two("fmin", mpfr_min, series::min, Family::fmin),
    of_two("fmax", mpfr_max, series::max, Family::fmax),
    of_two("minimum", unless_nan<mpfr_min>, series::min, Family::minimum),
    of_two("maximum", unless_nan<mpfr_max>, series::max, Family::maximum),
};

}  // namespace

std::optional<mpq_class> rational_sqrt(const mpq_class& x) {
  if (x < 0) return std::nullopt;
  const mpq_class root(sqrt(x.get_num()), sqrt(x.get_den()));
  return root.get_num() * root.get_num() == x.get_num() && root.get_den() * root.get_den() == x.get_den()
             ? std::optional(root)
             : std::nullopt;
}

std::span<const Primitive> all_primitives() { return primitives; }

const Primitive* find_primitive(std::string_view name) {
  const auto* found = std::ranges::find(primitives, name, &Primitive::name);
  return found != primitives.end() ? found : nullptr;
}

Primitive with_other_zero(Primitive primitive) {
  if (primitive.family == Family::fmin) primitive.evaluate_two = other_zero<mpfr_min, mpfr_max>;
  if (primitive.family == Family::fmax) primitive.evaluate_two = other_zero<mpfr_max, mpfr_min>;
  return primitive;
}

}  // namespace lastbit
