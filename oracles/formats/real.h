// An MPFR number that frees itself.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>

// MPFR's macros would reach into a Real instead of converting it.
#define MPFR_USE_NO_MACRO
#define MPFR_USE_INTMAX_T
#include <mpfr.h>

#include "oracles/formats/format.h"

namespace lastbit {

// A short one holds its own limbs, since allocating them would cost more than most operations do. So no MPFR
// function may change its precision.
class Real {
 public:
  explicit Real(mpfr_prec_t precision) : long_(allocate(precision)) {
    mpfr_custom_init_set(value_, MPFR_NAN_KIND, 0, precision, limbs());
  }
  Real(const Real& other)
      : value_{other.value_[0]}, short_(other.short_), long_(allocate(value_->_mpfr_prec)) {
    if (long_) std::copy_n(other.long_.get(), limb_count(value_->_mpfr_prec), long_.get());
    value_->_mpfr_d = limbs();
  }
  Real(Real&& other) noexcept { *this = std::move(other); }
  Real& operator=(const Real& other) { return *this = Real(other); }
  Real& operator=(Real&& other) noexcept {
    value_[0] = other.value_[0];
    short_ = other.short_;
    long_ = std::move(other.long_);
    value_->_mpfr_d = limbs();
    return *this;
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
  static constexpr size_t short_limbs = 4;

  static size_t limb_count(mpfr_prec_t precision) {
    return (static_cast<size_t>(precision) + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS;
  }
  static std::unique_ptr<mp_limb_t[]> allocate(mpfr_prec_t precision) {
    const size_t count = limb_count(precision);
    return count > short_limbs ? std::make_unique_for_overwrite<mp_limb_t[]>(count) : nullptr;
  }
  mp_limb_t* limbs() { return long_ ? long_.get() : short_.data(); }

  mpfr_t value_{};
  std::array<mp_limb_t, short_limbs> short_{};
  std::unique_ptr<mp_limb_t[]> long_;
};

}  // namespace lastbit
