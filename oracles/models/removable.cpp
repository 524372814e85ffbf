#include "oracles/models/removable.h"

#include "oracles/ops/series.h"

namespace lastbit {
namespace {

// Of the powers of x that are divided out, in all.
constexpr int most_divided_out = 8;

// A series at zero, and one that holds the coefficients at every point from there to the end.
using FromZero = std::array<Series, 2>;

// If f vanishes m times at zero, the k-th coefficient of f(x) / x^m is a divided difference of f, and so is
// the (k + m)-th coefficient of f at some point in between.
FromZero expand_from_zero(const Expr& expr, const FromZero& x, int& divided_out) {
  if (expr->kind == Expr::Kind::variable) return x;
  if (expr->operands.empty()) return {expand(expr, {&x[0], 1}), expand(expr, {&x[1], 1})};
  Expr::Node step = *expr.operator->();
  std::array<std::vector<Series>, 2> operands;
  for (size_t i = 0; i < step.operands.size(); ++i) {
    const FromZero operand = expand_from_zero(expr[i], x, divided_out);
    for (size_t side = 0; side < 2; ++side) operands[side].push_back(operand[side]);
    step.operands[i] = Expr::variable(i);
  }
  const auto vanishes = [](const Series& series) { return arb_is_zero(series[0]) != 0; };
  while (expr->kind == Expr::Kind::divide && std::ranges::all_of(operands[0], vanishes) &&
         ++divided_out <= most_divided_out) {
    // The coefficient that is dropped may be the only one to show a pole.
    for (Series& series : operands[1]) divided_out += arb_is_finite(series[0]) != 0 ? 0 : most_divided_out;
    for (std::vector<Series>& side : operands) {
      for (Series& series : side) arb_poly_shift_right(series, series, 1);
    }
  }
  return {expand(Expr(step), operands[0]), expand(Expr(step), operands[1])};
}

}  // namespace

std::optional<double> coefficient_from_zero(const Expr& expr, double end, int power) {
  const auto divides_by_zero = [](const Expr::Node& node) {
    const Series zero(Ball(), 1, 32);
    return node.kind == Expr::Kind::divide && arb_is_zero(expand(node.operands[1], {&zero, 1})[0]) != 0;
  };
  if (!expr.has(divides_by_zero)) return std::nullopt;
  Ball run;
  arb_union(run, run, Ball(end), 64);
  FromZero x{Series(Ball(), power + 1 + most_divided_out, 48), Series(run, power + 1 + most_divided_out, 48)};
  for (Series& series : x) series.set(1, Ball(1));
  int divided_out = 0;
  const Series series = expand_from_zero(expr, x, divided_out)[1];
  for (int k = 0; k <= power; ++k) {
    if (arb_is_finite(series[k]) == 0 || divided_out > most_divided_out) return std::nullopt;
  }
  return series[power].magnitude_bound();
}

}  // namespace lastbit
