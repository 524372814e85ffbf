// Rounds a track.
#if defined(LASTBIT_ROUND_TRACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_ROUND_TRACK_INL_H
#undef LASTBIT_ROUND_TRACK_INL_H
#else
#define LASTBIT_ROUND_TRACK_INL_H
#endif

#include "oracles/reference/round_lanes.h"
#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

// A track's line, a vector at a time.
template <class Word>
struct Line {
  hn::Vec<Signed<Word>> next;
  hn::Vec<Signed<Word>> step;

  Line(const Track& track, Bits less) {
    auto stride = static_cast<Bits>(track.stride);
    step = set_signed<Word>(stride * hn::Lanes(Signed<Word>()));
    next = set_signed<Word>(track.base + static_cast<Bits>(track.shift) - stride * (block_size / 2) - less);
    // The lane's number times the stride, by doubling: not every target multiplies 64-bit lanes.
    auto multiple = hn::Iota(Signed<Word>(), 0);
    for (; stride != 0; stride >>= 1, multiple += multiple) {
      if (stride % 2 == 1) next += multiple;
    }
  }
};

template <class Word>
bool matches_line(const Track& track, const Word* results) {
  const Signed<Word> d;
  const size_t lanes = hn::Lanes(d);
  Line<Word> line(track, 0);
  const auto step = line.step;
  const auto two_steps = step + step;
  for (size_t start = 0; start < block_size; start += 16 * lanes) {
    auto any = hn::Zero(d);
    for (size_t i = start; i < start + 16 * lanes; i += 4 * lanes, line.next += two_steps + two_steps) {
      const auto later = line.next + two_steps;
      any = any | ((load_signed(results + i) ^ line.next) |
                   (load_signed(results + i + lanes) ^ (line.next + step)) |
                   (load_signed(results + i + 2 * lanes) ^ later) |
                   (load_signed(results + i + 3 * lanes) ^ (later + step)));
    }
    if (!hn::AllTrue(d, any == hn::Zero(d))) return false;
  }
  return true;
}

template <class Word>
void follow_line(const Track& track, Word* HWY_RESTRICT want) {
  const size_t lanes = hn::Lanes(Signed<Word>());
  Line<Word> line(track, 0);
  for (size_t i = 0; i < block_size; i += 2 * lanes, line.next += line.step + line.step) {
    store_signed(line.next, want + i);
    store_signed(line.next + line.step, want + i + lanes);
  }
}

template <class Coefficients>
HWY_INLINE hn::Vec<Doubles> horner(const Coefficients& coefficients, int terms, hn::Vec<Doubles> j) {
  auto sum = hn::Set(Doubles(), terms > 0 ? coefficients[terms - 1] : 0);
  for (int k = terms - 2; k >= 0; --k) sum = hn::MulAdd(sum, j, hn::Set(Doubles(), coefficients[k]));
  return sum;
}

