// Puts the rounding and flush modes back after foreign code has run. The judge's proofs rest on them.
#pragma once

#include <cfenv>
#include <cstdint>

namespace lastbit {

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

inline void restore_fp_state() {
  if (!fp_state_is_default()) std::fesetenv(FE_DFL_ENV);
}

}  // namespace lastbit
