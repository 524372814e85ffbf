// An MPFR number that frees itself.
#pragma once

#include <cstdint>
#include <utility>

// MPFR's macros would reach into a Real instead of converting it.
#define MPFR_USE_NO_MACRO
#define MPFR_USE_INTMAX_T
#include <mpfr.h>

#include "oracles/formats/format.h"

namespace lastbit {

class Real {
 public:
  explicit Real(mpfr_prec_t precision) { mpfr_init2(value_, precision); }
  Real(const Real& other) : Real(mpfr_get_prec(other)) { mpfr_set(value_, other, MPFR_RNDN); }
  Real(Real&& other) noexcept : value_{other.value_[0]}, owner_(other.owner_) { other.owner_ = false; }
  Real& operator=(Real other) noexcept {
    mpfr_swap(value_, other.value_);
    std::swap(owner_, other.owner_);
    return *this;
  }
  ~Real() {
    if (owner_) mpfr_clear(value_);
  }

  static Real exactly(double value) {
    Real real(53);
    mpfr_set_d(real, value, MPFR_RNDN);
    return real;
  }

  // Implicit, so that MPFR's functions take a Real as it is.
  operator mpfr_ptr() { return value_; }
  operator mpfr_srcptr() const { return value_; }

 private:
  mpfr_t value_{};
  bool owner_ = true;
};

}  // namespace lastbit
