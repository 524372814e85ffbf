// Kernels for the ops that have no built-in one, and badly wrong ones.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>

#include "cases/elementwise.h"

namespace {

using std::numbers::pi;

// Half turns from -1 to 1, and those with the same sine from -1/2 to 1/2.
double turned(double x) { return x - 2 * std::rint(x / 2); }
double reduced(double x) {
  const double near = std::fabs(turned(x)) > 0.5 ? std::copysign(1, turned(x)) - turned(x) : turned(x);
  return near == 0 ? std::copysign(0.0, x) : near;
}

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
  add("textbook", "erfcx", [](double x) {
    return x > 25 ? std::numbers::inv_sqrtpi / (x + 1 / (2 * x + 2 / x)) : std::exp(x * x) * std::erfc(x);
  });
  add("textbook", "silu", [](float x) { return x / (1 + std::exp(-x)); });

  add("textbook", "gelu_tanh",
      [](float x) { return x / (1 + std::exp(-1.5957691F * (x + 0.044715F * x * x * x))); });
  add("textbook", "log_sigmoid",
      [](float x) { return std::fmin(x, 0.0F) - std::log1p(std::exp(-std::fabs(x))); });
  add("textbook", "mish", [](float x) { return x > 20 ? x : x * std::tanh(std::log1p(std::exp(x))); });
  add("textbook", "sinpi", [](float x) { return static_cast<float>(std::sin(reduced(x) * pi)); });
  add("textbook", "cospi",
      [](float x) { return static_cast<float>(std::sin((0.5 - std::fabs(turned(x))) * pi)); });
  add("textbook", "tanpi", [](float x) {
    return static_cast<float>(std::sin(reduced(x) * pi) / std::sin((0.5 - std::fabs(turned(x))) * pi));
  });
  add("textbook", "asinpi", [](float x) { return static_cast<float>(std::asin(x) / pi); });
  add("textbook", "acospi", [](float x) { return static_cast<float>(std::acos(x) / pi); });
  add("textbook", "atanpi", [](float x) { return static_cast<float>(std::atan(x) / pi); });

  add("written", "x*erfc(-x/sqrt(2))/2", [](float x) { return 0.5F * x * std::erfc(x * -0.70710678F); });
  add("written", "log(1+exp(x))", [](float x) { return x > 20 ? x : std::log1p(std::exp(x)); });
  add("written", "x*fmin(fmax(x+3,0),6)/6", [](float x) { return x > 3 ? x : x * (x < -3 ? 0 : x + 3) / 6; });
  add("written", "1/(1+x*x)", [](float x) { return static_cast<float>(1 / (1 + double{x} * x)); });
  add("written", "sin(x)/x", [](float x) { return std::sin(x) / x; });
  cases::Registrar{registry, "textbook"}.add_scalar<float, uint8_t>("cast", "f32:e4m3fn", [](float x) {
    // Adding a power of two rounds away the bits below its last.
    const float size = std::fabs(x);
    const uint32_t field = std::max(std::bit_cast<uint32_t>(size) >> 23, 121U);
    const uint32_t steps = std::bit_cast<uint32_t>(size + std::bit_cast<float>((field + 20) << 23)) & 31;
    return static_cast<uint8_t>((size <= 464 ? (field - 121) * 8 + steps : 0x7f) |
                                std::bit_cast<uint32_t>(x) >> 31 << 7);
  });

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
