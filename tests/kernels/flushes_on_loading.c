/* A library that turns on flush-to-zero as it loads, as one linked with -Ofast does. */
#include <math.h>

__attribute__((constructor)) static void flush_to_zero(void) {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
  __asm__ volatile("msr fpcr, %0" : : "r"(1UL << 24));
#endif
}

float root(float x) { return sqrtf(x); }
