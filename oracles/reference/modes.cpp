#include "oracles/reference/modes.h"

namespace lastbit {

ModeRules::ModeRules(const Exact& exact)
    : out(*exact.formats().out),
      directed(exact.rounding() != Rounding::nearest),
      changes_answers(directed || exact.mode().saturate || !out.has_infinity()),
      outward{rounds_outward(exact.rounding(), false), rounds_outward(exact.rounding(), true)},
      zero_sums_are_negative(exact.zero_sums_are_negative()) {
  for (const size_t negative : {0U, 1U}) {
    const Real infinite = Real::exactly((negative == 1 ? -1 : 1) * std::numeric_limits<double>::infinity());
    overflow[negative] = round_to(out, infinite, negative == 1 ? 1 : -1, exact.mode()).bits;
    infinity[negative] = round_to(out, infinite, 0, exact.mode()).bits;
  }
}

bool ModeRules::apply(Track& track, bool pole) const {
  using Kind = Outline::Kind;
  Outline& outline = track.outline;
  const size_t negative = outline.sign != 0 ? 1 : 0;
  track.offset_floor = -0.5;
  track.offset_ceiling = 0.5;
  track.rounding = 0;
  if (outline.kind == Kind::nan) {
    if (!out.has_nan()) make_constant(Kind::unjudged, out, out.lowest(), track);
    return true;
  }
  if (outline.kind == Kind::infinite || outline.least > out.largest() + 1) {
    const Bits answer = (pole ? infinity : overflow)[negative];
    make_constant(out.is_finite(answer) ? Kind::normal
                  : out.is_nan(answer)  ? Kind::nan
                                        : Kind::infinite,
                  out, answer, track);
    return true;
  }
  if (outline.most >= out.largest() || (zero_sums_are_negative && outline.most == 0 && outline.high == 0))
    return false;
  if (!directed) return true;

  const bool out_is_up = outward[negative];

  const bool all_move = out_is_up ? outline.low > 0 : outline.high < 0;
  track.flat = track.flat && (all_move || (out_is_up ? outline.high <= 0 : outline.low >= 0));
  track.offset_floor = out_is_up ? -1 : 0;
  track.offset_ceiling = out_is_up ? 0 : 1;
  if (track.flat && !all_move) return true;
  track.rounding = track.is_short_line() ? 0 : 0x1p-51;
  if (!track.flat) return true;
  track.shift = out_is_up ? 1 : -1;
  outline.least += static_cast<Bits>(track.shift);
  outline.most += static_cast<Bits>(track.shift);
  outline.low = std::max(outline.low - track.shift - track.rounding, track.offset_floor);
  outline.high = std::min(outline.high - track.shift + track.rounding, track.offset_ceiling);
  return true;
}

void ModeRules::widen(Outline& outline, double largest) const {
  const bool mixed = outline.kind == Outline::Kind::mixed;
  const auto some = [&](bool wanted) {
    return mixed ? outward[0] == wanted || outward[1] == wanted
                 : outward[outline.sign != 0 ? 1 : 0] == wanted;
  };
  outline.low = some(true) ? -std::min(largest, 1.0) : 0;
  outline.high = some(false) ? std::min(largest, 1.0) : 0;
  if (some(true) && outline.most != outline.top) ++outline.most;
  if (some(false) && outline.least > 0) --outline.least;
}

}  // namespace lastbit
