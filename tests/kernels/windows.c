/* Kernels for the Windows worker. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For results in the normal range. Only the Windows build forgets to round. */
void to_half(const uint32_t* in, uint16_t* out, size_t n) {
  for (size_t i = 0; i < n; ++i) {
    uint32_t bits = in[i] - ((127U - 15) << 23);
#ifndef _WIN32
    bits += 0xfff + (bits >> 13 & 1);
#endif
    out[i] = (uint16_t)(bits >> 13);
  }
}

void reads_past(const float* in, float* out, size_t n) {
  memcpy(out, in, n * sizeof *in);
  (void)((const volatile float*)in)[n];
}

void crashes(const float* in, float* out, size_t n) {
  memcpy(out, in, n * sizeof *in);
  (void)((const volatile float*)in)[in[0] == 1 ? (size_t)1 << 44 : 0];
}

void hangs(const float* in, float* out, size_t n) {
  memcpy(out, in, n * sizeof *in);
  while (*(const volatile float*)in == 1) continue;
}
