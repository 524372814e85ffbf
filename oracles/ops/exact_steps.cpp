#include "oracles/ops/exact_steps.h"

namespace lastbit {
namespace {

// By Niven's theorem its rational values are 0, a half and 1. Zeros are left to MPFR, which signs them.
template <int quarter_turns>
std::optional<mpq_class> rational_sinpi(const mpq_class& x) {
  const mpq_class sixths = 6 * x + 3 * quarter_turns;
  const unsigned long place = mpz_fdiv_ui(sixths.get_num_mpz_t(), 12);
  if (sixths.get_den() != 1 || place % 2 == 0) return std::nullopt;
  return mpq_class(place < 6 ? 1 : -1, place % 3 == 0 ? 1 : 2);
}

template <Family family>
std::optional<mpq_class> rational_whole(const mpq_class& x) {
  const mpz_class inner = x.get_num() / x.get_den();
  const mpq_class rest = abs(x - inner);
  const int against_half = cmp(rest, 0.5);
  if (family == Family::rint && x == -0.5) return std::nullopt;  // No rational is -0.
  bool outward = false;
  if (family == Family::floor || family == Family::ceil)
    outward = rest != 0 && (x > 0) == (family == Family::ceil);
  if (family == Family::round) outward = against_half >= 0;
  if (family == Family::rint) outward = against_half > 0 || (against_half == 0 && inner % 2 != 0);
  return mpq_class(inner + (outward ? sgn(x) : 0));
}

Primitive with_rational_values(Primitive primitive) {
  const auto with = [&](decltype(Primitive::rational) rational) {
    primitive.rational = rational;
    return primitive;
  };
  switch (primitive.family) {
    case Family::sine: return primitive.half_turns ? with(rational_sinpi<0>) : primitive;
    case Family::cosine: return primitive.half_turns ? with(rational_sinpi<1>) : primitive;
    case Family::square_root: return with(rational_sqrt);
    case Family::floor: return with(rational_whole<Family::floor>);
    case Family::ceil: return with(rational_whole<Family::ceil>);
    case Family::trunc: return with(rational_whole<Family::trunc>);
    case Family::round: return with(rational_whole<Family::round>);
    case Family::rint: return with(rational_whole<Family::rint>);
    default: return primitive;
  }
}

bool is_over_a_number(const Expr& expr) {
  return expr->kind == Expr::Kind::divide && expr[1]->kind == Expr::Kind::constant && expr[1]->constant != 0;
}

// x * 0.3 becomes x * 3 / 10, and x / 0.3 becomes x * 10 / 3. It looks at the top node only.
Expr with_divisor_last(const Expr& expr) {
  if (expr->kind == Expr::Kind::fraction) {
    const Expr above = Expr::exactly(expr->fraction.get_num());
    const Expr below = Expr::exactly(expr->fraction.get_den());
    return above->kind == Expr::Kind::constant && below->kind == Expr::Kind::constant ? above / below : expr;
  }
  if (expr->kind == Expr::Kind::divide && is_over_a_number(expr[1]))
    return with_divisor_last(expr[0] * expr[1][1]) / expr[1][0];
  if (expr->kind != Expr::Kind::multiply) return expr;
  for (const size_t i : {0U, 1U}) {
    if (is_over_a_number(expr[i])) return with_divisor_last(expr[i][0] * expr[1 - i]) / expr[i][1];
  }
  return expr;
}

}  // namespace

Expr with_exact_steps(const Expr& expr) {
  const bool steps = expr.has([](const Expr::Node& node) {
    return node.primitive.half_turns || rounds_to_integer(node.primitive.family);
  });
  return rebuilt(expr, [steps](const Expr& node) {
    if (node->kind == Expr::Kind::call) return call(with_rational_values(node->primitive), node->operands);
    return steps ? with_divisor_last(node) : node;
  });
}

}  // namespace lastbit
