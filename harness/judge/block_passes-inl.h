// The passes that every block of a sweep goes through, where a few instructions a vector decide the speed.
#if defined(LASTBIT_BLOCK_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_BLOCK_PASSES_INL_H
#undef LASTBIT_BLOCK_PASSES_INL_H
#else
#define LASTBIT_BLOCK_PASSES_INL_H
#endif

#include "harness/judge/passes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <class Element>
void count_up_as(Bits first, Element step, void* array) {
  const hn::ScalableTag<Element> d;
  auto* elements = static_cast<Element*>(array);
  auto next = hn::Set(d, static_cast<Element>(first)) + (step == 0 ? hn::Zero(d) : hn::Iota(d, 0));
  const auto stride = hn::Set(d, static_cast<Element>(step * hn::Lanes(d)));
  for (size_t i = 0; i < block_size; i += 2 * hn::Lanes(d), next += stride + stride) {
    hn::Store(next, d, elements + i);
    hn::Store(next + stride, d, elements + i + hn::Lanes(d));
  }
}

template <int step>
void count_up_by(Bits first, void* array, size_t bytes) {
  if (bytes == 2) count_up_as<uint16_t>(first, step, array);
  if (bytes == 4) count_up_as<uint32_t>(first, step, array);
  if (bytes == 8) count_up_as<uint64_t>(first, step, array);
}

inline void count_up(Bits first, void* inputs, size_t bytes) { count_up_by<1>(first, inputs, bytes); }
inline void fill(Bits bits, void* outputs, size_t bytes) { count_up_by<0>(bits, outputs, bytes); }

template <class Word>
void widen(const uint16_t* HWY_RESTRICT outputs, Word* HWY_RESTRICT words) {
  for (size_t i = 0; i < block_size; ++i) words[i] = outputs[i];
}

template <class Word>
Extent subtract(const Word* HWY_RESTRICT got, const Word* HWY_RESTRICT want, Word* HWY_RESTRICT residue) {
  const Signed<Word> d;
  const size_t lanes = hn::Lanes(d);
  // Most blocks are all correctly rounded, so nothing is stored before a difference shows.
  size_t i = 0;
  for (; i < block_size; i += 8 * lanes) {
    auto any = hn::Zero(d);
    for (size_t k = i; k < i + 8 * lanes; k += lanes)
      any = any | (load_signed(got + k) ^ load_signed(want + k));
    if (!hn::AllTrue(d, any == hn::Zero(d))) break;
  }
  if (i == block_size) return {0, 0};

  auto least = load_signed(got) - load_signed(want);
  auto most = least;
  for (i = 0; i < block_size; i += 2 * lanes) {
    const auto first = load_signed(got + i) - load_signed(want + i);
    const auto second = load_signed(got + i + lanes) - load_signed(want + i + lanes);
    store_signed(first, residue + i);
    store_signed(second, residue + i + lanes);
    least = hn::Min(least, hn::Min(first, second));
    most = hn::Max(most, hn::Max(first, second));
  }
  return {hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most))};
}

template <class Word>
bool all_nan(const Format& format, const Word* got) {
  const Signed<Word> d;
  const size_t lanes = hn::Lanes(d);
  const auto magnitude = set_signed<Word>(format.sign_bit() - 1);
  auto least = magnitude;
#pragma GCC unroll 4
  for (size_t i = 0; i < block_size; i += 2 * lanes) {
    least =
        hn::Min(least, hn::Min(load_signed(got + i) & magnitude, load_signed(got + i + lanes) & magnitude));
  }
  return hn::AllTrue(d, least > set_signed<Word>(format.infinity()));
}

template <class Word>
double largest_difference(const Word* residue, const double* estimate) {
  const Doubles d;
  const auto difference = [&](size_t i) HWY_ATTR {
    const hn::Rebind<std::make_signed_t<Word>, Doubles> narrow;
    const auto steps = hn::BitCast(narrow, hn::LoadU(hn::Rebind<Word, Doubles>(), residue + i));
    if constexpr (sizeof(Word) == 8) {
      return hn::Abs(hn::ConvertTo(d, steps) - hn::Load(d, estimate + i));
    } else {
      return hn::Abs(hn::PromoteTo(d, steps) - hn::Load(d, estimate + i));
    }
  };
  const size_t lanes = hn::Lanes(d);
  auto largest = hn::Zero(d);
  for (size_t i = 0; i < block_size; i += 4 * lanes) {
    largest = hn::Max(largest, hn::Max(hn::Max(difference(i), difference(i + lanes)),
                                       hn::Max(difference(i + 2 * lanes), difference(i + 3 * lanes))));
  }
  return hn::GetLane(hn::MaxOfLanes(d, largest));
}

template <class Word, class Test>
HWY_INLINE uint32_t count_where(const Word* words, Test test) {
  const Signed<Word> d;
  size_t count = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < block_size; i += hn::Lanes(d))
    count += hn::CountTrue(d, test(load_signed(words + i)));
  return static_cast<uint32_t>(count);
}

template <class Word>
uint32_t count_at_least(const Word* signed_words, int32_t threshold) {
  const auto below = hn::Set(Signed<Word>(), threshold - 1);
  return count_where(signed_words, [&](auto words) HWY_ATTR { return words > below; });
}

template <class Word>
uint32_t count_nonzero(const Word* words) {
  return block_size -
         count_where(words, [](auto lanes) HWY_ATTR { return lanes == hn::Zero(Signed<Word>()); });
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
