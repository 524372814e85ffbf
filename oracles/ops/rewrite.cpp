#include "oracles/ops/rewrite.h"

#include <cmath>

namespace lastbit {
namespace {

using Kind = Expr::Kind;

// The other operand of a sum that has this one.
std::optional<Expr> beside(const Expr& sum, double term) {
  if (sum->kind != Kind::add || (sum[0] != term && sum[1] != term)) return std::nullopt;
  return sum[sum[0] == term ? 1 : 0];
}

// 1 + sign * f. Adding +0 keeps the sign of an exact zero.
std::optional<Expr> one_plus(double sign, const Expr& f) {
  if (f->kind == Kind::multiply && f[1] == -1.0) return one_plus(-sign, f[0]);
  if (f.calls("erf")) return call("erfc", f[0] * -sign);
  if (f.calls("tanh")) return 2.0 / (1.0 + call("exp", f[0] * (-2 * sign)));
  if (f.calls("exp") && sign < 0) return -call("expm1", f[0]) + 0.0;
  if (f.calls("cos") && sign < 0) return 2.0 * call("sin", f[0] / 2.0) * call("sin", f[0] / 2.0);
  return std::nullopt;
}

// The product without its factor pi.
std::optional<Expr> over_pi(const Expr& product) {
  if (product->kind == Kind::pi) return 1.0;
  if (product->kind != Kind::multiply && product->kind != Kind::divide) return std::nullopt;
  if (const auto rest = over_pi(product[0])) return Expr({product->kind, {*rest, product[1]}});
  const auto rest = product->kind == Kind::multiply ? over_pi(product[1]) : std::nullopt;
  return rest ? std::optional(product[0] * *rest) : std::nullopt;
}

Expr rewritten_call(const Expr& expr) {
  const Expr& x = expr[0];
  if (const auto rest = beside(x, 1); rest && expr.calls("log")) return rewritten(call("log1p", *rest)) + 0.0;
  if (expr.calls("log1p") && x.calls("exp")) return softplus(x[0]);
  if (is_periodic(expr->primitive.family) && !expr->primitive.half_turns) {
    if (const auto rest = over_pi(x)) return call(std::string(expr->primitive.name) + "pi", *rest);
  }
  if (!expr.calls("pow")) return expr;
  if (x == call("exp", 1.0)) return call("exp", expr[1]);
  const double power = expr[1]->constant;
  if (expr[1]->kind != Kind::constant || power != std::floor(power) || power == 0 || std::abs(power) > 8)
    return expr;
  Expr product = x;
  for (int factors = 1; factors < std::abs(power); ++factors) product = product * x;
  return power < 0 ? 1.0 / product : product;
}

}  // namespace

Expr softplus(const Expr& x) {
  return by_sign(x, call("log1p", call("exp", x)), x + call("log1p", call("exp", -x)));
}

Expr rewritten(const Expr& expr) {
  if (expr->kind == Kind::call) return rewritten_call(expr);
  if (const auto rest = beside(expr, 1)) return one_plus(1, *rest).value_or(expr);
  if (const auto rest = beside(expr, -1)) {
    if (const auto negated = one_plus(-1, *rest)) return -*negated + 0.0;
  }
  if (expr->kind == Kind::divide && expr[0].calls("exp") && beside(expr[1], 1) == expr[0])
    return 1.0 / (1.0 + call("exp", -expr[0][0]));
  return expr;
}

}  // namespace lastbit
