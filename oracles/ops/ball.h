// An Arb ball that frees itself. This is the one place that knows where Arb's headers are.
#pragma once

#include "oracles/formats/real.h"

#ifdef LASTBIT_SEPARATE_ARB
#include <arb.h>
#include <arb_hypgeom.h>
#include <arb_poly.h>
#else
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>
#endif

namespace lastbit {

class Ball {
 public:
  Ball() { arb_init(value_); }
  explicit Ball(double value) : Ball() { arb_set_d(value_, value); }
  Ball(mpfr_srcptr low, mpfr_srcptr high, slong precision) : Ball() {
    arb_set_interval_mpfr(value_, low, high, precision);
  }
  Ball(const Ball& other) : Ball() { arb_set(value_, other); }
  Ball& operator=(Ball other) {
    arb_swap(value_, other);
    return *this;
  }
  ~Ball() { arb_clear(value_); }

  // Implicit, so that Arb's functions take a Ball as it is.
  operator arb_ptr() { return value_; }
  operator arb_srcptr() const { return value_; }

  [[nodiscard]] double midpoint() const { return arf_get_d(arb_midref(value_), ARF_RND_NEAR); }

  [[nodiscard]] double radius() const { return mag_get_d(arb_radref(value_)); }

  // At least the largest magnitude in the ball; infinite if the ball is.
  [[nodiscard]] double magnitude_bound() const {
    mag_t bound;
    mag_init(bound);
    arb_get_mag(bound, value_);
    const double result = mag_get_d(bound);
    mag_clear(bound);
    return result;
  }

 private:
  arb_t value_{};
};

}  // namespace lastbit
