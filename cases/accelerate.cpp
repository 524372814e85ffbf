// Apple's vForce. Its functions are declared here, so that this file can be checked without Apple's headers.
#include <lastbit/kernel.hpp>

#include "elementwise.h"

#define EACH_FUNCTION(DO)                                                                              \
  DO(exp, exp)                                                                                         \
  DO(exp2, exp2)                                                                                       \
  DO(expm1, expm1)                                                                                     \
  DO(log, log) DO(log2, log2) DO(log10, log10) DO(log1p, log1p) DO(sin, sin) DO(cos, cos) DO(tan, tan) \
      DO(asin, asin) DO(acos, acos) DO(atan, atan) DO(sinh, sinh) DO(cosh, cosh) DO(tanh, tanh)        \
          DO(asinh, asinh) DO(acosh, acosh) DO(atanh, atanh) DO(sinpi, sinpi) DO(cospi, cospi)         \
              DO(tanpi, tanpi) DO(sqrt, sqrt) DO(rsqrt, rsqrt) DO(cbrt, cbrt) DO(reciprocal, rec)      \
                  DO(floor, floor) DO(ceil, ceil) DO(trunc, int) DO(rint, nint) DO(abs, fabs)

#define DECLARE(op, name)                                          \
  void vv##name##f(float* out, const float* in, const int* count); \
  void vv##name(double* out, const double* in, const int* count);
extern "C" {
EACH_FUNCTION(DECLARE)
}

namespace {

template <class T>
lastbit::Callable of_vforce(void (*function)(T*, const T*, const int*)) {
  return lastbit::of_arrays<T, T>([function](T* out, size_t length, const T* in) {
    const int count = static_cast<int>(length);
    function(out, in, &count);
  });
}

}  // namespace

LASTBIT_KERNELS(registry) {
  const cases::Registrar kernels{
      .registry = registry, .name = "vforce", .library = "Accelerate", .in_place = true};
#define ADD(op, name) \
  kernels.add(#op, "f32", of_vforce(vv##name##f)), kernels.add(#op, "f64", of_vforce(vv##name));
  EACH_FUNCTION(ADD)
}
