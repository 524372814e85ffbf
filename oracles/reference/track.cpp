#include "oracles/reference/track.h"

#include <algorithm>
#include <bit>

namespace lastbit {
namespace {

constexpr uint32_t half_block = block_size / 2;

// In ulps from the line: follow_curve has 20 bits for whole numbers.
constexpr double steepest_curve = 0x1p18;

// These two run for every block, where the library's ldexp and ilogb would show.
double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}
int exponent_of(double positive) { return static_cast<int>(std::bit_cast<uint64_t>(positive) >> 52) - 1023; }

double nearest_integer(double number) {
  const double shifter = std::copysign(0x1p52, number);
  return std::abs(number) < 0x1p52 ? number + shifter - shifter : number;
}

// The first terms of the polynomial about the block's middle, in powers of j.
void move_to(const Piece& piece, uint32_t middle, Track& track) {
  const double inverse_radius = piece.inverse_radius();
  const double u = (static_cast<double>(middle) - piece.center()) * inverse_radius;
  // Horner's rule for the value and its derivatives at once.
  const auto move = [&](auto moved) {
    constexpr int count = std::tuple_size_v<decltype(moved)>;
    for (int k = piece.terms - 1; k >= 0; --k) {
      for (int j = count - 1; j > 0; --j) moved[j] = moved[j] * u + moved[j - 1];
      moved[0] = moved[0] * u + piece.coefficients[k];
    }
    double scale = 1;
    for (int j = 0; j < count; ++j, scale *= inverse_radius) track.coefficients[j] = moved[j] * scale;
  };
  piece.block_terms <= 4 ? move(std::array<double, 4>()) : move(std::array<double, Piece::max_terms>());
  track.terms = piece.block_terms;
  track.error_low = piece.error_low - piece.block_error;
  track.error_high = piece.error_high + piece.block_error;
}

void scale(Track& track, double factor) {
  for (int j = 0; j < track.terms; ++j) track.coefficients[j] *= factor;
  if (factor < 0) std::swap(track.error_low, track.error_high);
  track.error_low *= factor;
  track.error_high *= factor;
}

struct Reach {
  double low;
  double high;
};

// Of the polynomial and its error over the block. The error counts twice unless it is all there is, so that
// a lane's own bounds, which have it once on top of an estimate, stay within these.
Reach reach_of(const Track& track) {
  if (track.terms == 0) return {track.error_low, track.error_high};
  double spread = 0;
  for (int j = track.terms - 1; j > 0; --j) spread = (spread + std::abs(track.coefficients[j])) * half_block;
  return {track.coefficients[0] - spread + 2 * track.error_low,
          track.coefficients[0] + spread + 2 * track.error_high};
}

}  // namespace

void make_constant(Outline::Kind kind, const Format& out, Bits answer, Track& track) {
  const Bits size = out.magnitude(answer);
  track.outline = {kind, answer - size, out.gap_exponent(answer), size, size, size};
  track.base = answer;
  track.stride = 0;
  track.terms = 0;
  track.error_low = track.error_high = 0;
  track.flat = true;
}

