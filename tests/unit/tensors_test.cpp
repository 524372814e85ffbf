#include "oracles/exact/exact.h"
#include "oracles/tensors/fast_tensors.h"
#include "reports/report/request.h"
#include "tests/unit/catch.h"

namespace lastbit {
namespace {

// Returns the share of values whose radius says anything.
double check_enclosures(const Exact& exact) {
  ExactTensors& tensors = *exact.tensors();
  FastTensors fast(tensors);
  double known = 0;
  double all = 0;
  for (size_t trial = 0; trial < tensors.trials.size(); ++trial) {
    fast.turn_to(trial);
    const Program& program = *tensors.trials[trial].program;
    for (const size_t step : {program.result, program.magnitude}) {
      const Approximation& values = fast.of(step);
      for (size_t i = 0; i < values.middle.size(); i += values.middle.size() / 40 + 1, ++all) {
        if (std::isinf(values.radius[i])) continue;
        const Interval value = tensors.element(trial, step, i, 400);
        const Interval off = subtract(value, Interval::point(values.middle[i]), 400);
        const auto near = [&](const Real& end) {
          return std::abs(mpfr_get_d(end, MPFR_RNDA)) <= values.radius[i] + 0x1p-300;
        };
        if (std::isnan(values.middle[i]) ? !value.is_nan()
                                         : !(off.known && near(off.low.value) && near(off.high.value)))
          FAIL("trial " << trial << ", step " << step << ", element " << i << ": " << values.middle[i]
                        << " +- " << values.radius[i]);
        ++known;
      }
    }
  }
  return known / all;
}

}  // namespace

TEST_CASE("the fast tensors enclose the exact ones", "[tensors]") {
  for (const TensorOp& op : all_tensor_ops()) {
    for (const char* format : {"f32", "bf16"}) {
      CAPTURE(op.name, format);
      Mode mode;
      set_shape(mode.tensor, op.usual_shape);
      CHECK(check_enclosures(Exact(find_op(op.name), Signature::parse(format), mode)) > 0.99);
    }
  }
}

TEST_CASE("the fast tensors enclose those of a graph, whole and node by node", "[tensors]") {
  for (const char* alone : {"-", "2", "4", "6", "8"}) {
    const std::string text = fmt::format(
        "graph {};a f32 - x9x70 -1000:1000;b f32 - x70x9 -0.01:0.01;p f16 matmul 0,1 -1 0;t f16 tanh 2 -1 "
        "0;q f16 matmul 3,2 -1 0;"
        "n f32 layer_norm 4 0 1e-05;s bf16 softmax 5 -1 0;m f32 mean 6 0 0;out f32 sub 5,7 -1 0",
        alone);
    CAPTURE(alone);
    CHECK(check_enclosures(Exact(find_op(text), Signature::parse("f32"))) > 0.99);
  }
}

}  // namespace lastbit
