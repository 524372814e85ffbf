// Moves 32-bit or 64-bit words in and out of vectors.
// Compiled once for each of Highway's targets, hence the toggling guard.
#if defined(LASTBIT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_LANES_INL_H
#undef LASTBIT_LANES_INL_H
#else
#define LASTBIT_LANES_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Longs = hn::ScalableTag<int64_t>;

// Words are compared as signed numbers, which every instruction set can do.
template <class Word>
using Signed = hn::ScalableTag<std::make_signed_t<Word>>;

template <class Word>
HWY_INLINE auto load_signed(const Word* words) {
  return hn::BitCast(Signed<Word>(), hn::LoadU(hn::ScalableTag<Word>(), words));
}

template <class Word>
HWY_INLINE void store_signed(hn::Vec<Signed<Word>> vector, Word* words) {
  hn::StoreU(hn::BitCast(hn::ScalableTag<Word>(), vector), hn::ScalableTag<Word>(), words);
}

template <class Word>
HWY_INLINE auto set_signed(uint64_t bits) {
  return hn::Set(Signed<Word>(), static_cast<std::make_signed_t<Word>>(bits));
}

template <class Word>
HWY_INLINE hn::Vec<Longs> load_wide(const Word* words) {
  const hn::RebindToUnsigned<Longs> du;
  if constexpr (sizeof(Word) == 8) {
    return hn::BitCast(Longs(), hn::LoadU(du, words));
  } else {
    return hn::BitCast(Longs(), hn::PromoteTo(du, hn::LoadU(hn::Rebind<Word, Longs>(), words)));
  }
}

// Keeps the low bits.
template <class Word>
HWY_INLINE void store_narrow(hn::Vec<Longs> wide, Word* words) {
  const hn::Rebind<Word, Longs> dw;
  const auto bits = hn::BitCast(hn::RebindToUnsigned<Longs>(), wide);
  if constexpr (sizeof(Word) == 8) {
    hn::StoreU(bits, dw, words);
  } else {
    hn::StoreU(hn::TruncateTo(dw, bits), dw, words);
  }
}

// Adding this rounds a double below 2^51 to an integer, which then sits in the low bits of the sum.
constexpr double shifter = 0x1.8p52;

// For a significand of an output format, which only in f64 is too large for the shifter.
template <class Word>
HWY_INLINE hn::Vec<Doubles> to_double(hn::Vec<Longs> integer) {
  if constexpr (sizeof(Word) == 8) return hn::ConvertTo(Doubles(), integer);
  const auto shift = hn::Set(Doubles(), shifter);
  return hn::BitCast(Doubles(), integer + hn::BitCast(Longs(), shift)) - shift;
}

HWY_INLINE hn::Vec<Doubles> power_of_two(hn::Vec<Longs> exponent) {
  return hn::BitCast(Doubles(), hn::ShiftLeft<52>(exponent + hn::Set(Longs(), 1023)));
}

// For lanes that are not negative, where a logical shift is the cheaper one.
HWY_INLINE hn::Vec<Longs> shift_right(hn::Vec<Longs> bits, int count) {
  return hn::BitCast(Longs(), hn::ShiftRightSame(hn::BitCast(hn::RebindToUnsigned<Longs>(), bits), count));
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