bool make_track(const Piece& piece, const Grid& grid, uint32_t first, const Format& out, Track& track) {
  track.stride = 0;
  using Kind = Outline::Kind;
  const uint32_t middle = first + half_block;
  if (std::isnan(piece.constant)) {
    make_constant(Kind::nan, out, out.quiet_nan(), track);
    return true;
  }

  move_to(piece, middle, track);
  const double lead = piece.lead(grid[middle]);
  const bool negative = std::signbit(piece.anchored ? lead : track.coefficients[0]);
  const Bits sign = negative ? out.sign_bit() : 0;
  if (negative) scale(track, -1);

  // From here on, magnitudes. A lead grows with the lane as the input's magnitude does, which for a negative
  // integer falls.
  const double lead_step = std::copysign(piece.slope * grid.step, grid.origin * grid.step);
  const auto [least_lead, most_lead] =
      std::minmax({std::abs(lead) - lead_step * half_block, std::abs(lead) + lead_step * (half_block - 1)});
  Reach reach = reach_of(track);
  if (exponent_of(std::max(least_lead + reach.low, 0.0)) >
      std::min(out.emax(), 998) + (piece.exact() ? 0 : 1)) {
    make_constant(Kind::infinite, out, sign | out.infinity(), track);
    return true;
  }
  if (out.width > 32 && lead == 0) return false;  // 2^1074 ulps in 1 would overflow.

  // The values must lie strictly between two powers of two, or in the subnormal range. A difference that
  // is near zero is exact, and the sum that follows keeps its sign.
  int exponent = exponent_of(std::max(most_lead + reach.high, 0.0));
  const double above_power = (most_lead - power_of_two(exponent)) + reach.high;
  if (above_power < 0 || (above_power == 0 && piece.exact() && exponent > out.emin())) --exponent;
  const bool normal = exponent >= out.emin();
  const double above_bottom = (least_lead - (normal ? power_of_two(exponent) : 0)) + reach.low;
  if (exponent > out.emax() || !(above_bottom > 0 || (lead == 0 && piece.exact()))) return false;
  exponent = std::max(exponent, out.emin());

  const int ulp_exponent = exponent - out.fraction_bits();
  const double per_ulp = power_of_two(-ulp_exponent);
  scale(track, per_ulp);
  if (track.terms == 0 && (track.error_low > 0 || track.error_high < 0)) {
    (track.error_low > 0 ? track.error_low : track.error_high) = std::copysign(least_offset, track.error_low);
  }
  const Bits start = out.power_of_two(exponent) - out.min_normal();
  const double place = std::abs(lead) * per_ulp;
  const double stride = lead_step * per_ulp;
  track.base = sign | start;
  if (place == nearest_integer(place) && stride == nearest_integer(stride)) {
    track.base += static_cast<Bits>(place);
    track.stride = static_cast<int64_t>(stride);
  } else if (piece.exact()) {
    // A narrowing cast, whose line is exact.
    track.terms = 2;
    track.coefficients = {place, stride};
  } else if (std::abs(track.coefficients[0]) > 0x1p-8 && track.terms >= 2) {
    // The rest is too large to hang on its sign alone, so the lead can join it. Each sum rounds by under
    // 2^-34.
    track.base += static_cast<Bits>(nearest_integer(place));
    track.coefficients[0] += place - nearest_integer(place);
    track.coefficients[1] += stride;
    track.error_low -= 0x1p-33;
    track.error_high += 0x1p-33;
  } else {
    return false;
  }

  const double whole = nearest_integer(track.coefficients[0]);
  track.base += static_cast<Bits>(static_cast<int64_t>(whole));
  track.coefficients[0] -= whole;
  reach = reach_of(track);
  if (std::max(-reach.low, reach.high) > steepest_curve) return false;
  track.flat = reach.low > -0.499 && reach.high < 0.499;
  const double tie = track.flat ? 0 : 0x1p-20;  // It may go either way.
  const auto centre = static_cast<int64_t>(out.magnitude(track.base));
  const auto [down, up] = std::minmax({-track.stride * half_block, track.stride * (half_block - 1)});
  const auto least = centre + down + static_cast<int64_t>(nearest_integer(reach.low - tie));
  const auto most = centre + up + static_cast<int64_t>(nearest_integer(reach.high + tie));
  track.outline = {.kind = normal ? Kind::normal : Kind::below_normal,
                   .sign = sign,
                   .ulp_exponent = ulp_exponent,
                   .least = static_cast<Bits>(std::max<int64_t>(least, 0)),
                   .most = static_cast<Bits>(most),
                   .top = out.power_of_two(exponent + 1),
                   .low = track.flat ? reach.low : -0.5,
                   .high = track.flat ? reach.high : 0.5};
  return true;
}

}  // namespace lastbit
