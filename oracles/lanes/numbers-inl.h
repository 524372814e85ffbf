// A vector of doubles that reads like one double, with the same bits on every instruction set.
#if defined(LASTBIT_NUMBERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LASTBIT_NUMBERS_INL_H
#undef LASTBIT_NUMBERS_INL_H
#else
#define LASTBIT_NUMBERS_INL_H
#endif

#include <cmath>

#include "oracles/support/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

struct Numbers {
  static constexpr uint32_t count = hn::MaxLanes(Doubles());
  hn::Vec<Doubles> lanes;

  HWY_INLINE Numbers(hn::Vec<Doubles> vector) : lanes(vector) {}
  HWY_INLINE Numbers(double number) : lanes(hn::Set(Doubles(), number)) {}
  static HWY_INLINE Numbers at(const double* from) { return hn::LoadU(Doubles(), from); }
  HWY_INLINE void store(double* to) const { hn::StoreU(lanes, Doubles(), to); }
};

struct Truths {
  hn::Mask<Doubles> lanes;
};

HWY_INLINE Numbers operator+(Numbers a, Numbers b) { return a.lanes + b.lanes; }
HWY_INLINE Numbers operator-(Numbers a, Numbers b) { return a.lanes - b.lanes; }
HWY_INLINE Numbers operator*(Numbers a, Numbers b) { return a.lanes * b.lanes; }
HWY_INLINE Numbers operator/(Numbers a, Numbers b) {
#if HWY_TARGET == HWY_EMU128
  // There, newer versions of Highway make x / 0 zero.
  for (size_t i = 0; i < Numbers::count; ++i) a.lanes.raw[i] /= b.lanes.raw[i];
  return a;
#else
  return a.lanes / b.lanes;
#endif
}
HWY_INLINE Numbers operator-(Numbers a) { return hn::Neg(a.lanes); }
HWY_INLINE Truths operator==(Numbers a, Numbers b) { return {a.lanes == b.lanes}; }
HWY_INLINE Truths operator<(Numbers a, Numbers b) { return {a.lanes < b.lanes}; }
HWY_INLINE Truths operator>(Numbers a, Numbers b) { return {a.lanes > b.lanes}; }
HWY_INLINE Truths operator<=(Numbers a, Numbers b) { return {a.lanes <= b.lanes}; }
HWY_INLINE Truths operator>=(Numbers a, Numbers b) { return {a.lanes >= b.lanes}; }
HWY_INLINE Truths operator&(Truths a, Truths b) { return {hn::And(a.lanes, b.lanes)}; }
HWY_INLINE Truths operator|(Truths a, Truths b) { return {hn::Or(a.lanes, b.lanes)}; }
HWY_INLINE Truths operator!(Truths a) { return {hn::Not(a.lanes)}; }

HWY_INLINE Numbers pick(Truths test, Numbers yes, Numbers no) {
  return hn::IfThenElse(test.lanes, yes.lanes, no.lanes);
}
HWY_INLINE Numbers only(Truths test, Numbers yes) { return hn::IfThenElseZero(test.lanes, yes.lanes); }
HWY_INLINE Numbers unless(Truths test, Numbers no) { return hn::IfThenZeroElse(test.lanes, no.lanes); }
HWY_INLINE Numbers size(Numbers a) { return hn::Abs(a.lanes); }
HWY_INLINE Numbers with_sign(Numbers a, Numbers sign) { return hn::CopySign(a.lanes, sign.lanes); }
HWY_INLINE Truths is_nan(Numbers a) { return {hn::IsNaN(a.lanes)}; }

// Rounded once, even on a target that lacks the instruction.
HWY_INLINE Numbers fused(Numbers a, Numbers b, Numbers c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a.lanes, b.lanes, c.lanes);
#else
  std::array<std::array<double, Numbers::count>, 3> parts{};
  a.store(parts[0].data()), b.store(parts[1].data()), c.store(parts[2].data());
  for (size_t i = 0; i < Numbers::count; ++i) parts[0][i] = std::fma(parts[0][i], parts[1][i], parts[2][i]);
  return Numbers::at(parts[0].data());
#endif
}

struct Sum {
  Numbers rounded;
  Numbers rest;
};

// Knuth's: exact.
HWY_INLINE Sum two_sum(Numbers a, Numbers b) {
  const Numbers sum = a + b;
  const Numbers moved = sum - a;
  return {sum, (a - (sum - moved)) + (b - moved)};
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
