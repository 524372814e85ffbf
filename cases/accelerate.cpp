// Apple's vForce. Its functions are declared here, so that this file can be checked without Apple's headers.
#include <lastbit/kernel.hpp>

#include "elementwise.h"

#define DECLARE(name)                                         \
  vv##name##f(float* out, const float* in, const int* count), \
      vv##name(double* out, const double* in, const int* count)
#define EACH(DO)                                                                                    \
  DO(exp), DO(exp2), DO(expm1), DO(log), DO(log2), DO(log10), DO(log1p), DO(sin), DO(cos), DO(tan), \
      DO(asin), DO(acos), DO(atan), DO(sinh), DO(cosh), DO(tanh), DO(asinh), DO(acosh), DO(atanh),  \
      DO(sinpi), DO(cospi), DO(tanpi), DO(sqrt), DO(rsqrt), DO(cbrt), DO(floor), DO(ceil)

extern "C" void EACH(DECLARE), DECLARE(rec), DECLARE(int), DECLARE(nint), DECLARE(fabs);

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
#define ADD_AS(op, name) \
  kernels.add(#op, "f32", of_vforce(vv##name##f)), kernels.add(#op, "f64", of_vforce(vv##name))
#define ADD(op) ADD_AS(op, op)
  EACH(ADD), ADD_AS(reciprocal, rec), ADD_AS(trunc, int), ADD_AS(rint, nint), ADD_AS(abs, fabs);
}
