// The passes for a block that has no outline, but whose results are all right.
#if defined(LASTBIT_RIGHT_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_RIGHT_PASSES_INL_H
#undef LASTBIT_RIGHT_PASSES_INL_H
#else
#define LASTBIT_RIGHT_PASSES_INL_H
#endif

#include "harness/judge/passes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <class Word>
std::optional<RightResults> check_right(const Format& format, const Word* results,
                                        const ReferenceBlock<Word>& reference, Word* HWY_RESTRICT nan_bits) {
  const Signed<Word> d;
  const auto magnitude = set_signed<Word>(format.sign_bit() - 1);
  const auto infinity = set_signed<Word>(format.infinity());
  auto wrong = hn::Zero(d);
  auto least = magnitude;
  auto most = hn::Zero(d);
  for (size_t i = 0; i < block_size; i += hn::Lanes(d)) {
    const auto want = load_signed(&reference.want[i]);
    wrong = wrong | (load_signed(results + i) ^ want);
    least = hn::Min(least, want & magnitude);
    most = hn::Max(most, want & magnitude);
  }
  RightResults right{0, {hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most))}};
  if (format.is_nan(static_cast<Bits>(right.sizes.most))) {
    const auto quiet_nan = set_signed<Word>(format.quiet_nan());
    wrong = hn::Zero(d);
    for (size_t i = 0; i < block_size; i += hn::Lanes(d)) {
      const auto got = load_signed(results + i);
      const auto nan = (got & magnitude) > infinity;
      wrong = wrong | (hn::IfThenElse(nan, quiet_nan, got) ^ load_signed(&reference.want[i]));
      store_signed(hn::IfThenElseZero(nan, got), nan_bits + i);
      right.nans += static_cast<uint32_t>(hn::CountTrue(d, nan));
    }
  }
  return hn::AllTrue(d, wrong == hn::Zero(d)) ? std::optional(right) : std::nullopt;
}

template <class Word>
std::array<double, 2> largest_offsets(const Format& format, const ReferenceBlock<Word>& reference,
                                      Extent subnormal) {
  const Doubles d;
  const Longs dl;
  const auto none = hn::Set(d, -1);
  const auto magnitude = set_signed<uint64_t>(format.sign_bit() - 1);
  const auto infinity = set_signed<uint64_t>(format.infinity());
  const auto min_normal = set_signed<uint64_t>(format.min_normal());
  const auto before = hn::Set(dl, subnormal.least - 1);
  const auto after = hn::Set(dl, subnormal.most + 1);
  auto lane = hn::Iota(dl, 0);
  auto of_normal = none;
  auto of_subnormal = none;
  for (size_t i = 0; i < block_size; i += hn::Lanes(d), lane += set_signed<uint64_t>(hn::Lanes(d))) {
    const auto size = load_wide(&reference.want[i]) & magnitude;
    const auto high = hn::Load(d, &reference.high[i]);
    const auto offset = hn::IfThenElse(hn::RebindMask(d, size > infinity), none,
                                       hn::Max(hn::Neg(hn::Load(d, &reference.low[i])), high));
    const auto exact_size = size + hn::BitCast(dl, hn::VecFromMask(d, high < hn::Zero(d)));
    const auto below =
        hn::RebindMask(d, hn::Or(exact_size < min_normal, hn::And(lane > before, lane < after)));
    of_normal = hn::Max(of_normal, hn::IfThenElse(below, none, offset));
    of_subnormal = hn::Max(of_subnormal, hn::IfThenElse(below, offset, none));
  }
  return {hn::GetLane(hn::MaxOfLanes(d, of_normal)), hn::GetLane(hn::MaxOfLanes(d, of_subnormal))};
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
