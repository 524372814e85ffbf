#include "oracles/models/piece.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/models/piece.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void evaluate_piece(const Piece& shared, const Grid& grid, uint32_t first, uint32_t count, Enclosures out) {
  const Piece piece = shared;  // A copy, which the stores cannot alias.
  const hn::ScalableTag<double> d;
  const auto center = hn::Set(d, piece.center());
  const auto inverse_radius = hn::Set(d, piece.inverse_radius());
  // The lead is exact: a slope has 8 bits, and an input at most 24.
  const auto lead_origin = hn::Set(d, piece.lead(grid.origin));
  const auto lead_step = hn::Set(d, piece.slope * grid.step);
  auto index = hn::Iota(d, first);
  for (size_t i = 0; i < count; i += hn::Lanes(d), index += hn::Set(d, static_cast<double>(hn::Lanes(d)))) {
    const auto u = (index - center) * inverse_radius;
    auto sum = hn::Zero(d);
    for (int k = piece.terms - 1; k >= 0; --k) sum = hn::MulAdd(sum, u, hn::Set(d, piece.coefficients[k]));
    const auto lead = piece.slope == 0 ? lead_origin : hn::MulAdd(index, lead_step, lead_origin);
    const auto rest = piece.anchored ? sum : hn::Zero(d);
    hn::StoreU(piece.anchored ? lead : sum, d, out.lead + i);
    hn::StoreU(rest + hn::Set(d, piece.error_low), d, out.low + i);
    hn::StoreU(rest + hn::Set(d, piece.error_high), d, out.high + i);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(evaluate_piece);

void evaluate(const Piece& piece, const Grid& grid, uint32_t first, uint32_t count, Enclosures out) {
  HWY_DYNAMIC_DISPATCH(evaluate_piece)(piece, grid, first, count, out);
}

}  // namespace lastbit
#endif
