#include "oracles/tensors/exact_tensors.h"

#include "oracles/formats/rounding.h"
#include "oracles/ops/op.h"
#include "oracles/support/error.h"

namespace lastbit {

size_t ExactTensors::trial_of(Bits index) const {
  const auto found = std::ranges::partition_point(
      trials, [&](const TensorTrial& trial) { return trial.indices().last < index; });
  if (found == trials.end() || !found->indices().holds(index))
    throw Error("no trial has the index {:#x}", index);
  return static_cast<size_t>(found - trials.begin());
}

void ExactTensors::turn_to(size_t trial) {
  if (std::exchange(trial_, trial) == trial) return;
  inputs_.clear();
  known_.clear();
}

const std::vector<double>& ExactTensors::input(size_t trial, size_t node) {
  turn_to(trial);
  const auto [known, first_time] = inputs_.try_emplace(node);
  if (first_time) known->second = trials[trial].values(node);
  return known->second;
}

Interval ExactTensors::output(Bits index, mpfr_prec_t precision) {
  // Sums are few and dear, so they stay.
  if (known_count_ > 1 << 18) {
    std::erase_if(known_, [&](const auto& entry) { return entry.second.size() > 1 << 12; });
    known_count_ = 0;
  }
  const size_t trial = trial_of(index);
  Interval value =
      element(trial, trials[trial].program->result, index - trials[trial].indices().first, precision);
  return value.is_point() && mpfr_zero_p(value.low.value) != 0 ? Interval::point(0) : value;
}

Interval ExactTensors::element(size_t trial, size_t step, size_t index, mpfr_prec_t precision) {
  turn_to(trial);
  const Step& its_step = trials[trial].program->steps[step];
  if (its_step.kind == Step::Kind::input) return Interval::point(input(trial, its_step.node)[index]);
  if (its_step.kind == Step::Kind::patches) return work_out(its_step, index, precision);
  std::unordered_map<size_t, Interval>& known =
      known_[{step, its_step.kind == Step::Kind::rounded ? 0 : precision}];
  if (const auto found = known.find(index); found != known.end()) return found->second;
  ++known_count_;
  Interval value = work_out(its_step, index, precision);
  // A zero of either sign counts as one number, since the order of a sum decides that sign.
  if (value.has_equal_ends()) value.high = value.low;
  return known.emplace(index, std::move(value)).first->second;
}

// If no precision decides it, it stays a pair of neighbours, and what depends on it is undecided.
Interval ExactTensors::rounded(const Step& step, size_t index) {
  for (mpfr_prec_t precision = 63;; precision *= 2) {
    Interval value = element(trial_, step.operands[0], index, precision);
    const bool last_try = precision > 2000;
    if (value.undefined || (!value.known && last_try)) return value;
    if (!value.known) continue;
    const Bits low = round_to(*step.format, value.low.value, value.low.open ? 1 : 0).bits;
    const Bits high = round_to(*step.format, value.high.value, value.high.open ? -1 : 0).bits;
    const double first = step.format->to_double(low) + 0.0;
    const double last = step.format->to_double(high) + 0.0;
    if (low == high || first == last || last_try) return Interval::closed(first, last);
  }
}

// The usual product needs no intervals: its terms are exact as doubles, and MPFR has room for their sum.
std::optional<Interval> ExactTensors::product_of_inputs(const Step& step, size_t left, size_t right) {
  const Program& program = *trials[trial_].program;
  const Step& rows = program.steps[step.operands[0]];
  const Step& image = rows.kind == Step::Kind::patches ? program.steps[rows.operands[0]] : rows;
  const Step& columns = program.steps[step.operands[1]];
  if (image.kind != Step::Kind::input || columns.kind != Step::Kind::input) return std::nullopt;
  const std::vector<double>& a = input(trial_, image.node);
  const std::vector<double>& b = input(trial_, columns.node);
  Real sum(640);
  mpfr_set_zero(sum, 1);
  bool exact = true;
  const auto add = [&](double part) { exact &= mpfr_add_d(sum, sum, part, MPFR_RNDN) == 0; };
  // Returns what the sum has lost, exactly.
  const auto gather = [](double& total, double part) {
    const double before = std::exchange(total, total + part);
    const double taken = total - before;
    return (before - (total - taken)) + (part - taken);
  };
  std::array<double, 2> totals{};
  for (size_t k = 0; k < step.length; k += image.dims.back()) {
    const std::optional<size_t> place = &rows == &image ? left : program.in_patch(rows, left + k);
    for (size_t i = 0; i < image.dims.back(); ++i) {
      const double lost =
          gather(totals[1], gather(totals[0], (place ? a[*place + i] : 0) * b[right + (k + i) * step.inner]));
      if (lost != 0) add(lost);
    }
  }
  std::ranges::for_each(totals, add);
  if (!exact || mpfr_number_p(sum) == 0) return std::nullopt;
  Real shortest(std::max<mpfr_prec_t>(mpfr_min_prec(sum), MPFR_PREC_MIN));
  mpfr_set(shortest, sum, MPFR_RNDN);
  return Interval::point(shortest);
}

Interval ExactTensors::work_out(const Step& step, size_t index, mpfr_prec_t precision) {
  const Program& program = *trials[trial_].program;
  const auto operand = [&](size_t which, size_t place) {
    return element(trial_, step.operands[which], place, precision);
  };
  if (step.kind == Step::Kind::rounded) return rounded(step, index);
  if (step.kind == Step::Kind::patches) {
    const std::optional<size_t> place = program.in_patch(step, index);
    return place ? operand(0, *place) : Interval::point(0);
  }
  if (step.kind == Step::Kind::map) {
    std::vector<Interval> arguments;
    for (size_t i = 0; i < step.operands.size(); ++i)
      arguments.push_back(
          operand(i, Program::broadcast(program.steps[step.operands[i]].dims, step.dims, index)));
    return enclose(step.expr, arguments, precision);
  }

  const size_t row = index / step.inner;
  const size_t rows_per_batch = step.dims.size() == 3 ? step.dims[1] : SIZE_MAX;
  const size_t column = row / rows_per_batch * step.length * step.inner + index % step.inner;
  if (step.kind == Step::Kind::product) {
    if (std::optional<Interval> exactly = product_of_inputs(step, row * step.length, column))
      return std::move(*exactly);
  }
  const Expr& times = find_op("mul").expr;
  const auto term = [&](size_t k) {
    if (step.kind != Step::Kind::product)
      return operand(0, (row * step.length + k) * step.inner + index % step.inner);

    return enclose(times, std::array{operand(0, row * step.length + k), operand(1, column + k * step.inner)},
                   precision);
  };
  const Expr& join = find_op(step.kind == Step::Kind::max ? "maximum" : "add").expr;
  std::array<Interval, 2> pair{term(0), Interval::point(0)};
  for (size_t k = 1; k < step.length; ++k) {
    pair[1] = term(k);
    pair[0] = enclose(join, pair, precision);
  }
  return std::move(pair[0]);
}

}  // namespace lastbit
