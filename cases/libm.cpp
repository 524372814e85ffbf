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
  const cases::Registrar kernels{registry, "libm", version.c_str()};
#define ADD_AS(op, function)                                                              \
  kernels.add_scalar<float, float>(#op, "f32", [](float x) { return ::function##f(x); }), \
      kernels.add_scalar<double, double>(#op, "f64", [](double x) { return ::function(x); })
#define ADD(op) ADD_AS(op, op)
  ADD(exp), ADD(exp2), ADD(expm1), ADD(log), ADD(log2), ADD(log10), ADD(log1p);
  ADD(sin), ADD(cos), ADD(tan), ADD(asin), ADD(acos), ADD(atan);
  ADD(sinh), ADD(cosh), ADD(tanh), ADD(asinh), ADD(acosh), ADD(atanh);
  ADD(erf), ADD(erfc), ADD(tgamma), ADD(lgamma), ADD(sqrt), ADD(cbrt);
  ADD(floor), ADD(ceil), ADD(trunc), ADD(round), ADD(rint), ADD_AS(abs, fabs);
#ifdef __APPLE__
  ADD_AS(exp10, __exp10);
#else
  ADD(exp10);
#endif
}
