// Moves 32-bit or 64-bit words in and out of vectors.
// Compiled once for each of Highway's targets, hence the toggling guard.
#if defined(LASTBIT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_LANES_INL_H
#undef LASTBIT_LANES_INL_H
#else
#define LASTBIT_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <vector>

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Floats = hn::ScalableTag<float>;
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

template <class Word>
HWY_INLINE hn::Vec<Longs> to_integer(hn::Vec<Doubles> whole) {
  if constexpr (sizeof(Word) == 8) return hn::ConvertTo(Longs(), whole);
  const auto shift = hn::Set(Doubles(), shifter);
  return hn::BitCast(Longs(), whole + shift) - hn::BitCast(Longs(), shift);
}

// The 32-bit halves of the doubles in two vectors. The scalar target has room for the first one's only.
#if HWY_TARGET == HWY_SCALAR
HWY_INLINE auto low_halves(hn::Vec<Doubles> first, hn::Vec<Doubles> /*second*/) {
  return set_signed<uint32_t>(static_cast<uint64_t>(hn::GetLane(hn::BitCast(Longs(), first))));
}
HWY_INLINE auto high_halves(hn::Vec<Doubles> first, hn::Vec<Doubles> /*second*/) {
  return set_signed<uint32_t>(static_cast<uint64_t>(hn::GetLane(hn::BitCast(Longs(), first))) >> 32);
}
#else
HWY_INLINE auto low_halves(hn::Vec<Doubles> first, hn::Vec<Doubles> second) {
  const Signed<uint32_t> d;
  return hn::ConcatEven(d, hn::BitCast(d, second), hn::BitCast(d, first));
}
HWY_INLINE auto high_halves(hn::Vec<Doubles> first, hn::Vec<Doubles> second) {
  const Signed<uint32_t> d;
  return hn::ConcatOdd(d, hn::BitCast(d, second), hn::BitCast(d, first));
}
#endif

template <class Tag>
HWY_NOINLINE void append_chosen(Tag d, hn::Mask<Tag> chosen, size_t start, std::vector<uint32_t>& lanes) {
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(d, chosen, bits.data());
  for (size_t i = 0; i < hn::Lanes(d); ++i) {
    if ((bits[i / 8] >> (i % 8) & 1) != 0) lanes.push_back(static_cast<uint32_t>(start + i));
  }
}

// Appends the numbers of the chosen lanes, which are rare, counting from `start`.
template <class Tag>
HWY_INLINE void append_lanes(Tag d, hn::Mask<Tag> chosen, size_t start, std::vector<uint32_t>& lanes) {
  if (HWY_UNLIKELY(!hn::AllFalse(d, chosen))) append_chosen(d, chosen, start, lanes);
}

HWY_INLINE hn::Vec<Doubles> power_of_two(hn::Vec<Longs> exponent) {
  return hn::BitCast(Doubles(), hn::ShiftLeft<52>(exponent + hn::Set(Longs(), 1023)));
}

// The logical shift, which more targets have.
HWY_INLINE hn::Vec<Longs> shift_right(hn::Vec<Longs> bits, int count) {
  return hn::BitCast(Longs(), hn::ShiftRightSame(hn::BitCast(hn::RebindToUnsigned<Longs>(), bits), count));
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
