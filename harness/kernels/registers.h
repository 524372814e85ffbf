// The CPU registers that are read around every call of a kernel, where the library's ways are too slow.
#pragma once

#include <cfenv>
#include <cstdint>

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

inline bool fp_state_is_default() {
#ifdef __x86_64__
  constexpr unsigned exception_flags = 0x3f;
  return (__builtin_ia32_stmxcsr() & ~exception_flags) == 0x1f80;
#else
  uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control == 0;
#endif
}

// The judge's proofs rest on the default rounding and flush modes.
inline void restore_fp_state() {
  if (!fp_state_is_default()) std::fesetenv(FE_DFL_ENV);
}

}  // namespace lastbit
