// The passes that every block of a sweep goes through, where a few instructions a vector decide the speed.
#if defined(LASTBIT_BLOCK_PASSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_BLOCK_PASSES_INL_H
#undef LASTBIT_BLOCK_PASSES_INL_H
#else
#define LASTBIT_BLOCK_PASSES_INL_H
#endif

#include <cstring>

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
  if (bytes == 1) count_up_as<uint8_t>(first, step, array);
  if (bytes == 2) count_up_as<uint16_t>(first, step, array);
  if (bytes == 4) count_up_as<uint32_t>(first, step, array);
  if (bytes == 8) count_up_as<uint64_t>(first, step, array);
}

inline void count_up(Bits first, void* inputs, size_t bytes) { count_up_by<1>(first, inputs, bytes); }
inline void fill(Bits bits, void* outputs, size_t bytes) { count_up_by<0>(bits, outputs, bytes); }

template <class Word>
void widen(const Format& format, const void* outputs, Word* HWY_RESTRICT words) {
  const auto* HWY_RESTRICT bytes = static_cast<const uint8_t*>(outputs);
  if (format.bytes() == 4) {
    for (size_t i = 0; i < block_size; ++i) words[i] = static_cast<const uint32_t*>(outputs)[i];
  } else if (format.bytes() == 2) {
    for (size_t i = 0; i < block_size; ++i) words[i] = static_cast<const uint16_t*>(outputs)[i];
  } else if (std::memcmp(bytes, bytes + 1, block_size - 1) == 0) {
    // As for nearly every block of a sweep from f32.
    fill(format.decode(bytes[0]), words, sizeof(Word));
  } else {
    for (size_t i = 0; i < block_size; ++i) words[i] = static_cast<Word>(format.decode(bytes[i]));
  }
}

template <class Word>
void sign_zeros(const Format& format, const Word* HWY_RESTRICT got, const Word* HWY_RESTRICT want,
                Word* HWY_RESTRICT signed_results) {
  const auto sign_bit = static_cast<Word>(format.sign_bit());
  for (size_t i = 0; i < block_size; ++i) signed_results[i] = got[i] | (got[i] == 0 ? want[i] & sign_bit : 0);
}

// Each size that it is given was rounded twice.
HWY_INLINE double bound_of(hn::Vec<Floats> sizes) {
  return hn::GetLane(hn::MaxOfLanes(Floats(), sizes)) * (1 + 0x1.01p-23);
}

// Compilers vectorise it as it is.
inline Extent extent_of(const int8_t* bytes) {
  int8_t least = INT8_MAX;
  int8_t most = INT8_MIN;
  for (size_t i = 0; i < block_size; ++i) {
    const int8_t byte = bytes[i];
    least = byte < least ? byte : least;
    most = byte > most ? byte : most;
  }
  return {least, most};
}

// As bytes the residues saturate. With them a block's arrays just fit the nearest cache.
template <bool with_estimates, class Word, class Residue>
Residues subtract_all(const Word* HWY_RESTRICT got, const ReferenceBlock<Word>& reference,
                      Residue* HWY_RESTRICT residue) {
  const Signed<Word> d;
  const Floats df;
  const size_t lanes = hn::Lanes(d);
  constexpr bool as_bytes = sizeof(Residue) == 1;
  auto least = load_signed(got) - load_signed(reference.want.data());
  auto most = least;
  auto largest = hn::Zero(df);
  for (size_t i = 0; i < block_size; i += 2 * lanes) {
    const auto first = load_signed(got + i) - load_signed(&reference.want[i]);
    const auto second = load_signed(got + i + lanes) - load_signed(&reference.want[i + lanes]);
    if constexpr (as_bytes) {
      const hn::Rebind<int8_t, Signed<Word>> db;
      hn::StoreU(hn::DemoteTo(db, first), db, residue + i);
      hn::StoreU(hn::DemoteTo(db, second), db, residue + i + lanes);
    } else {
      store_signed(first, residue + i);
      store_signed(second, residue + i + lanes);
      least = hn::Min(least, hn::Min(first, second));
      most = hn::Max(most, hn::Max(first, second));
    }
    if constexpr (with_estimates) {
      const auto size = [&](auto steps, size_t lane) HWY_ATTR {
        return hn::Abs(hn::NegMulAdd(hn::Load(df, &reference.estimate[lane]), hn::Set(df, estimate_unit),
                                     hn::ConvertTo(df, steps)));
      };
      largest = hn::Max(largest, hn::Max(size(first, i), size(second, i + lanes)));
    }
  }
  Residues residues{{hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most))}};
  if constexpr (as_bytes) residues = {.steps = extent_of(residue), .as_bytes = true};
  if constexpr (with_estimates) residues.bound = bound_of(largest) + reference.estimate_error;
  return residues;
}

