// The host's C math library. It picks its own code for the CPU, whatever the target of these calls.
#include <cmath>
#include <string>

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

#include "elementwise.h"

LASTBIT_KERNELS(registry) {
#ifdef __GLIBC__
  const std::string version = std::string("glibc ") + gnu_get_libc_version();
#else
  const std::string version = "system libm";
#endif
  const cases::Registrar kernels{registry, "libm", version};
#define ADD_OF(arity, op, function)                                                                   \
  kernels.add_scalar<float, float, arity>(#op, "f32", [](auto... x) { return ::function##f(x...); }), \
      kernels.add_scalar<double, double, arity>(#op, "f64", [](auto... x) { return ::function(x...); })
#define ADD_AS(op, function) ADD_OF(1, op, function)
#define ADD(op) ADD_AS(op, op)
#define ADD_PAIR(op) ADD_OF(2, op, op)
  ADD(exp), ADD(exp2), ADD(expm1), ADD(log), ADD(log2), ADD(log10), ADD(log1p);
  ADD(sin), ADD(cos), ADD(tan), ADD(asin), ADD(acos), ADD(atan);
  ADD(sinh), ADD(cosh), ADD(tanh), ADD(asinh), ADD(acosh), ADD(atanh);
  ADD(erf), ADD(erfc), ADD(tgamma), ADD(lgamma), ADD(sqrt), ADD(cbrt);
  ADD(floor), ADD(ceil), ADD(trunc), ADD(round), ADD(rint), ADD_AS(abs, fabs);
  ADD_PAIR(pow), ADD_PAIR(atan2), ADD_PAIR(hypot), ADD_PAIR(fmod), ADD_PAIR(remainder), ADD_PAIR(fdim);
  ADD_PAIR(copysign), ADD_PAIR(fmin), ADD_PAIR(fmax), ADD_OF(3, fma, fma);
#ifdef __APPLE__
  ADD_AS(exp10, __exp10), ADD_AS(sinpi, __sinpi), ADD_AS(cospi, __cospi), ADD_AS(tanpi, __tanpi);
#else
  ADD(exp10);
#endif
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 35
  ADD_OF(2, minimum, fminimum), ADD_OF(2, maximum, fmaximum);
#endif
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 41
  ADD(sinpi), ADD(cospi), ADD(tanpi), ADD(asinpi), ADD(acospi), ADD(atanpi);
#endif
}
