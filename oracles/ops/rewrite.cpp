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

// The new form for every finite x. At infinity the expression stays as it was, which may be undefined.
Expr while_finite(const Expr& x, const Expr& form, const Expr& expr) {
  return by_sign(x - Expr::exactly(mpq_class(1) << 1100), form, expr);
}

// The constant c, if this is sqrt(x^2 + c). The new forms repeat x so often that it must be short.
std::optional<Expr> under_root(const Expr& root, const Expr& x) {
  if (!root.calls("sqrt") || root[0]->kind != Kind::add || x->size > 5) return std::nullopt;
  for (const size_t i : {0U, 1U}) {
    const Expr& c = root[0][1 - i];
    const auto base = root_of(root[0][i]);
    if (base && (*base == x || -*base == x) && c->kind == Kind::constant && c != 0.0) return c;
  }
  return std::nullopt;
}

// Far out, sqrt(x^2 + c) is too near |x| for intervals, so these two take it as |x| + c / (|x| + the root).
// An exact root still gives an exact result, and 0 x keeps what was undefined at infinity so.
Expr plus_root(const Expr& x, const Expr& root, const Expr& c) {
  return by_sign(x + turn, c / (root - x) + 0.0 * x, by_sign(x - turn, x + root, 2.0 * x + c / (root + x)));
}

Expr over_root(const Expr& x, const Expr& root, const Expr& c) {
  const auto far = [&](const Expr& size) { return 1.0 - c / (root * (root + size)) + 0.0 * x; };
  return by_sign(x + turn, -far(-x), by_sign(x - turn, x / root, far(x)));
}

Expr rewritten_sum(const Expr& expr) {
  if (const auto rest = beside(expr, 1)) return one_plus(1, *rest).value_or(expr);
  if (const auto rest = beside(expr, -1)) {
    if (const auto negated = one_plus(-1, *rest)) return -*negated + 0.0;
  }
  for (const size_t i : {0U, 1U}) {
    const Expr& x = expr[1 - i];
    if (const auto c = under_root(expr[i], x)) return plus_root(x, expr[i], *c);
    if (expr[i]->kind != Kind::multiply || expr[i][1] != -1.0) continue;
    if (const auto c = under_root(expr[i][0], x)) return -plus_root(-x, expr[i][0], *c);
  }
  return expr;
}

Expr rewritten_product(const Expr& expr) {
  for (const size_t i : {0U, 1U}) {
    if (expr[i].calls("erfc") && expr[1 - i] == call("exp", square(expr[i][0])))
      return while_finite(expr[i][0], call("erfcx", expr[i][0]), expr);
  }
  return expr;
}

// x over such a root; or exp(x) over 1 + exp(x), or over its square.
Expr rewritten_quotient(const Expr& expr) {
  if (const auto c = under_root(expr[1], expr[0])) return over_root(expr[0], expr[1], *c);
  if (!expr[0].calls("exp")) return expr;
  const Expr& x = expr[0][0];
  if (beside(expr[1], 1) == expr[0]) return 1.0 / (1.0 + call("exp", -x));
  const auto root = root_of(expr[1]);
  return root && beside(*root, 1) == expr[0] ? while_finite(x, square(0.5 / call("cosh", x / 2.0)), expr)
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
  switch (expr->kind) {
    case Kind::call: return rewritten_call(expr);
    case Kind::add: return rewritten_sum(expr);
    case Kind::multiply: return rewritten_product(expr);
    case Kind::divide: return rewritten_quotient(expr);
    default: return expr;
  }
}

}  // namespace lastbit
