/* Functions for --symbol: each calling form, and planted faults. */
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../harness/include/lastbit/kernel.h"

typedef float Floats4 __attribute__((vector_size(16)));
typedef float Floats2 __attribute__((vector_size(8)));
typedef double Doubles2 __attribute__((vector_size(16)));

static uint32_t bits_of(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static float from_bits(uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

float root(float x) { return sqrtf(x); }
double root64(double x) { return sqrt(x); }
Floats4 root_vector(Floats4 x) { return (Floats4){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])}; }
Doubles2 widen_vector(Floats2 x) { return (Doubles2){x[0], x[1]}; }

void root_array(const float* in, float* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = sqrtf(in[i]);
}
void root_mkl(int n, const float* in, float* out) { root_array(in, out, (size_t)n); }
void root_vforce(float* out, const float* in, const int* n) { root_array(in, out, (size_t)*n); }
void root_bytes(size_t bytes, const float* in, float* out) { root_array(in, out, bytes / sizeof *in); }

float bf16_widen(uint16_t x) { return from_bits((uint32_t)x << 16); }
uint16_t bf16_truncate(float x) { return isnan(x) ? 0x7fc0 : (uint16_t)(bits_of(x) >> 16); }
#ifdef __FLT16_MAX__
_Float16 half_from_float(float x) { return (_Float16)x; }
#endif

void root_one_wrong_bit(const float* in, float* out, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = from_bits(bits_of(sqrtf(in[i])) ^ (bits_of(in[i]) == 0x5a5a1234));
}

float root_nan_at_infinity(float x) { return isinf(x) ? NAN : sqrtf(x); }
float root_early_infinity(float x) { return x > 3e38F ? INFINITY : sqrtf(x); }
float root_loses_zero_sign(float x) { return x == 0 ? 0 : sqrtf(x); }
float root_flushes(float x) { return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : sqrtf(x); }

/* The smallest normal number goes wrong in one part of the array only. */
static void root_split(const float* in, float* out, size_t n, float in_body, float in_tail) {
  root_array(in, out, n);
  for (size_t i = 0; i < n; ++i) {
    if (in[i] == 0x1p-126F) out[i] *= i < n - n % 8 ? in_body : in_tail;
  }
}
void root_wrong_body(const float* in, float* out, size_t n) { root_split(in, out, n, 1.5F, 1); }
void root_wrong_tail(const float* in, float* out, size_t n) { root_split(in, out, n, 1, 1.5F); }
void root_nan_tail(const float* in, float* out, size_t n) { root_split(in, out, n, 1, NAN); }

void root_whole_vectors(const float* in, float* out, size_t n) {
  if (n % 8 != 0) abort();
  root_array(in, out, n);
}
void root_aligned(const float* in, float* out, size_t n) {
  if (((uintptr_t)in | (uintptr_t)out) % 32 != 0) abort();
  root_array(in, out, n);
}
void root_reads_on(const float* in, float* out, size_t n) {
  (void)*(const volatile float*)(in + n + 3);
  root_array(in, out, n);
}
void root_of_positives(const float* in, float* out, size_t n) {
  for (size_t i = 0; i < n; ++i) {
    if (!(in[i] >= 0)) abort();
  }
  root_array(in, out, n);
}
void quotients_strided(const float* x, const float* y, float* out, size_t n, size_t stride) {
  for (size_t i = 0; i < n * stride; i += stride) out[i] = x[i] / y[i];
}
void quotients(const float* x, const float* y, float* out, size_t n) { quotients_strided(x, y, out, n, 1); }
float root_hides_invalid(float x) {
  /* So that no compiler takes the root first. */
  const volatile float harmless = isless(x, 0) ? NAN : x;
  return sqrtf(harmless);
}
uint16_t bf16_saturated(float x) {
  const uint32_t bits = bits_of(fabsf(x) > 0x1.fep127F ? copysignf(0x1.fep127F, x) : x);
  return isnan(x) ? 0x7fc0 : (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}
/* Its error peaks at 40 ulp, on a hill that is a millionth of a binade wide. */
double root_with_a_hill(double x) {
  const double distance = fabs(x / 1234.5678 - 1);
  return distance < 0.3 ? sqrt(x) * (1 + 0x1p-52 * round(-2 * log2(fmax(distance, 0x1p-20)))) : sqrt(x);
}
void root_writes_nothing(const float* in, float* out, size_t n) { (void)in, (void)out, (void)n; }
void root_spoils_input(float* in, float* out, size_t n) {
  root_array(in, out, n);
  memset(in, 0xff, n * sizeof *in);
}
void root_leaks_mode(const float* in, float* out, size_t n) {
  root_array(in, out, n);
  fesetround(FE_UPWARD);
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040); /* Flush to zero, both ways. */
#endif
}
float root_prints(float x) {
  if (x == 4) puts("chatter"), fflush(stdout);
  return sqrtf(x);
}

