#include "oracles/models/model.h"

#include "oracles/models/integer.h"
#include "oracles/models/periodic.h"
#include "oracles/models/piecewise.h"
#include "oracles/models/reflected.h"

namespace lastbit {

std::unique_ptr<Model> make_model(const Exact& exact, uint32_t binade) {
  const Grid grid = Grid::of_binade(*exact.formats().in, binade);
  const auto piecewise = [&](const Expr& expr) {
    return std::make_unique<Piecewise>(expr, grid, exact.formats().out);
  };
  const Expr& expr = exact.expr();
  if (expr->kind != Expr::Kind::call || expr[0]->kind != Expr::Kind::variable) return piecewise(expr);

  const Family family = expr->primitive.family;
  const bool all_integers = std::abs(grid.step) >= 1;
  switch (family) {
    case Family::sine:
    case Family::cosine:
    case Family::tangent:
      if (expr->primitive.half_turns && std::abs(grid.step) >= 2)
        return piecewise(family == Family::cosine ? 1.0 : std::copysign(0.0, grid.origin));
      if (std::abs(grid.origin) >= 1) return make_periodic_model(expr, grid);
      break;
    case Family::gamma:
    case Family::log_gamma:
      if (grid.origin < 0 && all_integers) return piecewise(value_at_poles(family));
      if (grid.origin <= -4) return make_reflected_model(family, grid);
      break;
    default:
      if (!rounds_to_integer(family)) break;
      if (all_integers) return piecewise(expr[0]);
      if (std::abs(grid.origin) >= 0.5) return make_integer_model(family, grid);
  }
  return piecewise(expr);
}

}  // namespace lastbit
