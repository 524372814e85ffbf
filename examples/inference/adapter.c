#include <lastbit/kernel.h>

#include "infer.h"

LASTBIT_KERNELS(registry) {
  static infer_hardswish_params params;
  infer_init_hardswish(&params);
  LASTBIT_ADD(registry, "hardswish", "x*fmin(fmax(x+3,0),6)/6", "f32", "bytes,in,out,params", infer_hardswish,
              .context = &params, .domain = "-1e30:1e30", .over_read = 12, .in_place = 1);
}