/* The answer moves by $STEPS, 1 unless set, for the inputs from $FIRST to $LAST that $EVERY divides.
 * With $PERCENT, it moves for that share of them, as $SEED picks. */
static uint32_t setting(const char* name, uint32_t otherwise) {
  const char* text = getenv(name);
  return text != NULL ? (uint32_t)strtoll(text, NULL, 0) : otherwise;
}
static struct {
  uint32_t first, last, every, steps, share, seed;
} planted;
__attribute__((constructor)) static void read_settings(void) {
  planted.first = setting("FIRST", 1);
  planted.last = setting("LAST", setting("FIRST", 0));
  planted.every = setting("EVERY", 1);
  planted.steps = setting("STEPS", 1);
  planted.share = (uint32_t)(setting("PERCENT", 100) * (UINT32_MAX / 100.0));
  planted.seed = setting("SEED", 0);
}
void root_planted(const float* in, float* out, size_t n) {
  if (planted.first > planted.last) {
    root_array(in, out, n);
    return;
  }
  int any = 0;
  for (size_t i = 0; i < n; ++i) {
    any |= bits_of(in[i]) - planted.first <= planted.last - planted.first;
    out[i] = sqrtf(in[i]);
  }
  if (!any) return;
  for (size_t i = 0; i < n; ++i) {
    const uint32_t bits = bits_of(in[i]);
    if (bits >= planted.first && bits <= planted.last && bits % planted.every == 0 &&
        (bits ^ planted.seed) * 2654435761U <= planted.share)
      out[i] = from_bits(bits_of(out[i]) + planted.steps);
  }
}
float root_positive_nans(float x) { return root_hides_invalid(x); }
float root_negative_nans(float x) {
  return from_bits(bits_of(root_hides_invalid(x)) | (x < 0 ? 0x80000000 : 0));
}
uint16_t bf16_copy(uint16_t x) { return x; }
uint16_t bf16_planted(uint16_t x) { return x >= 0x4010 && x <= 0x4014 ? x + 3 : x; }

/* An f16 constant goes through the integer that holds its bits. On arm64 the native type is converted by
 * value. */
uint16_t half_stored(uint16_t bits) {
#ifdef __aarch64__
  __fp16 half;
  memcpy(&half, &bits, sizeof half);
  return (uint16_t)half;
#else
  return bits;
#endif
}

float root_crashes(float x) {
  if (x == 2.5F) raise(SIGSEGV);
  return sqrtf(x);
}
float root_exits(float x) {
  if (x == 2.5F) _exit(0);
  return sqrtf(x);
}
float root_hangs(float x) {
  while (x == 2.5F) pause();
  return sqrtf(x);
}
void root_crashes_in_company(const float* in, float* out, size_t n) {
  if (in[0] != in[n - 1]) abort();
  root_array(in, out, n);
}

/* Along the rows of a matrix, sixteen at a time. */
void sum_by_sixteens(void* context, const lastbit_array* const* in, const lastbit_array* out) {
  (void)context;
  const size_t length = in[0]->shape[1];
  for (size_t row = 0; row < out->shape[0]; ++row) {
    double total = 0;
    for (size_t i = 0; i < (length + 15) / 16 * 16; ++i)
      total += ((const float*)in[0]->data)[row * length + i];
    ((float*)out->data)[row] = (float)total;
  }
}