// With 1.5 * 2^20 added, a double's low half is its fraction and its high half counts whole numbers. With a
// half added as well, that count is the nearest whole number, ties going up.
template <int terms, bool sloped, bool ties_to_even = false>
double follow_curve_of(const Track& track, uint32_t* HWY_RESTRICT want, float* HWY_RESTRICT estimate) {
  const Doubles d;
  const Floats df;
  const Signed<uint32_t> di;
  std::array<double, terms> coefficients{};
  std::copy_n(track.coefficients.begin(), std::min(terms, track.terms), coefficients.begin());
  coefficients[0] += 0x1.8p20 + 0.5;
  Line<uint32_t> line(track, std::bit_cast<uint64_t>(0x1.8p20) >> 32);
  const auto step = hn::Set(d, static_cast<double>(hn::Lanes(di)));
  auto even_j = hn::Iota(d, -0.25 * block_size) * hn::Set(d, 2);
  auto odd_j = even_j + hn::Set(d, 1);
  auto largest = hn::Zero(df);
#pragma GCC unroll 2
  for (size_t i = 0; i < block_size; i += hn::Lanes(di), even_j += step, odd_j += step) {
    const auto even = horner(coefficients, terms, even_j);
    const auto odd = horner(coefficients, terms, odd_j);
#if HWY_TARGET == HWY_SCALAR
    const auto fraction = low_halves(even, odd);
    auto whole = high_halves(even, odd) + line.next;
#else  // Neighbours are cheaper to interleave than vectors are to join.
    const auto fraction = hn::OddEven(hn::DupEven(hn::BitCast(di, odd)), hn::BitCast(di, even));
    auto whole = hn::OddEven(hn::BitCast(di, odd), hn::DupOdd(hn::BitCast(di, even))) + line.next;
#endif
    if constexpr (sloped) line.next += line.step;
    auto offset = hn::ConvertTo(df, fraction ^ hn::SignBit(di));
    if constexpr (ties_to_even) {
      const auto odd_tie = hn::And(fraction == hn::Zero(di), hn::TestBit(whole, hn::Set(di, 1)));
      whole = hn::IfThenElse(odd_tie, whole - hn::Set(di, 1), whole);
      offset = hn::IfThenElse(hn::RebindMask(df, odd_tie), hn::Neg(offset), offset);
    }
    store_signed(whole, want + i);
    hn::Store(offset, df, estimate + i);
    largest = hn::Max(largest, hn::Abs(offset));
  }
  return hn::GetLane(hn::MaxOfLanes(df, largest)) * estimate_unit;
}

template <bool sloped>
auto curve_follower(int terms) {
  if (terms <= 2) return follow_curve_of<2, sloped>;
  if (terms == 3) return follow_curve_of<3, sloped>;
  if (terms == 4) return follow_curve_of<4, sloped>;
  return terms <= 6 ? follow_curve_of<6, sloped> : follow_curve_of<Piece::max_terms, sloped>;
}

inline double follow_curve(const Track& track, ReferenceBlock<uint32_t>& block, Doubts* near_ties) {
  const double error = std::max(-track.error_low, track.error_high);
  auto follow = track.stride != 0 ? curve_follower<true>(track.terms) : curve_follower<false>(track.terms);
  if (error == 0) follow = follow_curve_of<2, true, true>;
  const double largest = follow(track, block.want.data(), block.estimate.data());
  // Three roundings to 2^-32, and one to a float.
  block.estimate_error = error + 0x1p-25;
  const double limit = 0.5 - block.estimate_error;
  if (near_ties != nullptr && error > 0 && !track.flat && largest >= limit) {
    const Floats df;
    const auto near_tie = hn::Set(df, static_cast<float>((limit - 0x1p-25) / estimate_unit));
    for (size_t i = 0; i < block_size; i += hn::Lanes(df))
      append_lanes(df, hn::Abs(hn::Load(df, &block.estimate[i])) >= near_tie, i, *near_ties);
  }
  return std::min(largest + block.estimate_error, 0.5);
}

template <class Word>
void bound_curve(const Format& format, const Track& shared, ReferenceBlock<Word>& block) {
  const Track track = shared;  // A copy, which the stores cannot alias.
  const Doubles d;
  const auto magnitude = hn::Set(Longs(), static_cast<int64_t>(format.sign_bit() - 1));
  const auto base = hn::Set(d, static_cast<double>(format.magnitude(track.base)));

  const double rounding = track.rounding;
  auto j = hn::Iota(d, -0.5 * block_size);
  for (size_t i = 0; i < block_size; i += hn::Lanes(d), j += hn::Set(d, static_cast<double>(hn::Lanes(d)))) {
    auto offset = horner(track.coefficients, track.terms, j);
    if (!track.flat || track.shift != 0) {
      const auto line = hn::MulAdd(j, hn::Set(d, static_cast<double>(track.stride)), base);
      offset -= to_double<Word>(load_wide(&block.want[i]) & magnitude) - line;
    }
    hn::Store(hn::Max(offset + hn::Set(d, track.error_low - rounding), hn::Set(d, track.offset_floor)), d,
              &block.low[i]);
    hn::Store(hn::Min(offset + hn::Set(d, track.error_high + rounding), hn::Set(d, track.offset_ceiling)), d,
              &block.high[i]);
  }
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
