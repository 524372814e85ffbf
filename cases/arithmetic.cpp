// The arithmetic instructions, in loops that the compiler vectorises.
#include <cmath>

#include "elementwise.h"

namespace {

template <class T>
void add_arithmetic(const cases::Registrar& kernels, const char* format) {
  kernels.add_scalar<T, T, 2>("add", format, [](T x, T y) { return x + y; });
  kernels.add_scalar<T, T, 2>("sub", format, [](T x, T y) { return x - y; });
  kernels.add_scalar<T, T, 2>("mul", format, [](T x, T y) { return x * y; });
  kernels.add_scalar<T, T, 2>("div", format, [](T x, T y) { return x / y; });
  kernels.add_scalar<T, T>("sqrt", format, [](T x) { return std::sqrt(x); });
#if defined(__FMA__) || defined(__aarch64__)
  kernels.add_scalar<T, T, 3>("fma", format, [](T x, T y, T z) { return std::fma(x, y, z); });
#endif
}

}  // namespace

LASTBIT_KERNELS(registry) {
  const cases::Registrar kernels{.registry = registry, .name = "hardware", .in_place = true};
  add_arithmetic<float>(kernels, "f32");
  add_arithmetic<double>(kernels, "f64");
}
