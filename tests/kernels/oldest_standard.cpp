// Only compiled, as C++17.
#include <lastbit/check.hpp>
#include <lastbit/kernel.hpp>

LASTBIT_KERNELS(registry) {
  lastbit::add(registry, "mine", "neg", [](float x) { return -x; });
}

auto measure_negation() {
  return lastbit::measure("neg", [](float x) { return -x; });
}
