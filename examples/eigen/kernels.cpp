#include <lastbit/eigen.hpp>

LASTBIT_KERNELS(registry) {
  const auto softsign = [](const auto& x) { return x / (1 + x.abs()); };
  lastbit::add(registry, "softsign", "x/(1+abs(x))", lastbit::eigen<float>(softsign)).in_place();

  lastbit::add(registry, "norm", "x*x+y*y", [](float x, float y) {
    return x * x + y * y;
  }).domain("0.001:1000");
}
