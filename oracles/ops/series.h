// Truncated power series with ball coefficients.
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

// What the primitives' series are written in.
namespace series {

// Calls one of Arb's series functions.
template <class Function, class... Rest>
Series arb(Function function, const Series& first, const Rest&... rest) {
  Series result = first.constant({});
  function(result, first, rest..., first.length(), first.precision());
  return result;
}

Series operator+(const Series& a, const Series& b);
Series operator-(const Series& a, const Series& b);
Series operator*(const Series& a, const Series& b);
Series operator/(const Series& a, const Series& b);
Series operator+(const Series& a, double b);
Series operator*(const Series& a, double b);

Series undefined(const Series& like);
Series pi(const Series& like);
Series log_of(unsigned number, const Series& like);

using BallFunction = void (*)(arb_ptr, arb_srcptr, slong);

Series with_value(Series result, BallFunction function, const Series& x);
// f(x), from f and the series of f'(x).
Series antiderivative(BallFunction function, const Series& derivative, const Series& x);

bool is_negative(const Series& x);
bool is_positive(const Series& x);
// A constant, where x stays clear of the steps.
Series whole_part(Family family, const Series& x);
// The first if the test is negative, the second if it is positive.
Series choose(const Series& test, const Series& if_negative, const Series& if_positive);

}  // namespace series
}  // namespace lastbit
