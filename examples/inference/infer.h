/* A tiny inference library. */
#pragma once

#include <stddef.h>

typedef struct infer_hardswish_params {
  float sixth;
  float half;
} infer_hardswish_params;

void infer_init_hardswish(infer_hardswish_params* params);

/* It may read 12 bytes past the input. $INFER_KERNELS picks the code, once. */
void infer_hardswish(size_t bytes, const float* in, float* out, const infer_hardswish_params* params);
