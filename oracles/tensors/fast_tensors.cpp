#include "oracles/tensors/fast_tensors.h"

#include <cmath>

#include "oracles/tensors/matrix_product.h"

namespace lastbit {
namespace {

// Covers the roundings within a radius, for up to 2^26 terms.
constexpr double generous = 1 + 0x1p-20;
constexpr double underflowed = 0x1p-1000;

// A power of two that divides every value, or zero unless all are exact.
double quantum_of(const Approximation& values) {
  int least = 1000;
  for (size_t i = 0; i < values.middle.size(); ++i) {
    const Bits bits = std::bit_cast<Bits>(values.middle[i]) << 1 >> 1;
    if (values.radius[i] != 0 && !std::isnan(values.middle[i])) return 0;
    if (bits != 0)
      least = std::min(least, static_cast<int>(bits >> 52) - 1075 + std::countr_zero(bits | Bits{1} << 52));
  }
  return least < -450 ? 0 : std::ldexp(1.0, std::min(least, 450));
}

// Of a sum in any order, given a bound on the sum of its terms' magnitudes. Multiples of one quantum add
// exactly while they fit.
double rounding_of_sum(double magnitudes, size_t terms, double quantum) {
  return magnitudes * generous < 0x1p53 * quantum
             ? 0
             : static_cast<double>(terms) * (0x1p-53 * magnitudes * generous + underflowed);
}

void put(Approximation& out, size_t i, double middle, double radius, bool nan) {
  const bool known = std::abs(middle) <= most_modelled && radius <= most_modelled;
  out.middle[i] = nan ? no_number : known ? middle + 0.0 : 1;
  out.radius[i] = nan ? 0 : known ? radius : unbounded;
}

Approximation sized(const Step& step) {
  return {std::vector<double>(size_of(step.dims)), std::vector<double>(size_of(step.dims))};
}

// A sum keeps its rounding errors, which are exact, in a second sum.
struct Total {
  double value;
  double errors = 0;
  double error_sizes = 0;
  double radius = 0;

