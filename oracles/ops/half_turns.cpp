#include "oracles/ops/half_turns.h"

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

// So that a whole number comes out exact.
Expr with_divisor_last(const Expr& expr) {
  if (expr->kind != Expr::Kind::multiply) return expr;
  for (const size_t i : {0U, 1U}) {
    if (expr[i]->kind == Expr::Kind::divide && expr[i][1].is_constant())
      return expr[i][0] * expr[1 - i] / expr[i][1];
  }
  return expr;
}

}  // namespace

Expr with_exact_half_turns(const Expr& expr) {
  return rebuilt(expr, [](const Expr& node) {
    Primitive primitive = node->primitive;
    if (!primitive.half_turns) return node;
    if (primitive.family == Family::sine) primitive.rational = rational_sinpi<0>;
    if (primitive.family == Family::cosine) primitive.rational = rational_sinpi<1>;
    return call(primitive, {rebuilt(node[0], with_divisor_last)});
  });
}

}  // namespace lastbit
