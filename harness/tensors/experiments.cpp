#include "harness/tensors/experiments.h"

#include <cmath>
#include <set>

#include "oracles/tensors/exact_tensors.h"

namespace lastbit {
namespace {

using Terms = std::map<size_t, double>;

// The kernel on one shape, of which only the first outputs are looked at.
class Bench {
 public:
  Bench(const Exact& exact, const TensorOp& op, const Dims& shape, Performer& performer)
      : length(shape[summed_side(op, shape, exact.mode().tensor.axis)]),
        op_(op),
        in_(*exact.formats().in->element),
        out_(*exact.formats().out),
        program_(Graph::of_op(op, exact.formats(), shape, exact.mode().tensor)),
        performer_(performer) {
    if (op.form == TensorOp::Form::along_axis)
      stride_ = size_of(std::span(shape).subspan(summed_side(op, shape, exact.mode().tensor.axis) + 1));
  }

  // The first output, if these are its terms and all others zero. Any second operand is `factor` throughout.
  double sum_of(const Terms& terms, double factor = 1) {
    const bool list = op_.form == TensorOp::Form::list;
    std::vector<Bytes> values =
        filled([&](size_t node, size_t /*term*/) { return list || node == 0 ? 0 : factor; });
    for (const auto& [term, value] : terms)
      std::ranges::copy(stored(in_, {&value, 1}),
                        &values[list ? term : 0][list ? 0 : term * stride_ * in_.bytes()]);
    return out_.to_double(performer_.run(program_, std::move(values)).outputs[0]);
  }

  // The first output and the next in its row, if the rows alternate between two values.
  std::array<double, 2> alternating(double even, double odd) {
    const std::vector<uint32_t> outputs =
        performer_
            .run(program_, filled([&](size_t /*node*/, size_t term) { return term % 2 == 0 ? even : odd; }))
            .outputs;
    return {out_.to_double(outputs[0]), out_.to_double(outputs[std::min(stride_, outputs.size() - 1)])};
  }

  const size_t length;

 private:
  template <class Value>
  std::vector<Bytes> filled(Value value) {
    std::vector<Bytes> operands;
    for (size_t node = 0; node + 1 < program_.graph.nodes.size(); ++node) {
      const std::array<double, 2> pair{value(node, 0), value(node, 1)};
      std::vector<double> values(size_of(program_.graph.nodes[node].dims), pair[0]);
      for (size_t i = 0; pair[0] != pair[1] && i < values.size(); ++i)
        values[i] = pair[i / stride_ % length % 2];
      operands.push_back(stored(in_, values));
    }
    return operands;
  }

  const TensorOp& op_;
  const Format& in_;
  const Format& out_;
  Program program_;
  Performer& performer_;
  size_t stride_ = 1;
};

// The largest count from 1 to `most` that passes, given that all below a passing one do; or zero.
template <class Test>
int last_passing(int most, Test passes) {
  if (most == 0 || passes(most)) return most;
  int low = 0;
  while (most - low > 1) {
    const int middle = (low + most) / 2;
    (passes(middle) ? low : most) = middle;
  }
  return low;
}

class Experiments {
 public:
  Experiments(const Exact& exact, const TensorOp& op, Performer& performer, Tally& tally)
      : exact_(exact),
        op_(op),
        in_(*exact.formats().in->element),
        out_(*exact.formats().out),
        performer_(performer),
        tally_(tally),
        behaviour_(tally.tensor->behaviour),
        own_(exact, op, dims_of(exact.mode().tensor), performer),
        long_(exact, op, resized(op, exact.mode().tensor, long_length, 2), performer) {}

  void run() {
    if (op_.name != "max" && op_.name != "batch_norm_grad" && op_.name != "add_n") find_stop();
    if (op_.linear) {
      find_accumulator();
      if (op_.name != "mean") find_operands();
      if (op_.operands == 2) find_fusion();
    }
    name_narrow_parts();
    if ((op_.name == "layer_norm" || op_.name == "batch_norm") && takes_one_pass())
      tally_.causes.push_back({Cause::one_pass_variance});
    if (op_.name.ends_with("softmax") && skips_max()) tally_.causes.push_back({Cause::no_max});
    if (has_cross_talk()) tally_.causes.push_back({Cause::row_cross_talk});
  }

 private:
  // Each op's first output tells what its sum of ones came to.
  void find_stop() {
    const auto count = static_cast<double>(long_.length);
    const double first = long_.alternating(1, op_.normalises() ? -1 : 1)[0];
    if (op_.name == "batch_norm" && dims_of(exact_.mode().tensor).size() != 2) return;
    const double total = op_.normalises() ? count * (1 / (first * first) - exact_.mode().tensor.epsilon)
                         : op_.name == "softmax"     ? 1 / first
                         : op_.name == "log_softmax" ? std::exp(-first)
                         : op_.name == "mean"        ? first * count
                                                     : first;
    for (uint32_t stop = 256; stop <= 2048; stop *= 2) {
      if (std::abs(total / stop - 1) < (op_.linear ? 0.01 : 0.04)) behaviour_.stops_at = stop;
    }
  }

