#include "oracles/ops/op.h"

#include "oracles/support/error.h"

namespace lastbit {
namespace {

std::vector<Op> define_ops() {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Expr x = Expr::variable(0);
  const auto exp = [](const Expr& a) { return call("exp", a); };

  std::vector<Op> ops;
  for (const Primitive& primitive : all_primitives())
    ops.push_back({std::string(primitive.name), call(primitive, x)});
  ops.insert(ops.end(), {
                            {"reciprocal", 1.0 / x},
                            {"neg", -x},
                            {"abs", by_sign(x, -x, x)},
                            {"identity", x},
                            {"cast", x},
                            {"sigmoid", 1.0 / (1.0 + exp(-x))},
                            // Split, because exp(x) leaves even MPFR's range.
                            {"softplus", by_sign(x, call("log1p", exp(x)), x + call("log1p", exp(-x)))},
                            {"elu", by_sign(x, call("expm1", x), x)},
                            // IEEE 754 lets max(-0, +0) be either zero.
                            {.name = "relu", .expr = by_sign(x, 0.0, x), .also_right = {{-0.0, -0.0}}},
                            {"gelu", x * call("erfc", -x / call("sqrt", 2.0)) / 2.0, {{-infinity, -0.0}}},
                            {"silu", x / (1.0 + exp(-x)), {{-infinity, -0.0}}},
                        });
  return ops;
}

}  // namespace

std::span<const Op> all_ops() {
  static const std::vector<Op> ops = define_ops();
  return ops;
}

const Op& find_op(std::string_view name) {
  const std::string lower = lower_case(name);
  std::vector<std::string> names;
  for (const Op& op : all_ops()) {
    if (op.name == lower) return op;
    names.push_back(op.name);
  }
  throw unknown_name("op", name, names);
}

}  // namespace lastbit
