#include "oracles/models/taylor.h"

#include <algorithm>
#include <numeric>

#include "oracles/models/removable.h"
#include "oracles/ops/series.h"

namespace lastbit {
namespace {

constexpr int terms = Piece::max_terms;

// Moving the polynomial to a block and Horner's rule each round a term at most 2 * 11 times, fused or not.
// With the few additions that follow, that is under 64 roundings of 2^-53, each relative to the sum of the
// coefficients' magnitudes.
constexpr double evaluation_error = 0x1p-47;

// Covers the rounding of the sums of error bounds below.
constexpr double round_up = 1 + 0x1p-40;

// In powers of u.
struct Polynomial {
  std::array<Ball, terms> balls;
  std::array<double, terms> midpoints{};

  void set(int power, const Ball& ball) {
    balls[power] = ball;
    midpoints[power] = ball.midpoint();
  }
  [[nodiscard]] double radii() const {
    return std::accumulate(balls.begin(), balls.end(), 0.0,
                           [](double sum, const Ball& ball) { return sum + ball.radius(); });
  }
  [[nodiscard]] double size_from(int power) const {
    return std::accumulate(midpoints.begin() + power, midpoints.end(), 0.0,
                           [](double sum, double term) { return sum + std::abs(term); });
  }
};

Ball minus(const Ball& ball, double number, slong precision) {
  Ball difference;
  arb_sub(difference, ball, Ball(number), precision);
  return difference;
}

Series expand_at(const Expr& expr, const Ball& x, double radius, slong length, slong precision) {
  Series argument(x, length, precision);
  argument.set(1, Ball(radius));
  return expand(expr, argument);
}

// Lagrange's remainder: the next coefficient, taken over the whole run.
double truncation_error(const Expr& expr, double from, double to, double radius) {
  Ball run(from);
  arb_union(run, run, Ball(to), 64);
  const Series series = expand_at(expr, run, radius, terms + 1, 48);
  for (int power = 0; power <= terms; ++power) {
    if (arb_is_finite(series[power]) == 0) return std::numeric_limits<double>::infinity();
  }
  return from == to ? 0 : series[terms].magnitude_bound();
}

double keep_bits(double number, int bits) {
  int exponent = 0;
  const double fraction = std::frexp(number, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
}

// Takes out a constant or a multiple of x, whichever leaves less, if that is little. What remains then has
// an error relative to itself, so sin(x) - x keeps its sign however small it is.
void anchor(Piece& piece, Polynomial& polynomial, double x, double radius, slong precision) {
  const double value = polynomial.midpoints[0];
  const double constant = keep_bits(value, 24);
  const double slope = std::abs(std::ilogb(value) - std::ilogb(x)) < 100 ? keep_bits(value / x, 8) : 0;
  Polynomial beside_constant = polynomial;
  beside_constant.set(0, minus(polynomial.balls[0], constant, precision));
  Polynomial beside_line = polynomial;
  beside_line.set(0, minus(polynomial.balls[0], slope * x, precision));
  beside_line.set(1, minus(polynomial.balls[1], slope * radius, precision));

  const bool line = slope != 0 && beside_line.size_from(0) < beside_constant.size_from(0);
  const Polynomial& rest = line ? beside_line : beside_constant;
  piece.anchored = rest.size_from(0) <= 0x1p-12 * std::abs(value);
  if (!piece.anchored) return;
  if (line) {
    piece.slope = slope;
  } else {
    piece.constant = constant;
  }
  polynomial = rest;
}

// Moved to any point of the piece, the term of power j is at most the sum over k of C(k, j) |c_k|.
void choose_block_terms(Piece& piece, double tolerance) {
  std::array<double, terms> moved{};
  std::ranges::transform(piece.coefficients, moved.begin(), [](double term) { return std::abs(term); });
  for (int j = 0; j < piece.terms; ++j) {
    for (int k = piece.terms - 2; k >= j; --k) moved[k] += moved[k + 1];
  }
  const double reach = std::min(1.0, 0.5 * block_size * piece.inverse_radius());
  for (piece.block_terms = piece.terms; piece.block_terms > 1; --piece.block_terms) {
    const int power = piece.block_terms - 1;
    const double dropped =
        (piece.block_error + std::ldexp(moved[power], power * std::ilogb(reach))) * round_up;
    if (dropped > tolerance) break;
    piece.block_error = dropped;
  }
}

// Each halving divides the error by 2^terms, and a ball's overestimate by a little more.
Fit too_wide(double error, double tolerance) {
  const double halvings = std::ceil(std::log2(error / tolerance) / (terms + 2));
  return {.piece = {}, .halvings = halvings <= 4 ? static_cast<int>(std::max(halvings, 1.0)) : 0};
}

Fit fit(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count, double accuracy, bool between) {
  Piece piece{.first = first, .count = count};
  const double x = grid[piece.center()];
  const double radius = grid.step / piece.inverse_radius();
  const double smallest = between ? least_modelled : 0x1p-500;
  const double largest = between ? most_modelled : 0x1p500;

  Polynomial polynomial;
  double least = 0;
  // The second precision is for a remainder such as x^3 / 6, which must stand out from a rounding error of 1.
  const int depth = std::max(0, -std::ilogb(x));
  for (const slong precision : {slong{between ? 128 : 100}, slong{160 + std::min(3 * depth, 500)}}) {
    const Series series = expand_at(expr, Ball(x), radius, count == 1 ? 1 : terms, precision);
    for (int power = 0; power < terms; ++power) polynomial.set(power, series[power]);
    const double value = std::abs(polynomial.midpoints[0]);
    least = value - polynomial.size_from(1);
    const bool accurate = arb_rel_accuracy_bits(series[0]) >= 60;
    if (!(least > smallest && least < largest && polynomial.size_from(0) <= 4 * least)) {
      if (accurate || precision > 128)
        return {.piece = {}, .out_of_reach = !(value > smallest && value < largest)};
      continue;
    }
    piece = {.first = first, .count = count};
    anchor(piece, polynomial, x, radius, precision);
    if (polynomial.radii() <= 0x1p-40 * polynomial.size_from(0) || depth > deepest_remainder) break;
  }

  // Tighter where the value moves slowly, or it would stay in doubt for many inputs in a row. Where no
  // precision shows a remainder, as in exp(log(x)), its sign must stay open.
  const double size = polynomial.size_from(0);
  const bool signless = polynomial.radii() > 0x1p-40 * size;
  const double tolerance = signless ? accuracy * least : std::min(accuracy * least, 0x1p-32 * size);
  // So near an asymptote, a half may well be a limit, which is cheaper and needs no precision.
  const bool near_limit = size < 0x1p-40 * least;
  // The last terms foretell the remainder, which costs as much again to bound.
  const auto last = [&](int back) { return std::abs(polynomial.midpoints[terms - back]); };
  const double foretold = last(3) > 0 ? last(1) * std::sqrt(last(1) / last(3)) : 0;
  if (!(foretold <= tolerance)) return near_limit ? Fit() : too_wide(foretold, tolerance);

  const double reach = radius * (1 + overhang);
  double error = between ? truncation_error(expr, x - reach, x + reach, radius)
                         : truncation_error(expr, grid[first], grid[piece.end() - 1], radius);
  if (!(error <= tolerance) && std::abs(x) < 0.25) {
    // Below 2^-1000 it is raised, so that it cannot underflow.
    if (const std::optional<double> bound =
            coefficient_from_zero(expr, x + std::copysign(std::abs(reach) * round_up, x), terms))
      error = std::min(
          error, *bound * std::max(std::pow(std::abs(radius), terms), 0x1p-1000) * round_up + 0x1p-1000);
  }
  piece.terms = terms;
  while (piece.terms > 0 && polynomial.size_from(piece.terms - 1) <= tolerance / 16) --piece.terms;
  for (int power = 0; power < terms; ++power) {
    if (power < piece.terms) piece.coefficients[power] = polynomial.midpoints[power];
    Ball rest = minus(polynomial.balls[power], piece.coefficients[power], 128);
    if (between && power < std::min(piece.terms, Piece::double_terms)) {
      piece.low_parts[power] = rest.midpoint();
      rest = minus(rest, piece.low_parts[power], 64);
    }
    error += rest.magnitude_bound();
  }
  // The later terms go through 8 fused steps in doubles, and the first four through steps that each lose
  // under 2^-100. The overhang makes no term 1.02 times as large.
  if (between) error = 1.02 * (error + 0x1p-50 * polynomial.size_from(Piece::double_terms) + 0x1p-98 * size);
  if (!(error <= tolerance)) return near_limit ? Fit() : too_wide(error, tolerance);

  piece.error_high = (error + (between ? 0 : evaluation_error * size)) * round_up;
  piece.error_low = -piece.error_high;
  if (!between)
    choose_block_terms(piece, 8 * tolerance);  // A term less in every lane outweighs a few more doubts.
  return {piece};
}

}  // namespace

Fit fit_taylor(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count) {
  return fit(expr, grid, first, count, for_doubles, false);
}

Fit fit_taylor_between(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count, double accuracy) {
  return fit(expr, grid, first, count, accuracy, true);
}

}  // namespace lastbit
