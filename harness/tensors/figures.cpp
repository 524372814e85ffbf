#include "harness/tensors/figures.h"

#include <cmath>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

double three_digits(double number) { return std::strtod(fmt::format("{:.3g}", number).c_str(), nullptr); }

Ulps figure_over(double error) { return error < 1e300 ? Ulps::covering(mpq_class(error)) : Ulps::cap(); }

// The errors of one trial's outputs in roundoffs. A magnitude counts as at least the smallest normal number,
// below which rounding errors stop shrinking, and as large enough that an f32 subnormal, which many kernels
// flush, is a roundoff of it.
class RoundoffFinder {
 public:
  RoundoffFinder(const Exact& exact, FastTensors& fast, size_t trial, std::span<const uint32_t> got)
      : exact_(exact),
        out_(*exact.formats().out),
        trial_(trial),
        program_(*exact.tensors()->trials[trial].program),
        first_(exact.tensors()->trials[trial].indices().first),
        got_(got),
        values_(fast.of(program_.result)),
        magnitudes_(fast.of(program_.magnitude)) {}

  void raise(Oracle oracle, TensorFigures& figures) {
    double surely_reached = 0;
    double absolute = 0;
    std::vector<std::array<double, 2>> bounds(got_.size(), {0, -1});
    for (size_t i = 0; i < got_.size(); ++i) {
      const auto [middle, radius] = value(i);
      figures.overflows += std::isfinite(middle) && std::abs(middle) >= overflow_ ? 1 : 0;
      // The rest are left to their findings.
      if (!out_.is_finite(got_[i]) || !(std::abs(middle) < overflow_)) continue;
      const double error = std::abs(value_of(out_, got_[i]) - middle);
      if (error > radius) absolute = std::max(absolute, error);
      const double size = std::abs(magnitudes_.middle[i]);
      const double reach = magnitudes_.radius[i];
      bounds[i] = {
          std::max(error * (1 - 0x1p-50) - radius, 0.0) / std::max(size + reach, least_) * per_roundoff_ *
              (1 - 0x1p-48),
          (error + radius) / std::max(size * (1 - 0x1p-50) - reach, least_) * per_roundoff_ * (1 + 0x1p-48)};
      if (oracle == Oracle::mpfr || std::isnan(size)) bounds[i] = {0, endless};
      surely_reached = std::max(surely_reached, bounds[i][0]);
    }
    figures.max_absolute = std::max(figures.max_absolute, three_digits(absolute));

    const Ulps reached = figure_over(surely_reached);
    double bar = reached == Ulps() ? -0.5 : reached.previous().bounds().low;
    if (figures.roundoffs) bar = std::max(bar, figures.roundoffs->error.bounds().low);

    for (size_t i = 0; i < got_.size(); ++i) {
      if (bounds[i][1] <= bar) continue;
      const std::optional<Ulps> error =
          figure_over(bounds[i][0]) == figure_over(bounds[i][1]) ? figure_over(bounds[i][1]) : settle(i);
      if (!error || (figures.roundoffs && *error <= figures.roundoffs->error)) continue;
      figures.roundoffs = {*error, first_ + i, got_[i], 0, program_.terms, program_.textbook_bound};
      bar = std::max(bar, error->bounds().low);
    }
  }

  uint64_t settled = 0;

 private:
  // NaN if it has none.
  std::array<double, 2> value(size_t i) {
    const double middle = values_.middle[i];
    const double radius = values_.radius[i];
    if (std::isnan(middle) || std::abs(std::abs(middle) - overflow_) > 2 * radius) return {middle, radius};
    ++settled;
    const Interval exactly = exact_.tensors()->element(trial_, program_.result, i, precision);
    if (!exactly.known) return {std::nan(""), 0};
    const double low = mpfr_get_d(exactly.low.value, MPFR_RNDD);
    return {low, 2 * (mpfr_get_d(exactly.high.value, MPFR_RNDU) - low)};
  }

  // The upper figure stands, so that no budget is met by a doubt.
  std::optional<Ulps> settle(size_t i) {
    ++settled;
    const auto size = [](const Expr& a) { return call(*find_primitive("maximum"), {a, -a}); };
    const Expr ratio = size(Expr::variable(0) - value_of(out_, got_[i])) * per_roundoff_ /
                       call(*find_primitive("maximum"), {size(Expr::variable(1)), least_});
    const auto element = [&](size_t step) { return exact_.tensors()->element(trial_, step, i, precision); };
    const Interval error =
        enclose(ratio, std::array{element(program_.result), element(program_.magnitude)}, precision);
    if (error.is_nan()) return std::nullopt;
    if (!error.known) return Ulps::cap();
    return figure_over(mpfr_get_d(error.high.value, MPFR_RNDU));
  }

  static constexpr mpfr_prec_t precision = 252;
  const Exact& exact_;
  const Format& out_;
  size_t trial_;
  const Program& program_;
  Bits first_;
  std::span<const uint32_t> got_;
  const Approximation& values_;
  const Approximation& magnitudes_;
  double least_ = std::ldexp(1.0, std::max(out_.emin(), out_.precision - 126));
  double per_roundoff_ = std::ldexp(1.0, out_.precision);
  double overflow_ = std::ldexp(2 - 1 / per_roundoff_, out_.emax());
};

}  // namespace

uint64_t raise_figures(const Exact& exact, Oracle oracle, FastTensors& fast, size_t trial,
                       std::span<const uint32_t> got, TensorFigures& figures) {
  RoundoffFinder finder(exact, fast, trial, got);
  finder.raise(oracle, figures);
  return finder.settled;
}

double share_of(const Exact& exact, FastTensors& fast, size_t trial, std::span<const uint32_t> got) {
  const Program& program = *exact.tensors()->trials[trial].program;
  const size_t step = program.of_node[program.graph.alone.value()];
  const Approximation& alone = fast.of(program.result);
  std::vector<double> disturbed = fast.of(step).middle;
  for (size_t i = 0; i < got.size(); ++i) {
    // An error that came from upstream is that node's.
    if (std::isnan(alone.middle[i]) || alone.radius[i] == endless) continue;
    if (!exact.formats().out->is_finite(got[i])) return endless;
    const double error = value_of(*exact.formats().out, got[i]) - alone.middle[i];
    if (std::abs(error) > alone.radius[i]) disturbed[i] += error;
  }
  FastTensors other(*exact.tensors());
  other.turn_to(trial);
  other.replace(step, std::move(disturbed));
  const Approximation& right = fast.of(program.of_node.back());
  const Approximation& moved = other.of(program.of_node.back());
  double share = 0;
  for (size_t i = 0; i < right.middle.size(); ++i) {
    if (std::isnan(moved.middle[i]) && !std::isnan(right.middle[i])) return endless;
    const double distance = std::abs(moved.middle[i] - right.middle[i]);
    if (distance > 4 * (moved.radius[i] + right.radius[i])) share = std::max(share, distance);
  }
  return three_digits(share);
}

}  // namespace lastbit
