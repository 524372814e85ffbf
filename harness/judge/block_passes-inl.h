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
  // Many blocks are all correctly rounded, so nothing is stored before a difference shows.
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

// From steps outward to steps upward.
template <class Word>
void orient(const Format& format, const Word* residue, const Word* want, Word* HWY_RESTRICT steps) {
  const auto sign_bit = set_signed<Word>(format.sign_bit());
  for (size_t i = 0; i < block_size; i += hn::Lanes(Signed<Word>())) {
    const auto outward = load_signed(residue + i);
    store_signed(hn::IfThenElse(hn::TestBit(load_signed(want + i), sign_bit), hn::Neg(outward), outward),
                 steps + i);
  }
}

template <class Size>
HWY_INLINE double largest_of(Size size_at) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  auto largest = hn::Zero(d);
  for (size_t i = 0; i < block_size; i += 4 * lanes) {
    largest = hn::Max(largest, hn::Max(hn::Max(size_at(i), size_at(i + lanes)),
                                       hn::Max(size_at(i + 2 * lanes), size_at(i + 3 * lanes))));
  }
  // Each size is rounded twice.
  return hn::GetLane(hn::MaxOfLanes(d, largest)) * (1 + 0x1.01p-23);
}

template <class Word>
double bound_by_steps(const Word* residue, const ReferenceBlock<Word>& reference) {
  if constexpr (sizeof(Word) == 8) {
    return std::numeric_limits<double>::infinity();
  } else {
    const Floats d;
    return reference.estimate_error + largest_of([&](size_t i) HWY_ATTR {
             return hn::Abs(hn::NegMulAdd(hn::Load(d, &reference.estimate[i]), hn::Set(d, estimate_unit),
                                          hn::ConvertTo(d, load_signed(residue + i))));
           });
  }
}

// In floats, scaled by 2^-64 so that nearly any error fits. One that does not comes out infinite.
template <class Word>
double bound_by_values(const Format& format, const Word* results, const ReferenceBlock<Word>& reference) {
  if constexpr (sizeof(Word) == 8) {
    return std::numeric_limits<double>::infinity();
  } else {
    const Floats d;
    const auto word = [](uint64_t bits) HWY_ATTR { return set_signed<Word>(bits); };
    const auto one = word(1);
    const auto magnitude = word(format.sign_bit() - 1);
    const auto infinity = word(format.infinity());
    const int fraction_bits = format.fraction_bits();
    const int to_sign_bit = 32 - format.width;
    const auto surely_above = hn::Set(d, static_cast<float>(2 * reference.estimate_error / estimate_unit));
    const double largest = largest_of([&](size_t i) HWY_ATTR {
      const auto got = load_signed(results + i);
      const auto want = load_signed(&reference.want[i]);
      const auto estimate = hn::Load(d, &reference.estimate[i]);
      // In doubt a power of two takes the smaller ulp, which overstates the error.
      const auto inward =
          hn::VecFromMask(Signed<Word>(), hn::RebindMask(Signed<Word>(), estimate <= surely_above));
      const auto field = hn::Max(hn::ShiftRightSame((want & magnitude) + inward, fraction_bits), one);
      const auto answer =
          hn::ConvertTo(d, (want & magnitude) - hn::ShiftLeftSame(field - one, fraction_bits));
      const auto got_field = hn::Max(hn::ShiftRightSame(got & magnitude, fraction_bits), one);
      const auto significand =
          hn::ConvertTo(d, (got & magnitude) - hn::ShiftLeftSame(got_field - one, fraction_bits));
      const auto scale = hn::Min(hn::Max(got_field - field + word(127 - 64), one), word(254));
      const auto result = hn::CopySignToAbs(significand * hn::BitCast(d, hn::ShiftLeft<23>(scale)),
                                            hn::BitCast(d, hn::ShiftLeftSame(got ^ want, to_sign_bit)));
      const auto error = hn::NegMulAdd(estimate, hn::Set(d, 0x1p-64 * estimate_unit),
                                       hn::NegMulAdd(answer, hn::Set(d, 0x1p-64F), result));
      return hn::IfThenZeroElse(hn::RebindMask(d, (got & magnitude) > infinity - one), hn::Abs(error));
    });
    // An estimate in the larger ulp counts double in the smaller, and is at most three errors from zero.
    return largest * 0x1p64 + 5 * reference.estimate_error;
  }
}

template <class Word>
uint32_t count_at_least(const Word* signed_words, int32_t threshold) {
  const Signed<Word> d;
  const auto below = set_signed<Word>(static_cast<uint64_t>(threshold - 1));
  size_t count = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < block_size; i += hn::Lanes(d))
    count += hn::CountTrue(d, load_signed(signed_words + i) > below);
  return static_cast<uint32_t>(count);
}

// Compilers vectorise these two as they are.
template <class Word>
bool fit_bytes(const Word* signed_words) {
  Word any = 0;
  for (size_t i = 0; i < block_size; ++i) any |= signed_words[i] + 128;
  return any < 256;
}

template <class Word>
void narrow(const Word* HWY_RESTRICT signed_words, int8_t* HWY_RESTRICT bytes) {
  for (size_t i = 0; i < block_size; ++i) bytes[i] = static_cast<int8_t>(signed_words[i]);
}

template <class Word>
uint32_t count_nonzero(const Word* words) {
  const Signed<Word> d;
  size_t count = 0;
  for (size_t i = 0; i < block_size; i += hn::Lanes(d))
    count += hn::CountTrue(d, load_signed(words + i) != hn::Zero(d));
  return static_cast<uint32_t>(count);
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
