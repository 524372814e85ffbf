#include "infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void infer_init_hardswish(infer_hardswish_params* params) {
  *params = (infer_hardswish_params){1.0F / 6, 0.5F};
}

static float clamp(float x, float most) { return x < 0 ? 0 : x > most ? most : x; }

static void portable(size_t bytes, const float* in, float* out, const infer_hardswish_params* params) {
  for (size_t i = 0; i < bytes / sizeof *in; ++i) out[i] = in[i] * (clamp(in[i] + 3, 6) * params->sixth);
}

static void unrolled(size_t bytes, const float* in, float* out, const infer_hardswish_params* params) {
  for (size_t done = 0; done < bytes; done += 4 * sizeof *in, in += 4, out += 4) {
    float lanes[4];
    memcpy(lanes, in, sizeof lanes);
    for (int i = 0; i < 4; ++i) lanes[i] *= clamp(fmaf(lanes[i], params->sixth, params->half), 1);
    memcpy(out, lanes, bytes - done < sizeof lanes ? bytes - done : sizeof lanes);
  }
}

void infer_hardswish(size_t bytes, const float* in, float* out, const infer_hardswish_params* params) {
  static void (*chosen)(size_t, const float*, float*, const infer_hardswish_params*);
  if (chosen == NULL) {
    const char* name = getenv("INFER_KERNELS");
    chosen = name != NULL && strcmp(name, "portable") == 0 ? portable : unrolled;
  }
  chosen(bytes, in, out, params);
}
