#include "oracles/lanes/table.h"

#include <bit>

#include "oracles/models/limit.h"
#include "oracles/models/taylor.h"

namespace lastbit {
namespace {

// A fit costs about as much as asking MPFR this often.
constexpr uint32_t worth_a_fit = 48;
// A binade is a grid of 2^30 points, and a piece has at least four.
constexpr int grid_bits = 30;
constexpr int deepest = grid_bits - 2;

Curve curve_of(const Piece& piece, const Grid& grid) {
  Curve curve{piece, grid[piece.center()], piece.inverse_radius() / grid.step};
  for (int k = 1; k < Piece::max_terms; ++k) {
    const double term = 1.03 * k * std::abs(piece.coefficients[k]);
    curve.steepness += term;
    if (k >= Piece::double_terms) curve.late_steepness += term;
  }
  if (!piece.anchored) curve.piece.constant = 0;
  return curve;
}

}  // namespace

Table::Table(Expr expr, double accuracy, const Format* out)
    : expr_(std::move(expr)), accuracy_(accuracy), out_(out) {}

void Table::resolve(Node& node, uint64_t bits, int depth) {
  const auto origin = std::bit_cast<double>(bits >> 52 << 52);
  const Grid grid{origin, std::ldexp(origin, -grid_bits), 1U << grid_bits};
  const uint32_t count = grid.count >> depth;
  const auto first = static_cast<uint32_t>(bits >> (52 - grid_bits)) & (grid.count - count);
  Fit fit{.piece = {}, .halvings = node.halvings_owed};
  const auto try_limit = [&] {
    if (fit.piece || node.halvings_owed >= 0) return;
    // Arguments that are not exact may reach past either end.
    const double beyond = out_ != nullptr ? 0 : grid.step * count * overhang;
    const Grid wider{grid[first] - beyond, 0, 1};
    fit.piece = find_limit(expr_, wider, 0, 1, grid[first + count] + beyond,
                           out_ != nullptr ? *out_ : find_format("f64"));
    node.limit = fit.piece.has_value();
    if (node.limit) std::tie(fit.piece->first, fit.piece->count) = std::pair(first, count);
  };
  // Near zero a polynomial says more, as long as its remainder has a sign.
  const bool polynomial_first = std::abs(origin) < 1 && std::ilogb(origin) >= -deepest_remainder;
  if (!polynomial_first) try_limit();
  if (!fit.piece && node.halvings_owed <= 0) {
    ++fits_;
    fit = fit_taylor_between(expr_, grid, first, count, accuracy_);
  }
  if (polynomial_first) try_limit();

  if (fit.piece) node.curve = std::make_unique<Curve>(curve_of(*fit.piece, grid));
  node.given_up = !fit.piece && (depth == deepest || (fit.out_of_reach && depth >= 8));
  if (fit.piece || node.given_up) return;
  node.halves = std::make_unique<std::array<Node, 2>>();
  for (Node& half : *node.halves) half.halvings_owed = fit.halvings - 1;
}

void Table::put_limit(const Piece& piece, const Balls& in, Balls& out, uint32_t begin, uint32_t end) const {
  const double reach = piece.error_high > 0 ? piece.error_high : piece.error_low;
  const bool last_step = out_ != nullptr;
  // A slope other than a power of two would round.
  int exponent = 0;
  const bool usable = (piece.slope == 0 || std::abs(std::frexp(piece.slope, &exponent)) == 0.5) &&
                      (last_step || !(std::abs(piece.constant) > most_modelled));
  for (uint32_t i = begin; i < end; ++i) {
    const double lead = piece.lead(in.high[i]);
    const bool known = usable && std::abs(in.low[i]) + in.radius[i] <= 0x1p-41 * std::abs(in.high[i]) &&
                       (piece.slope == 0 || std::abs(lead) <= most_modelled);
    out.high[i] = known ? lead : 1;
    out.low[i] = !known ? 0 : last_step ? reach : piece.slope * in.low[i];
    out.radius[i] = !known ? unbounded
                    : last_step && reach != 0
                        ? one_sided
                        : 1.01 * (std::abs(reach) + std::abs(piece.slope) * in.radius[i]);
  }
}

void Table::evaluate(const Balls& in, Balls& out, uint32_t count) {
  const auto bits_at = [&](uint32_t lane) { return std::bit_cast<uint64_t>(in.high[lane]); };
  const auto end_of_run = [&](uint32_t lane, int depth) {
    const uint64_t key = bits_at(lane) >> (52 - depth);
    do ++lane;
    while (lane < count && bits_at(lane) >> (52 - depth) == key);
    return lane;
  };
  for (uint32_t lane = 0, end = 0; lane < count; lane = end) {
    const uint64_t bits = bits_at(lane);
    const double size = std::abs(in.high[lane]);
    Node* node =
        size >= 0x1p-960 && size < 0x1p1023 && in.radius[lane] < unbounded ? &binades_[bits >> 52] : nullptr;
    int depth = 0;
    while (node != nullptr && !node->curve) {
      if (!node->halves && !node->given_up) {
        node->asked += end_of_run(lane, depth) - lane;
        if (node->asked >= worth_a_fit || node->halvings_owed > 0) resolve(*node, bits, depth);
      }
      if (!node->halves) break;
      node = &(*node->halves)[bits >> (52 - ++depth) & 1];
    }
    end = node != nullptr ? end_of_run(lane, depth) : lane + 1;
    if (node != nullptr && node->curve) {
      node->limit ? put_limit(node->curve->piece, in, out, lane, end)
                  : arithmetic_.follow(*node->curve, in, out, lane, end);
      continue;
    }
    std::fill(&out.high[lane], out.high.data() + end, std::isnan(size) ? size : 1);
    std::fill(&out.low[lane], out.low.data() + end, 0);
    std::fill(&out.radius[lane], out.radius.data() + end, unbounded);
  }
}

}  // namespace lastbit
