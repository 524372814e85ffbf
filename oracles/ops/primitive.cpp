#include "oracles/ops/primitive.h"

#include <array>

#include "oracles/ops/series.h"

namespace lastbit {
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
  if (x <= 0) return std::nullopt;
  const mpq_class root(sqrt(x.get_den()), sqrt(x.get_num()));
  return root * root * x == 1 ? std::optional(root) : std::nullopt;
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

Primitive periodic(std::string_view name, decltype(Primitive::evaluate) evaluate,
                   decltype(Primitive::series) series, Family family, bool half_turns) {
  return {.name = name,
          .evaluate = evaluate,
          .series = series,
          .monotonic = not_known,
          .family = family,
          .half_turns = half_turns};
}

Primitive of_two(std::string_view name, Two evaluate, decltype(Primitive::series_two) series, Family family) {
  return {.name = name, .family = family, .evaluate_two = evaluate, .series_two = series};
}

const std::array primitives{
    Primitive{"exp", mpfr_exp, series::exp},
    Primitive{"exp2", mpfr_exp2, series::exp_base<2>},
    Primitive{
        .name = "exp10", .evaluate = mpfr_exp10, .series = series::exp_base<10>, .rational = rational_exp10},
    Primitive{"expm1", mpfr_expm1, series::expm1},
    Primitive{"log", mpfr_log, series::log, 0},
    Primitive{"log2", mpfr_log2, series::log_base<2>, 0},
    Primitive{"log10", mpfr_log10, series::log_base<10>, 0},
    Primitive{"log1p", mpfr_log1p, series::log1p, -1},
    periodic("sin", mpfr_sin, series::sin, Family::sine, false),
    periodic("cos", mpfr_cos, series::cos, Family::cosine, false),
    periodic("tan", mpfr_tan, series::tan, Family::tangent, false),
    periodic("sinpi", mpfr_sinpi, series::sinpi, Family::sine, true),
    periodic("cospi", mpfr_cospi, series::cospi, Family::cosine, true),
    periodic("tanpi", mpfr_tanpi, series::tanpi, Family::tangent, true),
    Primitive{"asinpi", mpfr_asinpi, series::asinpi, -1, 1},
    Primitive{"acospi", mpfr_acospi, series::acospi, -1, 1},
    Primitive{"atanpi", mpfr_atanpi, series::atanpi},
    Primitive{"asin", mpfr_asin, series::asin, -1, 1},
    Primitive{"acos", mpfr_acos, series::acos, -1, 1},
    Primitive{"atan", mpfr_atan, series::atan},
    Primitive{"sinh", mpfr_sinh, series::sinh},
    Primitive{
        .name = "cosh", .evaluate = mpfr_cosh, .series = series::cosh, .monotonic = on_one_side_of_zero},
    Primitive{"tanh", mpfr_tanh, series::tanh},
    Primitive{"asinh", mpfr_asinh, series::asinh},
    Primitive{"acosh", mpfr_acosh, series::acosh, 1},
    Primitive{"atanh", mpfr_atanh, series::atanh, -1, 1},
    Primitive{"erf", mpfr_erf, series::erf},
    Primitive{"erfc", mpfr_erfc, series::erfc},
    Primitive{.name = "tgamma",
              .evaluate = mpfr_gamma,
              .series = series::gamma,
              .monotonic = clear_of_gamma_turns,
              .family = Family::gamma},
    Primitive{.name = "lgamma",
              .evaluate = log_abs_gamma,
              .series = series::log_gamma,
              .monotonic = clear_of_gamma_turns,
              .family = Family::log_gamma},
    Primitive{.name = "sqrt",
              .evaluate = mpfr_sqrt,
              .series = series::sqrt,
              .domain_low = 0,
              .family = Family::square_root},
    Primitive{.name = "rsqrt",
              .evaluate = ieee_rsqrt,
              .series = series::rsqrt,
              .domain_low = 0,
              .rational = rational_rsqrt},
    Primitive{"cbrt", mpfr_cbrt, series::cbrt},
    Primitive{.name = "floor", .evaluate = mpfr_rint_floor, .family = Family::floor},
    Primitive{.name = "ceil", .evaluate = mpfr_rint_ceil, .family = Family::ceil},
    Primitive{.name = "trunc", .evaluate = mpfr_rint_trunc, .family = Family::trunc},
    Primitive{.name = "round", .evaluate = mpfr_rint_round, .family = Family::round},
    Primitive{.name = "rint", .evaluate = mpfr_rint_roundeven, .family = Family::rint},
    of_two("pow", mpfr_pow, series::pow, Family::power),
    of_two("atan2", mpfr_atan2, series::atan2, Family::angle),
    of_two("hypot", mpfr_hypot, series::hypot, Family::hypotenuse),
    of_two("fmod", mpfr_fmod, series::fmod, Family::fmod),
    of_two("remainder", mpfr_remainder, series::remainder, Family::remainder),
    of_two("fdim", mpfr_dim, series::fdim, Family::fdim),
    of_two("copysign", mpfr_copysign, series::copysign, Family::copysign),
    of_two("fmin", mpfr_min, series::min, Family::fmin),
    of_two("fmax", mpfr_max, series::max, Family::fmax),
    of_two("minimum", unless_nan<mpfr_min>, series::min, Family::minimum),
    of_two("maximum", unless_nan<mpfr_max>, series::max, Family::maximum),
};

}  // namespace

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