  // Of B, -B and s, any order of summation joins s with one of the others for some order of the three. So s
  // comes through in all of them only if the accumulator holds B + s.
  void find_accumulator() {
    const int least = op_.name == "mean" ? -2 : -14;
    const int reach = std::min(in_.emax() - least + 1, 64);
    int bits = reach;
    for (Bench* bench : {&own_, &long_}) {
      if (bench->length < 3) continue;
      const double small = std::ldexp(1.0, least);
      const double alone = bench->sum_of({{0, small}});
      if (!(alone > 0)) return;
      for (std::array<size_t, 3> places :
           {std::array<size_t, 3>{0, 1, 2}, {0, bench->length / 2, bench->length - 1}}) {
        do {
          bits = last_passing(bits, [&](int tried) {
            const double large = std::ldexp(small, tried - 1);
            return bench->sum_of({{places[0], large}, {places[1], -large}, {places[2], small}}) == alone;
          });
        } while (std::ranges::next_permutation(places).found);
      }
    }
    if (bits >= 3 && (own_.length >= 3 || long_.length >= 3))
      behaviour_.accumulator = {static_cast<uint32_t>(bits), bits == reach};
  }

  // One term comes out whole. Its bits alternate, so that a split into a few narrow parts shows too.
  void find_operands() {
    const int reach = std::min(in_.precision, out_.precision);
    const int bits = last_passing(reach, [&](int tried) {
      const double value = std::ldexp(static_cast<double>(0xaaaaaa >> (24 - tried) | 1), 1 - tried);
      return own_.sum_of({{0, value}}) == value &&
             (op_.operands != 2 || own_.sum_of({{0, 1}}, value) == value);
    });
    if (bits >= 2)
      behaviour_.operands = {static_cast<uint32_t>(bits), bits == reach && reach < in_.precision};
  }

  // b * b - b keeps the square's last bit only if the product is not rounded by itself.
  void find_fusion() {
    if (!behaviour_.accumulator || behaviour_.accumulator->at_least || !behaviour_.operands) return;
    const uint32_t half = (behaviour_.accumulator->bits + 1) / 2;
    if (half >= behaviour_.operands->bits) return;
    const double step = std::ldexp(1.0, -static_cast<int>(half));
    std::set<double> outcomes;
    for (size_t apart = 1; apart < std::min<size_t>(own_.length, 129); apart *= 2)
      outcomes.insert({own_.sum_of({{0, -1}, {apart, 1 + step}}, 1 + step),
                       own_.sum_of({{apart, -1}, {0, 1 + step}}, 1 + step)});
    if (outcomes.contains(step + step * step)) behaviour_.fused = true;
    if (outcomes == std::set{step}) behaviour_.fused = false;
  }

  // A narrow accumulator narrows each operand too.
  void name_narrow_parts() {
    const uint32_t single = find_format("f32").precision;
    uint32_t sums =
        behaviour_.accumulator && !behaviour_.accumulator->at_least ? behaviour_.accumulator->bits : single;
    if (!behaviour_.accumulator && behaviour_.stops_at)
      sums = static_cast<uint32_t>(std::countr_zero(*behaviour_.stops_at));
    if (sums < single) tally_.causes.push_back({Cause::narrow_accumulator, sums});
    if (const auto& operands = behaviour_.operands;
        operands && operands->bits < std::min<uint32_t>({sums, static_cast<uint32_t>(in_.precision),
                                                         static_cast<uint32_t>(out_.precision)}))
      tally_.causes.push_back({Cause::narrow_operands, operands->bits});
  }

  // Rows of M + 1 and M - 1 must come out as those of 1 and -1 do. With one pass the mean stays right, so the
  // two outputs stay opposite, while the variance is lost.
  bool takes_one_pass() {
    const double offset = std::ldexp(1.0, std::min(in_.precision - 1, 13));
    Bench pair(exact_, op_, resized(op_, exact_.mode().tensor, 2, 1), performer_);
    return std::ranges::any_of(std::array{&pair, &own_, &long_}, [&](Bench* bench) {
      const double right = bench->alternating(1, -1)[0];
      if (bench->length % 2 != 0 || !(right > 0 && right < 1.1)) return false;
      const auto [high, low] = bench->alternating(offset + 1, offset - 1);
      // A narrow accumulator may overflow, in two passes too.
      if (!std::isfinite(high)) return bench->length == 2 || !behaviour_.stops_at;
      return high > 0 && std::abs(high + low) < 0.1 * high && (high > 2 * right || high < 0.4 * right);
    });
  }

  // Adding to all logits changes nothing, unless exp takes them as they are.
  bool skips_max() {
    const auto survives = [&](double logit) { return std::isfinite(own_.alternating(logit, logit)[0]); };
    return survives(0) && !survives(8192) && !survives(-8192);
  }

  // An output that is NaN where it should not be is a number again once the one NaN among the inputs is.
  bool has_cross_talk() {
    const auto found = tally_.findings.find({Finding::nan, static_cast<uint32_t>(TrialFamily::nan)});
    if (found == tally_.findings.end() || !out_.is_nan(found->second.first.got)) return false;
    const Bits index = found->second.first.input.x();
    const TensorTrial& trial = exact_.tensors()->trials[exact_.tensors()->trial_of(index)];
    std::vector<Bytes> operands;
    for (size_t node = 0; node + 1 < trial.program->graph.nodes.size(); ++node) {
      std::vector<double> values = trial.values(node);
      std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, 0);
      operands.push_back(stored(in_, values));
    }
    return out_.is_finite(performer_.run(*trial.program, operands).outputs[index - trial.indices().first]);
  }

  const Exact& exact_;
  const TensorOp& op_;
  const Format& in_;
  const Format& out_;
  Performer& performer_;
  Tally& tally_;
  Behaviour& behaviour_;
  Bench own_;
  Bench long_;
};

}  // namespace

void experiment(const Exact& exact, Performer& performer, Tally& tally) {
  // They need values and shapes of their own.
  const TensorOp* op = find_tensor_op(exact.op().name);
  if (op != nullptr && !exact.mode().tensor.only_uniform && !exact.mode().tensor.ranged)
    Experiments(exact, *op, performer, tally).run();
}

}  // namespace lastbit
