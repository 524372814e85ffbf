#include "oracles/exact/flags.h"

#include <cmath>

namespace lastbit {
namespace {

bool is_basic(const Op& op) {
  constexpr std::array names{"add", "sub", "mul", "div", "reciprocal", "sqrt", "fma", "cast"};
  return std::ranges::contains(names, op.name);
}

}  // namespace

uint8_t wrong_flags(const Exact& exact, const Input& input, Bits got, uint8_t raised) {
  const auto [in, out] = exact.formats();
  const Answer answer = exact.answer(input);
  if (out->is_integer()) {
    const bool invalid = answer.standing != Standing::judged;
    return exact.mode().saturate ? 0 : (raised ^ (invalid ? flag::invalid : 0)) & ~flag::inexact;
  }
  // What else is wrong with such a result has its own finding.
  if (answer.standing != Standing::judged || out->is_finite(got) != out->is_finite(answer.want) ||
      (exact.mode().ftz &&
       (input.any(*in, &Format::is_subnormal) || out->magnitude(answer.want) <= out->min_normal())))
    return 0;

  uint8_t due = 0;
  uint8_t open = is_basic(exact.op()) ? 0 : flag::inexact | flag::underflow;
  const Interval value = exact.value(input, 128);
  if (!value.known) return 0;
  if (input.any(*in, &Format::is_nan)) {
    // fma(0, inf, NaN) may be invalid, and a signalling NaN must be so only in a basic operation.
    const bool signalling = input.any(*in, &Format::is_signalling);
    if (signalling && is_basic(exact.op()) && (in != out || exact.op().name != "cast")) due = flag::invalid;
    if (due == 0 && (signalling || exact.op().name == "fma")) open |= flag::invalid;
  } else if (value.is_nan()) {
    due = flag::invalid;
  } else if (value.is_point() && mpfr_inf_p(value.low.value) != 0) {
    const bool pole =
        std::ranges::all_of(input.arguments, [format = in](Bits bits) { return format->is_finite(bits); });
    (pole ? due : open) |= pole || exact.op().name == "pow" ? flag::divide_by_zero : 0;
  } else {
    const Rounded unbounded = round_to(*out, value.low.value, value.low.open ? 1 : 0, {exact.rounding()});
    const Bits size = out->magnitude(answer.want);
    const Interval::End& outer = value.sign() < 0 ? value.low : value.high;
    const double next_step = std::ldexp(static_cast<double>(out->significand(out->largest()) + 1),
                                        out->gap_exponent(out->largest()) - 1);
    Real half(outer.value);
    mpfr_div_2ui(half, half, 1, MPFR_RNDN);
    const bool overflows =
        !out->is_finite(unbounded.bits) || mpfr_cmpabs(half, Real::exactly(next_step)) >= 0;
    const bool inexact = overflows || answer.low != 0 || answer.high != 0 || !value.is_point() ||
                         mpfr_equal_p(value.low.value, to_real(*out, answer.want)) == 0;
    due = (overflows ? flag::overflow : 0) | (inexact && is_basic(exact.op()) ? flag::inexact : 0) |
          (inexact && size < out->min_normal() ? flag::underflow : 0);
    // Tininess may be detected before rounding or after, and a kernel that is a step off may differ on it.
    if (size == out->min_normal() || (size < out->min_normal() && out->magnitude(got) >= out->min_normal()))
      open |= flag::underflow;
    if (size == out->largest() && !is_basic(exact.op())) open |= flag::overflow;
    if ((due & flag::underflow) != 0 && size < out->min_normal() && out->magnitude(got) < out->min_normal())
      open &= ~flag::underflow;
  }
  return (raised ^ due) & ~open;
}

}  // namespace lastbit
