#include "oracles/ops/expr.h"

#include <bit>
#include <cmath>

namespace lastbit {

Expr Expr::exactly(const mpq_class& number) {
  Real nearest(53);
  const bool fits = mpfr_set_q(nearest, number.get_mpq_t(), MPFR_RNDN) == 0 &&
                    (number == 0 || std::abs(mpfr_get_exp(nearest)) < 1000);
  return fits ? Expr(number.get_d()) : Expr(Node{.kind = Kind::fraction, .fraction = number});
}

bool Expr::operator==(const Expr& other) const {
  const auto parts = [](const Node& node) {
    return std::tuple(node.kind, std::bit_cast<uint64_t>(node.constant), node.variable, node.primitive.name,
                      node.primitive.evaluate_two);
  };
  return parts(*node_) == parts(*other.node_) && node_->fraction == other->fraction &&
         node_->operands == other->operands;
}

std::optional<mpq_class> rational_value(const Expr& expr, std::span<const mpq_class> arguments) {
  if (expr->kind == Expr::Kind::variable) return arguments[expr->variable];
  if (expr->kind == Expr::Kind::constant) return mpq_class(expr->constant);
  if (expr->kind == Expr::Kind::fraction) return expr->fraction;
  std::vector<mpq_class> operands;
  for (const Expr& operand : expr->operands) {
    const auto value = rational_value(operand, arguments);
    if (!value) return std::nullopt;
    operands.push_back(*value);
    if (expr->kind == Expr::Kind::by_sign && *value != 0)
      return rational_value(expr[*value < 0 ? 1 : 2], arguments);
  }
  if (expr->kind == Expr::Kind::add) return operands[0] + operands[1];
  if (expr->kind == Expr::Kind::multiply) return operands[0] * operands[1];
  if (expr->kind == Expr::Kind::divide && operands[1] != 0) return operands[0] / operands[1];
  const Family family = expr->primitive.family;
  if (family == Family::fmin || family == Family::minimum) return std::min(operands[0], operands[1]);
  if (family == Family::fmax || family == Family::maximum) return std::max(operands[0], operands[1]);
  if (family == Family::power && operands[0] != 0 && operands[1].get_den() == 1 && abs(operands[1]) <= 64) {
    mpq_class power = 1;
    for (int i = 0; i < abs(operands[1]); ++i) power *= operands[0];
    return operands[1] < 0 ? 1 / power : power;
  }
  if (expr->primitive.rational != nullptr) return expr->primitive.rational(operands[0]);
  return std::nullopt;
}

}  // namespace lastbit
