// Truncated power series with ball coefficients, and those of the primitives.
#pragma once

#include "oracles/ops/ball.h"
#include "oracles/ops/expr.h"

namespace lastbit {

class Series {
 public:
  // A constant. Whatever is computed from it keeps its length and precision.
  Series(const Ball& constant, slong length, slong precision);
  Series(const Series& other);
  Series& operator=(const Series&) = delete;
  ~Series() { arb_poly_clear(value_); }

  operator arb_poly_struct*() { return value_; }
  operator const arb_poly_struct*() const { return value_; }

  [[nodiscard]] slong length() const { return length_; }
  [[nodiscard]] slong precision() const { return precision_; }
  [[nodiscard]] Ball operator[](int power) const;
  void set(int power, const Ball& coefficient) { arb_poly_set_coeff_arb(value_, power, coefficient); }
  [[nodiscard]] Series constant(const Ball& value) const { return {value, length_, precision_}; }

 private:
  arb_poly_t value_{};
  slong length_;
  slong precision_;
};

// The series of an expression at these arguments. Where it has none, the coefficients are not finite.
Series expand(const Expr& expr, std::span<const Series> arguments);
inline Series expand(const Expr& expr, const Series& x) { return expand(expr, {&x, 1}); }

namespace series {

Series exp(const Series& x);
template <unsigned base>
Series exp_base(const Series& x);
Series expm1(const Series& x);
Series log(const Series& x);
template <unsigned base>
Series log_base(const Series& x);
Series log1p(const Series& x);
Series sin(const Series& x);
Series cos(const Series& x);
Series tan(const Series& x);
Series asin(const Series& x);
Series acos(const Series& x);
Series atan(const Series& x);
Series sinh(const Series& x);
Series cosh(const Series& x);
Series tanh(const Series& x);
Series asinh(const Series& x);
Series acosh(const Series& x);
Series atanh(const Series& x);
Series erf(const Series& x);
Series erfc(const Series& x);
Series gamma(const Series& x);
Series log_gamma(const Series& x);
Series sqrt(const Series& x);
Series rsqrt(const Series& x);
Series cbrt(const Series& x);
Series sinpi(const Series& x);
Series cospi(const Series& x);
Series tanpi(const Series& x);
Series asinpi(const Series& x);
Series acospi(const Series& x);
Series atanpi(const Series& x);

Series pow(const Series& x, const Series& y);
Series atan2(const Series& x, const Series& y);
Series hypot(const Series& x, const Series& y);
Series fmod(const Series& x, const Series& y);
Series remainder(const Series& x, const Series& y);
Series fdim(const Series& x, const Series& y);
Series copysign(const Series& x, const Series& y);
Series min(const Series& x, const Series& y);
Series max(const Series& x, const Series& y);

}  // namespace series
}  // namespace lastbit
