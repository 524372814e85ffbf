// The definition of right: an op's correctly rounded value and a result's error, both from MPFR.
#pragma once

#include <optional>

#include "oracles/exact/near_line.h"
#include "oracles/exact/ulps.h"
#include "oracles/formats/input.h"
#include "oracles/formats/rounding.h"
#include "oracles/ops/op.h"

namespace lastbit {

// An offset that is not zero counts as at least this. No figure can tell the difference, and an enclosure
// in doubles can then keep the sign of a remainder such as 1 - tanh(1e30).
constexpr double least_offset = 0x1p-400;

// The last two have no answer: no standard defines one, or no precision within reach decides it.
enum class Standing : uint8_t { judged, unjudged, undecided };

struct Answer {
  Bits want;  // Without an answer, the format's lowest value, from which results are counted for `diff`.
  // Bounds on the offset, (|exact| - |want|) / ulp(exact), or exact - want for an integer format. They have
  // its sign, if that can be found. Both are zero if `want` is NaN, if the exact value saturates, or if it is
  // not within one step of the largest number.
  double low = 0;
  double high = 0;
  Standing standing = Standing::judged;
};

class ExactTensors;

class Exact {
 public:
  // Throws if the op does not exist in these formats.
  Exact(const Op& op, Signature formats, Mode mode = {});

  [[nodiscard]] const Op& op() const { return *op_; }
  // The op's, except that rint follows the rounding mode, and that an expression has exact steps.
  [[nodiscard]] const Expr& expr() const { return expr_; }
  // Without exact steps, so more answers are undecided. quick@1 is defined by those answers.
  [[nodiscard]] Exact as_parsed() const;
  // Its errors that are exactly a decimal get the next figure. Else most inputs would tie with the record.
  [[nodiscard]] bool is_staircase() const;
  [[nodiscard]] Signature formats() const { return formats_; }
  [[nodiscard]] const Mode& mode() const { return mode_; }
  // Null unless the op is of tensors. Copies share it.
  [[nodiscard]] ExactTensors* tensors() const { return tensors_.get(); }
  [[nodiscard]] Rounding rounding() const { return mode_.direction(*formats_.out); }
  // IEEE 754: rounding down, a sum that is zero is -0, unless both terms are +0.
  [[nodiscard]] bool zero_sums_are_negative() const {
    return rounding() == Rounding::down && expr_->kind == Expr::Kind::add;
  }
  [[nodiscard]] size_t input_bits() const {
    return op_->arity * static_cast<size_t>(formats_.in->stored_width());
  }

  [[nodiscard]] Answer answer(const Input& input) const;

  // Whether a result other than the answer is as right, because a standard leaves the choice. It is then a
  // zero or a NaN.
  [[nodiscard]] bool also_right(const Input& input, Bits got) const;

  // The size of the error of `got`, unless a NaN, an infinity or the lack of an answer leaves it without one.
  [[nodiscard]] std::optional<Ulps> error(const Input& input, Bits got) const;

  // Whether |got - exact| <= atol + rtol * |exact|, for a result with a numeric error. No, if in doubt.
  [[nodiscard]] bool within(const Input& input, Bits got, double atol, double rtol) const;

  [[nodiscard]] Interval value(const Input& input, mpfr_prec_t precision) const;

 private:
  struct Settled {
    Interval value;
    Rounded rounded;
    Standing standing = Standing::judged;
    bool side_known = true;
  };

  // Raises `precision` until the rounding is decided.
  Settled settle(const Input& input, mpfr_prec_t& precision) const;
  [[nodiscard]] std::optional<mpq_class> rational(const Input& input) const;
  // If the value is within 2^reach of a rational.
  [[nodiscard]] std::optional<NearLine> near_rational(const Input& input, int reach,
                                                      mpfr_prec_t precision) const;
  [[nodiscard]] Interval value_of(const Expr& expr, const Input& input, mpfr_prec_t precision) const;
  [[nodiscard]] mpfr_prec_t first_precision() const { return formats_.out->width <= 32 ? 63 : 100; }
  // Room for the twelfth power of the smallest input beside 1.
  [[nodiscard]] mpfr_prec_t precision_cap() const { return 600 + 12 * formats_.in->bias; }

  const Op* op_;
  Expr expr_;
  Signature formats_;
  Mode mode_;
  std::shared_ptr<ExactTensors> tensors_;
};

}  // namespace lastbit
