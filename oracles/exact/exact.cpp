#include "oracles/exact/exact.h"

#include <algorithm>
#include <cmath>

#include "oracles/ops/exact_steps.h"
#include "oracles/support/error.h"
#include "oracles/tensors/exact_tensors.h"

namespace lastbit {
namespace {

// Infinity counts as the step after the largest number.
Interval as_number(const Format& format, Bits bits) {
  Real value(64);
  mpfr_set_uj_2exp(value, format.significand(bits), format.gap_exponent(bits), MPFR_RNDN);
  if (format.is_negative(bits)) mpfr_neg(value, value, MPFR_RNDN);
  return Interval::point(value);
}

mpq_class as_rational(mpfr_srcptr value) {
  mpq_class rational;
  mpfr_get_q(rational.get_mpq_t(), value);
  return rational;
}

// The figure for one end of an enclosure of got - exact.
Ulps figure(const Interval::End& end, int ulp_exponent, bool nearer_to_zero) {
  const bool strictly = end.open && nearer_to_zero;
  if (mpfr_zero_p(end.value) != 0) return strictly ? Ulps().next() : Ulps();
  // A rational with an exponent near MPFR's limit would take a gigabit.
  if (mpfr_get_exp(end.value) < ulp_exponent - 20) return Ulps().next();
  Real error(end.value);
  mpfr_mul_2si(error, error, -ulp_exponent, MPFR_RNDN);
  return Ulps::covering(abs(as_rational(error)), strictly);
}

bool has_numeric_error(const Format& format, const Rounded& want, Bits got, bool saturate) {
  if (format.is_finite(got) && format.is_finite(want.bits)) return true;
  if (format.is_nan(got) || format.is_nan(want.bits) || saturate) return false;
  const bool within_a_step = std::max(got, want.bits) - std::min(got, want.bits) <= 1;
  return within_a_step && (format.is_finite(want.bits) || want.side < 0 || got == want.bits);
}

bool is_plus_zero(const Interval& a) {
  return a.is_point() && mpfr_zero_p(a.low.value) != 0 && mpfr_signbit(a.low.value) == 0;
}

}  // namespace

Exact::Exact(const Op& op, Signature formats, Mode mode)
    : op_(&op), expr_(op.expr), formats_(formats), mode_(mode.simplest_for(*formats.out)) {
  if ((formats.in->is_integer() || formats.out->is_integer()) && op.name != "cast" && !op.of_tensors)
    throw Error("integer formats are for the op cast, not for {} in {}", op.name, formats.name());
  if (op.of_tensors) {
    const auto usual = [](const Format* format) {
      return format->has_infinity() && format->width >= 16 && format->width <= 32;
    };
    formats_ = formats.indexed();
    if (!usual(formats_.in->element) || !usual(formats.out))
      throw Error("tensors are f32, f16 or bf16, not {}", formats.name());
    if (!mode_.suffix().empty() || mode.flags)
      throw Error("tensor ops and graphs are measured in the default mode only");
    tensors_ = std::make_shared<ExactTensors>(trials_of(op.name, formats_, mode.tensor));
  }
  if (op.name == "rint")
    expr_ = call(std::array{"rint", "trunc", "ceil", "floor"}[std::to_underlying(rounding())], op.expr[0]);
  if (op.written) expr_ = with_exact_steps(expr_);
}

Exact Exact::as_parsed() const {
  Exact copy = *this;
  if (op_->written) copy.expr_ = op_->expr;
  return copy;
}

bool Exact::is_staircase() const {
  return expr_.has([](const Expr::Node& node) { return rounds_to_integer(node.primitive.family); });
}

std::optional<mpq_class> Exact::rational(const Input& input) const {
  if (tensors_) return std::nullopt;
  std::vector<mpq_class> arguments;
  for (size_t i = 0; i < op_->arity; ++i) {
    if (!formats_.in->is_finite(input[i])) return std::nullopt;
    arguments.push_back(as_rational(to_real(*formats_.in, input[i])));
  }
  return rational_value(expr_, arguments);
}

std::optional<NearLine> Exact::near_rational(const Input& input, int reach, mpfr_prec_t precision) const {
  // Up to there, more precision is the cheaper way.
  if (!op_->written || op_->arity > 1 || precision < 4 * first_precision() ||
      !formats_.in->is_finite(input.x()))
    return std::nullopt;
  const double x = formats_.in->to_double(input.x());
  return near_line(expr_, {x, x}, std::ldexp(1.0, reach), precision);
}

Interval Exact::value_of(const Expr& expr, const Input& input, mpfr_prec_t precision) const {
  const Format& in = *formats_.in;
  if (op_->zero_at_minus_infinity && input.x() == (in.sign_bit() | in.infinity()))
    return Interval::point(-0.0);
  std::vector<Interval> arguments;
  arguments.reserve(op_->arity);
  for (size_t i = 0; i < op_->arity; ++i) arguments.push_back(Interval::point(to_real(in, input[i])));
  Interval result = enclose(expr, arguments, precision);
  if (result.undefined && !op_->written) return Interval::point(std::numeric_limits<double>::quiet_NaN());
  if (!result.known && !result.undefined) return enclose_in_ball(expr, arguments, precision);
  if (zero_sums_are_negative() && is_plus_zero(result) &&
      !(is_plus_zero(enclose(expr[0], arguments, precision)) &&
        is_plus_zero(enclose(expr[1], arguments, precision))))
    return Interval::point(-0.0);
  return result;
}

Interval Exact::value(const Input& input, mpfr_prec_t precision) const {
  if (tensors_) return tensors_->output(input.x(), precision);
  Interval result = value_of(expr_, input, precision);
  if (precision <= first_precision() || result.is_point() || result.undefined || !op_->written) return result;
  // A rational zero has no sign, which more precision may yet show.
  if (result.has_equal_ends() && precision * 2 <= precision_cap()) return result;
  // 10 * 0.1 is 1, which no enclosure shows.
  const auto enclose_rational = [&](const mpq_class& number) {
    return enclose(Expr({.kind = Expr::Kind::fraction, .fraction = number}), {}, precision);
  };
  if (const std::optional<mpq_class> exactly = rational(input)) return enclose_rational(*exactly);

  // Nor does one show on which side of x the sum 0.2 x + 0.8 softplus(x) lies.
  if (result.sign() == 0 || mpfr_regular_p(result.low.value) == 0) return result;
  const std::optional<NearLine> line =
      near_rational(input, static_cast<int>(mpfr_get_exp(result.low.value)) - 150, precision);
  if (!line || line->side == 0) return result;
  const Interval beside = enclose_rational(line->ends[0]);
  Interval::End& end = line->side > 0 ? result.low : result.high;
  const Real& bound = line->side > 0 ? beside.low.value : beside.high.value;
  if (mpfr_cmp(bound, end.value) * line->side >= 0) end = {bound, true};
  return result;
}

Exact::Settled Exact::settle(const Input& input, mpfr_prec_t& precision) const {
  const Format& out = *formats_.out;
  for (;; precision *= 2) {
    Interval exact = value(input, precision);
    if (exact.undefined) return {std::move(exact), {out.lowest(), 0, 0}, Standing::unjudged};
    const bool last_try = precision * 2 > precision_cap();
    if (exact.known) {
      const Rounded low = round_to(out, exact.low.value, exact.low.open ? 1 : 0, mode_);
      const Rounded high =
          exact.is_point() ? low : round_to(out, exact.high.value, exact.high.open ? -1 : 0, mode_);
      if (low == high) return {std::move(exact), low, low.defined ? Standing::judged : Standing::unjudged};
      // exp(log(x)) is x, so its side never shows. That matters only where it decides the ulp, and there the
      // smaller one stands.
      if (low.bits == high.bits && out.is_finite(low.bits) && (out.fraction(low.bits) != 0 || last_try))
        return {std::move(exact),
                {low.bits, std::min(low.ulp_exponent, high.ulp_exponent), 1},
                Standing::judged,
                false};
    }
    if (last_try) return {std::move(exact), {out.lowest(), 0, 0}, Standing::undecided};
  }
}

Answer Exact::answer(const Input& input) const {
  mpfr_prec_t precision = first_precision();
  const Settled settled = settle(input, precision);
  const Rounded& rounded = settled.rounded;
  if (rounded.side == 0) return {rounded.bits, 0, 0, settled.standing};

  const Format& format = *formats_.out;
  const Interval want = as_number(format, rounded.bits);
  const bool flipped = format.is_negative(rounded.bits) && !format.is_integer();
  Real difference(53);
  const auto offset = [&](const Interval::End& end, mpfr_rnd_t direction) {
    mpfr_sub(difference, flipped ? want.low.value : end.value, flipped ? end.value : want.low.value,
             direction);
    mpfr_mul_2si(difference, difference, -rounded.ulp_exponent, direction);
    const double bound = mpfr_get_d(difference, direction);
    if (!settled.side_known) return direction == MPFR_RNDU && format.fraction(rounded.bits) == 0 ? 0 : bound;
    return rounded.side > 0 ? std::max(bound, least_offset) : std::min(bound, -least_offset);
  };
  return {rounded.bits, offset(flipped ? settled.value.high : settled.value.low, MPFR_RNDD),
          offset(flipped ? settled.value.low : settled.value.high, MPFR_RNDU)};
}

bool Exact::also_right(const Input& input, Bits got) const {
  const auto [in, out] = formats_;
  // The order of a sum decides the sign of its zero.
  if (tensors_) return out->magnitude(got | answer(input).want) == 0;
  if (out->is_nan(got)) {
    // ONNX has had it both ways, whether infinity saturates in a format that has one zero.
    const bool infinite =
        out->encoding == Encoding::unsigned_zero && op_->name == "cast" && !in->is_finite(input.x());
    return infinite || (input.any(*in, &Format::is_signalling) && op_->name != "copysign");
  }
  if (out->is_integer() || out->magnitude(got) != 0) return false;
  // An expression does not say which of its sums are rounded, and so which zeros are -0.
  const bool either = op_->written && rounding() == Rounding::down;
  if (!either && !op_->other_zero) return false;
  const Interval other = value_of(either ? expr_ : *op_->other_zero, input, first_precision());
  return other.is_point() && mpfr_zero_p(other.low.value) != 0 &&
         (either || round_to(*out, other.low.value).bits == got);
}

bool Exact::within(const Input& input, Bits got, double atol, double rtol) const {
  const auto size = [](const Expr& a) { return by_sign(a, -a, a); };
  const Expr exact = Expr::variable(0);
  const Expr room = atol + rtol * size(exact) - size(Expr::variable(1) - exact);
  if (!formats_.out->is_finite(got)) return got == answer(input).want;
  for (mpfr_prec_t precision = 256; precision <= precision_cap(); precision *= 2) {
    const auto [value, rounded, standing, side_known] = settle(input, precision);
    const bool saturated = rounded.side == 0 && formats_.out->is_finite(rounded.bits);
    const Interval left = enclose(
        room,
        std::array{saturated ? as_number(*formats_.out, rounded.bits) : value, as_number(*formats_.out, got)},
        precision);
    if (standing != Standing::judged || (left.known && mpfr_sgn(left.high.value) < 0)) return false;
    if (left.known && mpfr_sgn(left.low.value) >= 0) return true;
  }
  return false;
}

std::optional<Ulps> Exact::error(const Input& input, Bits got) const {
  const Format& format = *formats_.out;
  const Interval result = as_number(format, got);
  for (mpfr_prec_t precision = first_precision();; precision *= 2) {
    const auto [value, rounded, standing, side_known] = settle(input, precision);
    if (standing != Standing::judged || !has_numeric_error(format, rounded, got, mode_.saturate))
      return std::nullopt;
    const Interval difference =
        subtract(result, rounded.side == 0 ? as_number(format, rounded.bits) : value, precision);
    const bool negative = mpfr_sgn(difference.low.value) < 0;
    const bool spans_zero = negative && mpfr_sgn(difference.high.value) > 0;
    const Ulps least = figure(negative ? difference.high : difference.low, rounded.ulp_exponent, true);
    const Ulps most = figure(negative ? difference.low : difference.high, rounded.ulp_exponent, false);
    // Past the cap the larger figure stands, so that no budget is met by a doubt.
    if ((least == most && !spans_zero) || precision * 2 > precision_cap()) return std::max(least, most);

    // reciprocal(5) is off by exactly 0.2 ulp, which no enclosure tells from 0.2 and a little.
    const auto error_from = [&, ulp = std::ldexp(1.0, rounded.ulp_exponent)](const mpq_class& exact) {
      return mpq_class((as_rational(result.low.value) - exact) / ulp);
    };
    const bool seeks_decimals = !is_staircase();
    if (const auto exact = seeks_decimals ? rational(input) : std::nullopt)
      return Ulps::covering(abs(error_from(*exact)));
    if (const auto line = near_rational(input, rounded.ulp_exponent - 100, precision)) {
      const mpq_class from_line = error_from(line->ends[0]);
      if (line->side == 0 && seeks_decimals) return Ulps::covering(abs(from_line));
      if (line->side == 0) continue;
      const bool larger = sgn(from_line) != line->side;
      const Ulps beside = Ulps::covering(abs(from_line), larger);
      if (beside == Ulps::covering(abs(abs(from_line) + (larger ? 0x1p-100 : -0x1p-100)))) return beside;
    }
  }
}

}  // namespace lastbit
