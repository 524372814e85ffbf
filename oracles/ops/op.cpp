#include "oracles/ops/op.h"

#include <map>
#include <mutex>

#include "oracles/ops/parser.h"
#include "oracles/ops/rewrite.h"
#include "oracles/support/error.h"
#include "oracles/tensors/graph.h"

namespace lastbit {
namespace {

constexpr std::array rises{1, 1};
constexpr std::array falls{-1, -1};
constexpr std::array rises_from_zero{0, 1};

std::optional<Expr> with_other_zeros(const Expr& expr) {
  const Expr other = rebuilt(expr, [](const Expr& node) {
    return node->kind == Expr::Kind::call ? call(with_other_zero(node->primitive), node->operands) : node;
  });
  return other == expr ? std::nullopt : std::optional(other);
}

Op op_of(const Primitive& primitive) {
  const auto [direction, least, most, kind] = primitive.shape;
  const auto end = [in_pi = kind == Primitive::Shape::times_pi](double value) {
    return in_pi ? value * Expr::pi() : value;
  };
  const Expr x = Expr::variable(0);
  const std::vector arguments =
      takes_two(primitive.family) ? std::vector{x, Expr::variable(1)} : std::vector{x};
  const Expr expr = call(primitive, arguments);
  return {std::string(primitive.name),
          expr,
          arguments.size(),
          {end(least), end(most)},
          {kind == Primitive::Shape::even ? -direction : direction, direction},
          with_other_zeros(expr)};
}

std::vector<Op> define_ops() {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Expr x = Expr::variable(0);
  const Expr y = Expr::variable(1);
  const Op::Range any;
  const Op::Range positive{0.0, infinity};
  const auto exp = [](const Expr& a) { return call("exp", a); };

  std::vector<Op> ops;
  std::ranges::transform(all_primitives(), std::back_inserter(ops), op_of);

  const auto activation = [&](const char* name, const Expr& expr) {
    return Op{.name = name, .expr = expr, .direction = rises_from_zero, .zero_at_minus_infinity = true};
  };
  const Expr cubic =
      call("sqrt", 2.0 / Expr::pi()) * (x + Expr::exactly(mpq_class(44715) / 1'000'000) * x * x * x);
  ops.insert(ops.end(), {
                            {"reciprocal", 1.0 / x, 1, any, falls},
                            {"neg", -x, 1, any, falls},
                            {"abs", by_sign(x, -x, x), 1, positive, {-1, 1}},
                            {"identity", x, 1, any, rises},
                            {"cast", x, 1, any, rises},
                            {"add", x + y, 2},
                            {"sub", x - y, 2},
                            {"mul", x * y, 2},
                            {"div", x / y, 2},
                            {"fma", x * y + Expr::variable(2), 3},
                            {"sigmoid", 1.0 / (1.0 + exp(-x)), 1, {0.0, 1.0}, rises},
                            {"softplus", softplus(x), 1, positive, rises},
                            {"log_sigmoid", -softplus(-x), 1, {-infinity, 0.0}, rises},
                            {"elu", by_sign(x, call("expm1", x), x), 1, {-1.0, infinity}, rises},
                            // IEEE 754 lets max(-0, +0) be either zero.
                            {"relu", by_sign(x, 0.0, x), 1, positive, rises, by_sign(x + 0.0, 0.0, x)},
                            activation("gelu", x * call("erfc", -x / call("sqrt", 2.0)) / 2.0),
                            activation("gelu_tanh", x / (1.0 + exp(cubic * -2.0))),
                            activation("silu", x / (1.0 + exp(-x))),
                            activation("mish", x * call("tanh", softplus(x))),
                        });
  return ops;
}

const Op& kept(Op op) {
  static std::mutex mutex;
  static std::map<std::string, Op> ops;
  const std::scoped_lock lock(mutex);
  return ops.try_emplace(op.name, op).first->second;
}

const Op& tensor_op(std::string_view name) {
  return kept({.name = std::string(name), .expr = Expr::variable(0), .of_tensors = true});
}

const Op& named_op(std::string_view spelling) {
  std::string name(spelling);
  std::ranges::replace(name, '-', '_');
  if (name == "logsigmoid") name = "log_sigmoid";
  if (const auto op = std::ranges::find(all_ops(), name, &Op::name); op != all_ops().end()) return *op;
  if (find_tensor_op(name) != nullptr) return tensor_op(name);
  std::vector<std::string> names;
  for (const Op& op : all_ops()) names.push_back(op.name);
  for (const TensorOp& op : all_tensor_ops()) names.emplace_back(op.name);
  throw unknown_name("op", name, names);
}

// A hyphen between two words joins them, and between variables subtracts.
bool is_name(const std::string& text) {
  const auto in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return text.size() > 1 && text.size() < 40 && std::ranges::all_of(text, in_word) &&
         std::isalpha(text[0]) != 0 && text[1] != '-' && !text.starts_with("pi-");
}

}  // namespace

std::span<const Op> all_ops() {
  static const std::vector<Op> ops = define_ops();
  return ops;
}

const Op& find_op(std::string_view text) {
  if (text.starts_with(Graph::prefix)) return tensor_op(text);
  std::string name = lower_case(text);
  if (is_name(name)) return named_op(name);

  const Parsed parsed = parse_expression(name, [](std::string_view function) {
    const Op& op = named_op(function);
    if (op.of_tensors)
      throw Error("{} is a tensor op, which no expression can call{}", op.name,
                  op.name == "max" ? "; use fmax" : "");
    return Parsed{op.expr, op.arity};
  });
  std::erase_if(name, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return kept({.name = name,
               .expr = parsed.expr,
               .arity = parsed.arity,
               .other_zero = with_other_zeros(parsed.expr),
               .written = true});
}

}  // namespace lastbit
