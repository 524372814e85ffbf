/* A module as a user writes one, in C. */
#include <lastbit/kernel.h>
#include <math.h>
#include <stdlib.h>

static void root(void* crash_at, const lastbit_array* const* inputs, const lastbit_array* output) {
  const float* in = inputs[0]->data;
  float* out = output->data;
  for (size_t i = 0; i < output->shape[0]; ++i) {
    if (crash_at != NULL && in[i] >= *(const float*)crash_at) abort();
    out[i] = sqrtf(in[i]);
  }
}

LASTBIT_KERNELS(registry) {
  static float crash_at = 2.5F;
  lastbit_kernel kernel = lastbit_make_kernel("sound", "sqrt", "float32", root);
  registry->add(registry, &kernel);
  kernel.name = "fragile";
  kernel.context = &crash_at;
  registry->add(registry, &kernel);
}
