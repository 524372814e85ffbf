// The passes that look for a result that steps the wrong way from the one before.
#if defined(LASTBIT_ORDER_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_ORDER_PASSES_INL_H
#undef LASTBIT_ORDER_PASSES_INL_H
#else
#define LASTBIT_ORDER_PASSES_INL_H
#endif

#include "harness/judge/passes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

// `reversed` tests the steps from a vector's lanes to the next ones.
template <class Word, class Test>
HWY_INLINE Marked find_steps(Test reversed, uint32_t begin, uint32_t end) {
  const Signed<Word> d;
  const auto lanes = static_cast<uint32_t>(hn::Lanes(d));
  const uint32_t last = begin + (std::max(end - begin, 2U) - 2) / lanes * lanes;
  const auto within = [&](uint32_t i) HWY_ATTR {
    return hn::And(reversed(i), hn::FirstN(d, std::min(end - 1 - i, lanes)));
  };
  auto negated = hn::VecFromMask(d, within(last));
#pragma GCC unroll 4
  for (size_t i = begin; i < last; i += lanes) negated += hn::VecFromMask(d, reversed(i));
  Marked found{static_cast<uint32_t>(-hn::GetLane(hn::SumOfLanes(d, negated))), begin, last};
  if (found.count == 0) return found;

  while (hn::AllFalse(d, reversed(found.first))) found.first += lanes;
  found.first += 1 + static_cast<uint32_t>(hn::FindFirstTrue(d, reversed(found.first)));
  if (hn::AllFalse(d, within(last))) {
    do found.last -= lanes;
    while (hn::AllFalse(d, reversed(found.last)));
  }
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(d, within(found.last), bits.data());
  found.last += static_cast<uint32_t>(std::bit_width(std::bit_cast<uint64_t>(bits)));
  return found;
}

template <class Word>
Marked find_reversals(const Format& format, const Word* got, uint32_t begin, uint32_t end, bool falling) {
  const auto magnitude = set_signed<Word>(format.sign_bit() - 1);
  const auto infinity = set_signed<Word>(format.infinity());
  const Word* lower = got + (falling ? 1 : 0);
  const Word* higher = got + (falling ? 0 : 1);
  const auto ordinal = [&](auto bits) HWY_ATTR {
    return hn::IfThenElse((bits & magnitude) == bits, bits, hn::Neg(bits & magnitude));
  };
  return find_steps<Word>(
      [&](size_t i) HWY_ATTR {
        const auto a = load_signed(lower + i);
        const auto b = load_signed(higher + i);
        return hn::AndNot(hn::Max(a & magnitude, b & magnitude) > infinity, ordinal(a) > ordinal(b));
      },
      begin, end);
}

template <class Word>
Marked find_plain_reversals(const Word* got, bool falling) {
  const Word* lower = got + (falling ? 1 : 0);
  const Word* higher = got + (falling ? 0 : 1);
  return find_steps<Word>([&](size_t i) HWY_ATTR { return load_signed(lower + i) > load_signed(higher + i); },
                          0, block_size);
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
