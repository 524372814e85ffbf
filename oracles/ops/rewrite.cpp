#include "oracles/ops/rewrite.h"

#include <cmath>

namespace lastbit {
namespace {

using Kind = Expr::Kind;

// Where a formula changes from one form to another. It is no short number, since an argument on it would
// choose neither.
constexpr double turn = 1.7320508075688772;

Expr square(const Expr& a) { return a * a; }

std::optional<Expr> root_of(const Expr& product) {
  return product->kind == Kind::multiply && product[0] == product[1] ? std::optional(product[0])
                                                                     : std::nullopt;
}

// The other operand of a sum that has this one.
std::optional<Expr> beside(const Expr& sum, double term) {
  if (sum->kind != Kind::add || (sum[0] != term && sum[1] != term)) return std::nullopt;
  return sum[sum[0] == term ? 1 : 0];
}

// 1 + sign * f. Adding or subtracting zero keeps the sign of an exact zero, in every rounding mode.
std::optional<Expr> one_plus(double sign, const Expr& f) {
  if (f->kind == Kind::multiply && f[1] == -1.0) return one_plus(-sign, f[0]);
  if (f.calls("erf")) return call("erfc", f[0] * -sign);
  if (f.calls("tanh")) return 2.0 / (1.0 + call("exp", f[0] * (-2 * sign)));
  if (f->kind == Kind::divide && f[0] == 1.0 && sign < 0) {
    if (const auto rest = beside(f[1], 1); rest && rest->calls("exp"))
      return 1.0 / (1.0 + call("exp", -(*rest)[0])) - 0.0;
  }
  if (const auto root = root_of(f); root && root->calls("tanh") && sign < 0)
    return square(1.0 / call("cosh", (*root)[0])) - 0.0;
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

// cosh is too near 1 at one end, and leaves even MPFR's range at the other.
Expr log_cosh(const Expr& x) {
  const auto far = [](const Expr& size) {
    return size + (call("log1p", call("exp", size * -2.0)) - call("log", 2.0));
  };
  return by_sign(x + turn, far(-x),
                 by_sign(x - turn, call("log1p", 2.0 * square(call("sinh", x / 2.0))), far(x)));
}

// log(1 - exp(x)), which has the given zero at minus infinity.
Expr log_one_minus_exp(const Expr& x, double zero) {
  return by_sign(x + turn, call("log1p", -call("exp", x)) + zero, call("log", -call("expm1", x)));
}

// log(sign * f), for either sign of expm1. The sign of a zero does not matter to it.
std::optional<Expr> log_of(double sign, const Expr& f) {
  if (const auto rest = beside(f, 0)) return log_of(sign, *rest);
  if (f->kind == Kind::multiply && f[1] == -1.0) return log_of(-sign, f[0]);
  if (!f.calls("expm1")) return std::nullopt;
  const Expr& x = f[0];
  return sign < 0 ? log_one_minus_exp(x, 0.0)
                  : by_sign(x - turn, call("log", f), x + call("log1p", -call("exp", -x)));
}

// exp(x) over 1 + exp(x), or over its square. The second stays undefined at infinity.
Expr rewritten_quotient(const Expr& expr) {
  if (!expr[0].calls("exp")) return expr;
  const Expr& x = expr[0][0];
  if (beside(expr[1], 1) == expr[0]) return 1.0 / (1.0 + call("exp", -x));
  const auto root = root_of(expr[1]);
  const Expr past_doubles = Expr::exactly(mpq_class(1) << 1100);
  return root && beside(*root, 1) == expr[0]
             ? by_sign(x - past_doubles, square(0.5 / call("cosh", x / 2.0)), expr)
             : expr;
}

Expr rewritten_call(const Expr& expr) {
  const Expr& x = expr[0];
  if (const auto rest = beside(x, 1); rest && expr.calls("log")) return rewritten(call("log1p", *rest)) + 0.0;
  if (expr.calls("log") && x.calls("cosh")) return log_cosh(x[0]);
  if (expr.calls("log")) return log_of(1, x).value_or(expr);
  if (expr.calls("log1p") && x->kind == Kind::multiply && x[1] == -1.0 && x[0].calls("exp"))
    return log_one_minus_exp(x[0][0], -0.0);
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
  return expr->kind == Kind::divide ? rewritten_quotient(expr) : expr;
}

}  // namespace lastbit
