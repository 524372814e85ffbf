// The CPU registers that are read around every call of a kernel, where the library's ways are too slow.
#pragma once

#include <cstdint>
#include <utility>

#include "oracles/formats/mode.h"

namespace lastbit {

// A steady count, at a rate that does not matter.
inline uint64_t ticks() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  uint64_t count = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
#endif
}

// The floating-point control registers, without the exception flags. The judge's proofs rest on their
// default.
struct FpControl {
  uint64_t bits;
  bool operator==(const FpControl&) const = default;

#ifdef __x86_64__
  // MXCSR, with the x87 control word above it.
  static constexpr FpControl of(const Mode& mode) {
    const uint64_t rounding =
        std::array<uint64_t, 4>{0, 3, 2, 1}[std::to_underlying(mode.rounding.value_or(Rounding::nearest))];
    return {(0x37f | rounding << 10) << 32 | 0x1f80 | rounding << 13 | (mode.ftz ? 0x8040 : 0)};
  }
  static FpControl current() {
    uint16_t x87 = 0;
    asm volatile("fnstcw %0" : "=m"(x87));
    return {uint64_t{x87} << 32 | (__builtin_ia32_stmxcsr() & ~0x3fU)};
  }
  void set() const {
    const auto x87 = static_cast<uint16_t>(bits >> 32);
    asm volatile("fldcw %0" : : "m"(x87));
    __builtin_ia32_ldmxcsr(static_cast<uint32_t>(bits));
  }
#else
  // FPCR. Flushing f16 has a bit of its own, which stays off, as it is in programs that set flush-to-zero.
  static constexpr FpControl of(const Mode& mode) {
    const uint64_t rounding =
        std::array<uint64_t, 4>{0, 3, 1, 2}[std::to_underlying(mode.rounding.value_or(Rounding::nearest))];
    return {rounding << 22 | (mode.ftz ? 1U << 24 : 0)};
  }
  static FpControl current() {
    uint64_t control = 0;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    return {control};
  }
  void set() const { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#endif
};

// Runs foreign code under these controls, and returns whether it changed them.
template <class Foreign>
bool changes_fp_state(FpControl control, Foreign&& foreign) {
  constexpr FpControl usual = FpControl::of({});
  if (control != usual) control.set();
  foreign();
  const FpControl after = FpControl::current();
  if (after != usual) usual.set();
  return after != control;
}

}  // namespace lastbit
