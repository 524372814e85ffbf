// The definition of right: an op's correctly rounded value and a result's error, both from MPFR.
#pragma once

#include <optional>
#include <span>

#include "oracles/exact/interval.h"
#include "oracles/exact/ulps.h"
#include "oracles/formats/rounding.h"
#include "oracles/ops/op.h"

namespace lastbit {

// An offset that is not zero counts as at least this. No figure can tell the difference, and an enclosure
// in doubles can then keep the sign of a remainder such as 1 - tanh(1e30).
constexpr double least_offset = 0x1p-400;

struct Answer {
  Bits want;
  // Bounds on the offset, (|exact| - |want|) / ulp(exact). They have its sign. Both are zero if `want` is
  // NaN, or if it is infinite and the exact value is not within one step of the largest number.
  double low;
  double high;
};

class Exact {
 public:
  Exact(const Op& op, Signature formats, Rounding rounding = Rounding::nearest)
      : op_(&op), formats_(formats), rounding_(rounding) {}

  [[nodiscard]] const Op& op() const { return *op_; }
  [[nodiscard]] Signature formats() const { return formats_; }
  [[nodiscard]] Rounding rounding() const { return rounding_; }

  [[nodiscard]] Answer answer(std::span<const Bits> input) const;
  [[nodiscard]] Answer answer(Bits input) const { return answer({&input, 1}); }

  // Another result that is as right as the answer, where a standard leaves the choice.
  [[nodiscard]] std::optional<Bits> also_right(Bits input) const;

  // The size of the error of `got`, unless a NaN or an infinity leaves it without one.
  [[nodiscard]] std::optional<Ulps> error(std::span<const Bits> input, Bits got) const;
  [[nodiscard]] std::optional<Ulps> error(Bits input, Bits got) const { return error({&input, 1}, got); }

  // Whether |got - exact| <= atol + rtol * |exact|, for a result with a numeric error. No, if in doubt.
  [[nodiscard]] bool within(Bits input, Bits got, double atol, double rtol) const;

  [[nodiscard]] Interval value(std::span<const Bits> input, mpfr_prec_t precision) const;

 private:
  struct Settled {
    Interval value;
    Rounded rounded;
  };

  // Raises `precision` until the rounding is decided.
  Settled settle(std::span<const Bits> input, mpfr_prec_t& precision) const;
  [[nodiscard]] mpfr_prec_t first_precision() const { return formats_.out->precision <= 24 ? 63 : 100; }

  const Op* op_;
  Signature formats_;
  Rounding rounding_;
};

}  // namespace lastbit