  void add(double middle, double its_radius) {
    const double before = std::exchange(value, value + middle);
    const double taken = value - before;
    const double error = (before - (value - taken)) + (middle - taken);
    errors += error;
    error_sizes += std::abs(error);
    radius += its_radius;
  }
  void raise(double middle, double its_radius) {
    value = std::isnan(middle) ? middle : std::max(value, middle);
    radius = std::max(radius, its_radius);
  }
};

Approximation reduced(const Step& step, const Approximation& in) {
  Approximation out = sized(step);
  const bool sum = step.kind == Step::Kind::sum;
  std::vector<Total> totals;
  for (size_t row = 0; row < out.middle.size() / step.inner; ++row) {
    totals.assign(step.inner, {sum ? 0 : -unbounded});
    for (size_t k = 0, i = row * step.length * step.inner; k < step.length; ++k) {
      for (Total& total : totals)
        sum ? total.add(in.middle[i], in.radius[i]) : total.raise(in.middle[i], in.radius[i]), ++i;
    }
    for (size_t i = row * step.inner; const auto& [value, errors, error_sizes, radius] : totals) {
      const double rounding =
          error_sizes == 0 ? 0 : 0x1p-52 * std::abs(value) + rounding_of_sum(error_sizes, step.length + 2, 0);
      // Infinities may have made a NaN that is none.
      put(out, i++, value + errors, radius * generous + rounding, std::isnan(value) && radius < unbounded);
    }
  }
  return out;
}

// Bounds on the 2-norms of the middles and of the radii, for each line of `length` elements that are `inner`
// apart.
std::vector<std::array<double, 2>> norms_of(const Approximation& in, size_t length, size_t inner) {
  std::vector<std::array<double, 2>> norms(in.middle.size() / length);
  // Raised where a square would underflow.
  const auto square = [](double number) { return number == 0 ? 0 : std::max(number * number, underflowed); };
  for (size_t start = 0, i = 0; start < norms.size(); start += inner) {
    for (size_t k = 0; k < length; ++k) {
      for (size_t line = start; line < start + inner; ++line, ++i) {
        norms[line][0] += square(in.middle[i]);
        norms[line][1] += square(in.radius[i]);
      }
    }
  }
  for (auto& [middles, radii] : norms)
    std::tie(middles, radii) = std::pair(std::sqrt(middles) * generous, std::sqrt(radii) * generous);
  return norms;
}

// Cauchy and Schwarz bound each sum of magnitudes by two norms, which spares a second product.
Approximation multiplied(const Step& step, const Approximation& left, const Approximation& right,
                         bool compensated) {
  Approximation out = sized(step);
  const size_t batches = right.middle.size() / step.length / step.inner;
  const size_t rows = out.middle.size() / batches / step.inner;
  for (size_t batch = 0; batch < batches; ++batch) {
    multiply_matrices(&left.middle[batch * rows * step.length],
                      &right.middle[batch * step.length * step.inner], &out.middle[batch * rows * step.inner],
                      rows, step.length, step.inner, compensated);
  }
  const double quantum = quantum_of(left) * quantum_of(right);
  const auto of_rows = norms_of(left, step.length, 1);
  const auto of_columns = norms_of(right, step.length, step.inner);
  for (size_t row = 0, i = 0; row < of_rows.size(); ++row) {
    const auto [a, a_radius] = of_rows[row];
    for (const auto& [b, b_radius] : std::span(of_columns).subspan(row / rows * step.inner, step.inner)) {
      const double spread = (a_radius * (b + b_radius) + a * b_radius) * generous;
      double rounding = rounding_of_sum(a * b, step.length, quantum);
      // The errors' own sum has the bound that the terms' had, over terms that are that small.
      if (compensated && rounding > 0)
        rounding = 0x1p-52 * std::abs(out.middle[i]) + rounding_of_sum(2 * rounding, step.length + 2, 0);
      put(out, i, out.middle[i], spread + rounding, std::isnan(a + b));
      ++i;
    }
  }
  return out;
}

Approximation patches_of(const Program& program, const Step& step, const Approximation& in) {
  Approximation out = sized(step);
  const size_t channels = program.steps[step.operands[0]].dims.back();
  for (size_t i = 0; i < out.middle.size(); i += channels) {
    const std::optional<size_t> place = program.in_patch(step, i);
    if (place)
      std::copy_n(&in.middle[*place], channels, &out.middle[i]),
          std::copy_n(&in.radius[*place], channels, &out.radius[i]);
  }
  return out;
}

Approximation exactly(std::vector<double> values) {
  Approximation out{std::move(values)};
  for (const double value : out.middle) out.radius.push_back(std::abs(value) > most_modelled ? unbounded : 0);
  return out;
}

}  // namespace

void FastTensors::turn_to(size_t trial) {
  trial_ = trial;
  program_ = exact_.trials[trial].program.get();
  steps_.assign(program_->steps.size(), std::nullopt);
}

const Approximation& FastTensors::of(size_t step) {
  if (!steps_[step]) steps_[step] = work_out(step);
  return *steps_[step];
}

void FastTensors::replace(size_t step, std::vector<double> values) {
  steps_[step] = exactly(std::move(values));
}

Approximation FastTensors::work_out(size_t number) {
  const Step& step = program_->steps[number];
  if (step.kind == Step::Kind::input) return exactly(exact_.input(trial_, step.node));
  if (step.kind == Step::Kind::rounded) return rounded(number);
  if (step.kind == Step::Kind::map) return map(step);
  // Within a graph, a doubt about one output may cost MPFR a whole tensor of sums.
  const bool feeds_more =
      step.operands.size() == 2 && std::ranges::any_of(program_->steps, [&](const Step& other) {
        return std::ranges::contains(other.operands, number);
      });
  if (step.kind == Step::Kind::product)
    return multiplied(step, of(step.operands[0]), of(step.operands[1]), feeds_more);
  if (step.kind != Step::Kind::patches) return reduced(step, of(step.operands[0]));
  return patches_of(*program_, step, of(step.operands[0]));
}

Approximation FastTensors::rounded(size_t number) {
  const Format& format = *program_->steps[number].format;
  const Approximation& in = of(program_->steps[number].operands[0]);
  const double overflow = std::ldexp(1.0, std::min(format.emax(), 900));
  const double smallest_normal = std::ldexp(1.0, format.emin());
  const double to_shifter = 1.5 * std::ldexp(1.0, 52 - format.fraction_bits());
  // Adding a large number rounds away the bits below its last.
  const auto nearest = [&](double value) {
    const double shift =
        to_shifter *
        std::max(std::bit_cast<double>(std::bit_cast<Bits>(value) & 0x7ff0000000000000), smallest_normal);
    return value + shift - shift;
  };
  std::vector<double> values(in.middle.size());
  std::vector<size_t> undecided;
  for (size_t i = 0; i < values.size(); ++i) {
    const double reach = in.radius[i] == 0 ? 0 : 2 * in.radius[i] + 0x1p-51 * std::abs(in.middle[i]);
    values[i] = nearest(in.middle[i] - reach);
    if (format.width <= 32 && std::abs(values[i]) < overflow && values[i] == nearest(in.middle[i] + reach))
      continue;
    const Interval value = exact_.element(trial_, number, i, 0);
    values[i] = mpfr_get_d(value.low.value, MPFR_RNDN);
    if (!value.is_point() && !value.is_nan()) undecided.push_back(i);
  }
  Approximation out = exactly(std::move(values));
  for (const size_t i : undecided) out.radius[i] = unbounded;
  return out;
}

LaneModel& FastTensors::model_of(const Step& step) {
  const auto known =
      std::ranges::find(models_, step.expr, [](const Model& model) -> const Expr& { return model.op.expr; });
  if (known != models_.end()) return *known->lanes;
  Model& model = models_.emplace_back();
  model.op = {.name = "", .expr = step.expr, .arity = step.operands.size(), .written = true};
  return model.lanes.emplace(Exact(model.op, Signature::parse("f64")), false);
}

Approximation FastTensors::map(const Step& step) {
  Approximation out = sized(step);
  LaneModel& model = model_of(step);
  for (size_t first = 0; first < out.middle.size(); first += chunk_size) {
    const auto count = static_cast<uint32_t>(std::min<size_t>(chunk_size, out.middle.size() - first));
    std::array<std::array<size_t, chunk_size>, most_arguments> places;  // NOLINT: written next.
    for (size_t which = 0; which < step.operands.size(); ++which) {
      const Approximation& in = of(step.operands[which]);
      const Dims& dims = program_->steps[step.operands[which]].dims;
      for (uint32_t i = 0; i < count; ++i)
        places[which][i] = in.middle.size() == out.middle.size()
                               ? first + i
                               : Program::broadcast(dims, step.dims, first + i);
    }
    // Only now, since working out an operand may use the same model.
    for (size_t which = 0; which < step.operands.size(); ++which) {
      const Approximation& in = of(step.operands[which]);
      Balls& balls = model.argument(which);
      for (uint32_t i = 0; i < count; ++i) {
        const double middle = in.middle[places[which][i]];
        const double radius = in.radius[places[which][i]];
        const bool tiny = std::abs(middle) < least_modelled && middle != 0;
        std::tie(balls.high[i], balls.low[i], balls.radius[i]) =
            std::tuple(tiny                  ? 0
                       : radius == unbounded ? 1
                                             : middle,
                       0, tiny ? radius * generous + least_modelled : radius);
      }
    }
    const Balls& values = model.evaluate(count);
    for (uint32_t i = 0; i < count; ++i) {
      put(out, first + i, values.high[i], (values.radius[i] + std::abs(values.low[i])) * generous,
          std::isnan(values.high[i]));
      if (out.radius[first + i] < unbounded) continue;
      // The model has not fitted this yet, or cannot.
      std::vector<Interval> arguments;
      for (size_t which = 0; which < step.operands.size(); ++which) {
        const double middle = of(step.operands[which]).middle[places[which][i]];
        const double radius = of(step.operands[which]).radius[places[which][i]];
        const double reach = radius == 0 ? 0 : radius * generous + 0x1p-52 * std::abs(middle);
        arguments.push_back(Interval::closed(middle - reach, middle + reach));
        arguments.back().known = radius < unbounded;
      }
      const Interval value = enclose(step.expr, arguments, 63);
      const double low = mpfr_get_d(value.low.value, MPFR_RNDD);
      if (value.known)
        put(out, first + i, low, (mpfr_get_d(value.high.value, MPFR_RNDU) - low) * generous, value.is_nan());
    }
  }
  return out;
}

}  // namespace lastbit
