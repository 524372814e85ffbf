#include "oracles/reference/round_lanes.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/reference/round_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "oracles/reference/round_modes-inl.h"
#include "oracles/reference/round_pairs-inl.h"
#include "oracles/reference/round_track-inl.h"
#include "oracles/reference/round_values-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

void narrow_rounding(LaneRounding<uint32_t>& functions) {
  functions = {matches_line,     follow_line,        follow_curve, bound_curve,       round_values,
               round_enclosures, redirect_estimates, apply_mode,   round_to_integers, round_pairs};
}

void wide_rounding(LaneRounding<uint64_t>& functions) {
  functions = {matches_line,     follow_line, nullptr,    bound_curve,       nullptr,
               round_enclosures, nullptr,     apply_mode, round_to_integers, nullptr};
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(narrow_rounding);
HWY_EXPORT(wide_rounding);

template <class Word>
LaneRounding<Word> lane_rounding() {
  LaneRounding<Word> functions{};
  if constexpr (sizeof(Word) == 4) {
    HWY_DYNAMIC_DISPATCH(narrow_rounding)(functions);
  } else {
    HWY_DYNAMIC_DISPATCH(wide_rounding)(functions);
  }
  return functions;
}

template LaneRounding<uint32_t> lane_rounding();
template LaneRounding<uint64_t> lane_rounding();

}  // namespace lastbit
#endif
