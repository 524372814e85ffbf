// Rounds an operation on 16-bit pairs in one pass, since a double holds all or nearly all of its result.
#if defined(LASTBIT_ROUND_PAIRS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_ROUND_PAIRS_INL_H
#undef LASTBIT_ROUND_PAIRS_INL_H
#else
#define LASTBIT_ROUND_PAIRS_INL_H
#endif

#include "oracles/lanes/numbers-inl.h"
#include "oracles/reference/round_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <bool larger, bool nan_wins>
HWY_INLINE Numbers extreme_of(Numbers x, Numbers y) {
  // Equal numbers differ at most in the sign of a zero.
  const Numbers of_equal = larger ? x.lanes & y.lanes : x.lanes | y.lanes;
  return pick(x == y, of_equal, pick((larger ? x > y : x < y) | is_nan(nan_wins ? x : y), x, y));
}

// A sum's rest is not zero only in bf16, where one term is under 2^-40 of the other. So no tie hangs on it.
template <PairOp op, bool wide_range>
HWY_INLINE Sum operate(Numbers x, Numbers y) {
  if (op == PairOp::mul) return {x * y, 0};
  if (op == PairOp::div) return {x / y, 0};
  if (op == PairOp::copysign) return {with_sign(x, y), 0};
  if (op >= PairOp::fmin)
    return {extreme_of<(op == PairOp::fmax || op == PairOp::maximum), (op >= PairOp::minimum)>(x, y), 0};
  const Sum sum = two_sum(x, op == PairOp::add ? y : -y);
  const Numbers rest = wide_range ? sum.rest : 0;
  return op == PairOp::fdim ? Sum{unless(x <= y, sum.rounded), unless(x <= y, rest)} : Sum{sum.rounded, rest};
}

template <PairOp op, bool wide_range>
void round_pairs_by(const Format& format, double x, const double* y, double* leads,
                    ReferenceBlock<uint32_t>& block) {
  constexpr bool has_rest = wide_range && op <= PairOp::fdim;
  const auto bits_of = [](Numbers numbers) HWY_ATTR { return hn::BitCast(Longs(), numbers.lanes); };
  const auto of_bits = [](auto bits) HWY_ATTR { return Numbers(hn::BitCast(Doubles(), bits)); };
  const auto word = [](Bits bits) HWY_ATTR { return set_signed<uint64_t>(bits); };
  constexpr int fraction_bits = wide_range ? 7 : 10;
  const Numbers smallest_normal = std::ldexp(1.0, format.emin());
  const Numbers overflow = std::ldexp(1.0, format.emax() + 1);
  const auto quiet_bit = word(format.quiet_nan() - format.infinity());
  // A value past the range is taken for the power of two that infinity's bits stand for.
  const auto clamped = [&](Numbers lead)
                           HWY_ATTR { return pick(size(lead) < overflow, size(lead), overflow); };

  for (size_t i = 0; i < block_size; i += Numbers::count) {
    const auto [lead, rest] = operate<op, wide_range>(x, Numbers::at(y + i));
    const Numbers value = clamped(lead);
    const Numbers outward = only(value < overflow, rest.lanes ^ (lead.lanes & hn::SignBit(Doubles())));
    auto binade = bits_of(value);
    if (has_rest) binade += hn::BitCast(Longs(), hn::VecFromMask(Doubles(), (outward < 0).lanes));
    binade = bits_of(hn::Max(of_bits(binade & word(0x7ff0000000000000)).lanes, smallest_normal.lanes));
    const Numbers per_ulp = of_bits(word(Bits{2046 + fraction_bits} << 52) - binade);

    const Numbers place = value * per_ulp;
    const Numbers whole = place + shifter;
    Numbers offset = place - (whole - shifter);
    Numbers slack = 0;
    if (has_rest) {
      offset = offset + outward * per_ulp;
      slack = unless(outward == 0, size(offset) * 0x1p-51);
    }
    // A quotient whose last 24 bits are zero is exact: it could only be off by 2^-40 or more.
    if (op == PairOp::div)
      slack =
          unless({hn::RebindMask(Doubles(), (bits_of(value) & word(0xffffff)) == word(0))}, place * 0x1p-51);
    (offset - slack).store(&block.low[i]);
    (offset + slack).store(&block.high[i]);
    lead.store(leads + i);

    const auto sign_or_quiet = hn::IfThenElse(hn::RebindMask(Longs(), is_nan(lead).lanes), quiet_bit,
                                              shift_right(bits_of(lead), 48) & word(0x8000));
    store_narrow(
        bits_of(whole) + shift_right(binade - bits_of(smallest_normal), 52 - fraction_bits) + sign_or_quiet,
        &block.want[i]);
  }
}

inline void round_pairs(PairOp op, const Format& format, double x, const double* y, double* leads,
                        ReferenceBlock<uint32_t>& block) {
  [&]<size_t... index>(std::index_sequence<index...>) {
    constexpr std::array table{round_pairs_by<static_cast<PairOp>(index / 2), index % 2 == 1>...};
    table[2 * static_cast<size_t>(op) + (format.precision == 8 ? 1 : 0)](format, x, y, leads, block);
  }(std::make_index_sequence<2 * pair_op_names.size()>());
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
