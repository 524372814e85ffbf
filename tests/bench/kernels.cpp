// Kernels for the ops that have no built-in one, and badly wrong ones.
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "cases/elementwise.h"

namespace {

float nudged(float value) { return std::bit_cast<float>(std::bit_cast<uint32_t>(value) + 1); }

}  // namespace

LASTBIT_KERNELS(registry) {
  const auto add = [&](const char* name, const char* op, auto function) {
    cases::Registrar{registry, name}.add_scalar<float, float>(op, "f32", function);
  };
  add("textbook", "identity", [](float x) { return x; });
  add("textbook", "relu", [](float x) { return x < 0 ? 0 : x; });
  add("textbook", "elu", [](float x) { return x < 0 ? std::expm1(x) : x; });
  add("textbook", "softplus", [](float x) { return x > 20 ? x : std::log1p(std::exp(x)); });
  add("textbook", "gelu", [](float x) { return 0.5F * x * std::erfc(x * -0.70710678F); });
  add("textbook", "silu", [](float x) { return x / (1 + std::exp(-x)); });

  for (const char* op : {"exp", "log", "tanh", "sin"}) {
    add("always-nan", op, [](float) { return NAN; });
    add("always-zero", op, [](float) { return 0.0F; });
    add("always-x", op, [](float x) { return x; });
    add("noise", op, [](float x) { return std::bit_cast<float>(std::bit_cast<uint32_t>(x) * 2654435761U); });
  }
  add("one-step-off", "exp", [](float x) { return nudged(std::exp(x)); });
  add("one-step-off", "log", [](float x) { return nudged(std::log(x)); });
  add("one-step-off", "sin", [](float x) { return nudged(std::sin(x)); });
}