template <class Word>
Residues subtract(const Word* got, const ReferenceBlock<Word>& reference, bool with_estimates, Word* residue,
                  int8_t* bytes) {
  const Signed<Word> d;
  const size_t lanes = hn::Lanes(d);
  // Many blocks are all correctly rounded, so nothing is stored before a difference shows.
  for (size_t i = 0; i < block_size; i += 8 * lanes) {
    auto any = hn::Zero(d);
    for (size_t k = i; k < i + 8 * lanes; k += lanes)
      any = any | (load_signed(got + k) ^ load_signed(&reference.want[k]));
    if (hn::AllTrue(d, any == hn::Zero(d))) continue;
    if constexpr (sizeof(Word) == 4) {
      const auto to = [&](auto* out) {
        return with_estimates ? subtract_all<true>(got, reference, out)
                              : subtract_all<false>(got, reference, out);
      };
      const auto small = [](int64_t steps) { return std::abs(steps) <= Checksums::small_residue; };
      if (bytes == nullptr || !small(static_cast<int32_t>(got[i] - reference.want[i]))) return to(residue);
      const Residues residues = to(bytes);
      return small(residues.steps.least) && small(residues.steps.most) ? residues : to(residue);
    } else {
      return subtract_all<false>(got, reference, residue);
    }
  }
  return {};
}

template <class Word>
bool all_same(const Word* got) {
  const Signed<Word> d;
  if (got[0] != got[block_size - 1]) return false;
  const auto first = set_signed<Word>(got[0]);
  auto any = hn::Zero(d);
#pragma GCC unroll 4
  for (size_t i = 0; i < block_size; i += 2 * hn::Lanes(d))
    any = any | ((load_signed(got + i) ^ first) | (load_signed(got + i + hn::Lanes(d)) ^ first));
  return hn::AllTrue(d, any == hn::Zero(d));
}

template <class Word>
Extent magnitudes(const Format& format, const Word* got) {
  const Signed<Word> d;
  const size_t lanes = hn::Lanes(d);
  const auto magnitude = set_signed<Word>(format.sign_bit() - 1);
  auto least = magnitude;
  auto most = hn::Zero(d);
#pragma GCC unroll 2
  for (size_t i = 0; i < block_size; i += 2 * lanes) {
    const auto first = load_signed(got + i) & magnitude;
    const auto second = load_signed(got + i + lanes) & magnitude;
    least = hn::Min(least, hn::Min(first, second));
    most = hn::Max(most, hn::Max(first, second));
  }
  return {hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most))};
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
    const bool own_errors = reference.outline->kind == Outline::Kind::mixed;
    // Beside a lane's own error there are only the roundings to floats.
    const double common_error = own_errors ? 0x1p-23 : reference.estimate_error;
    const auto surely_above = hn::Set(d, static_cast<float>(2 * common_error / estimate_unit));
    auto largest = hn::Zero(d);
    for (size_t i = 0; i < block_size; i += hn::Lanes(d)) {
      const auto got = load_signed(results + i);
      const auto want = load_signed(&reference.want[i]);
      const auto estimate = hn::Load(d, &reference.estimate[i]);
      const auto own_error = own_errors ? hn::Load(d, &reference.own_error[i]) : hn::Zero(d);
      // In doubt a power of two takes the smaller ulp, which overstates the error.
      const auto inward = hn::VecFromMask(
          Signed<Word>(),
          hn::RebindMask(Signed<Word>(), estimate <= hn::MulAdd(own_error, hn::Set(d, 2), surely_above)));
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
      largest = hn::Max(
          largest,
          hn::IfThenZeroElse(hn::RebindMask(d, (got & magnitude) > infinity - one),
                             hn::MulAdd(own_error, hn::Set(d, 5 * 0x1p-64 * estimate_unit), hn::Abs(error))));
    }
    // An estimate in the larger ulp counts double in the smaller, and is at most three errors from zero.
    return bound_of(largest) * (0x1p64 + 0x1p41) + 5 * common_error;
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
