// A faulty kernel for each kind of fault that has been met in the field, beside a correct twin. Each is
// written once, with its fault under `if (faulty)`.
#include <array>
#include <bit>
#include <cfenv>
#include <cfloat>
#include <numbers>
#include <string>

#include "cases/elementwise.h"
#include "tests/kernels/small_floats.h"

namespace {

using Half = uint16_t;

struct Zoo {
  lastbit_registry* registry;

  // Function takes whether to be faulty, and then the arguments.
  template <class In, class Out, size_t arity = 1, class Function>
  void scalar(const std::string& name, const char* op, const char* format, Function /*function*/) const {
    cases::Registrar{registry, name.c_str()}.add_scalar<In, Out, arity>(
        op, format, [](auto... x) { return static_cast<Out>(Function()(true, x...)); });
    cases::Registrar{registry, (name + "-twin").c_str()}.add_scalar<In, Out, arity>(
        op, format, [](auto... x) { return static_cast<Out>(Function()(false, x...)); });
  }

  // Function takes whether to be faulty, the input, the output, the length and the stride.
  template <class T, class Function>
  void array(const std::string& name, const char* op, const char* format, Function /*function*/) const {
    static std::array faulty{true, false};
    for (bool& is_faulty : faulty) {
      const std::string its_name = is_faulty ? name : name + "-twin";
      lastbit_kernel kernel = lastbit_make_kernel(
          its_name.c_str(), op, format,
          [](void* flag, const lastbit_array* const* inputs, const lastbit_array* output) {
            Function()(*static_cast<bool*>(flag), static_cast<const T*>(inputs[0]->data),
                       static_cast<T*>(output->data), output->shape[0],
                       static_cast<size_t>(output->strides[0]));
          });
      kernel.context = &is_faulty;
      kernel.in_place = name == "in-place" ? 1 : 0;
      kernel.strided = name == "stride" ? 1 : 0;
      registry->add(registry, &kernel);
    }
  }
};

double gelu(double x) { return std::isinf(x) && x < 0 ? -0.0 : x * std::erfc(-x / std::numbers::sqrt2) / 2; }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

void add_special_values(const Zoo& zoo) {
  zoo.scalar<float, float>("clamped-nan", "exp", "f32",
                           [](bool faulty, double x) { return std::exp(faulty ? std::fmax(x, -200) : x); });
  zoo.scalar<float, float>("times-rsqrt", "sqrt", "f32", [](bool faulty, double x) {
    return faulty && x != 0 ? x * (1 / std::sqrt(x)) : std::sqrt(x);
  });
  zoo.scalar<float, float>("infinity-times-zero", "gelu", "f32", [](bool faulty, double x) {
    return faulty && std::isinf(x) ? x * std::erfc(-x) : gelu(x);
  });
  zoo.scalar<float, float, 2>("root-shortcut", "pow", "f32", [](bool faulty, double x, double y) {
    return faulty && y == 0.5 && x == 0 ? std::sqrt(x) : std::pow(x, y);
  });
  zoo.scalar<float, float>("zero-minus", "neg", "f32",
                           [](bool faulty, float x) { return faulty ? 0 - x : -x; });
  zoo.scalar<float, float, 2>("ordered-max", "maximum", "f32", [](bool faulty, float x, float y) {
    if (!faulty && std::isnan(x)) return x;
    return x > y || (x == y && !std::signbit(x)) ? x : y;
  });
}

void add_casts(const Zoo& zoo) {
  zoo.scalar<double, Half>("through-f32", "cast", "f64:bf16", [](bool faulty, double x) {
    return bf16.narrow(faulty ? static_cast<float>(x) : x);
  });
  zoo.scalar<double, Half>("through-f32", "cast", "f64:f16", [](bool faulty, double x) {
    return f16.narrow(faulty ? static_cast<float>(x) : x);
  });
  zoo.scalar<int64_t, Half>("through-f32", "cast", "i64:bf16", [](bool faulty, int64_t x) {
    return faulty ? bf16.narrow(static_cast<float>(x)) : bf16.narrow(static_cast<long double>(x));
  });
  zoo.scalar<float, Half>("lost-nan", "cast", "f32:bf16", [](bool faulty, float x) {
    return faulty && std::isnan(x) ? std::bit_cast<uint32_t>(x) >> 16 : bf16.narrow(x);
  });
  zoo.scalar<float, Half>("lost-sticky", "cast", "f32:f16", [](bool faulty, float x) {
    return f16.narrow(
        faulty && std::fabs(x) < 0x1p-24F ? std::bit_cast<float>(std::bit_cast<uint32_t>(x) & ~0xffU) : x);
  });
  zoo.scalar<float, Half>("early-zero", "cast", "f32:f16", [](bool faulty, float x) {
    return f16.narrow(faulty && std::fabs(x) <= 0x1p-25F ? std::copysign(0.0F, x) : x);
  });
  zoo.scalar<float, Half>("chopped", "cast", "f32:f16", [](bool faulty, float x) {
    return faulty && std::fabs(x) < 65536 ? f16.narrow(
                                                x, [](long double scaled) { return std::trunc(scaled); })
                                          : f16.narrow(x);
  });
  zoo.scalar<float, Half>("half-up", "cast", "f32:bf16", [](bool faulty, float x) {
    return faulty ? bf16.narrow(x, [](long double scaled) { return std::round(scaled); }) : bf16.narrow(x);
  });
  zoo.scalar<Half, Half>("stored-by-value", "identity", "f16", [](bool faulty, Half x) {
    return faulty && std::fabs(f16.widen(x)) < 65536 ? static_cast<Half>(static_cast<int>(f16.widen(x))) : x;
  });
  zoo.scalar<float, Half>("always-flushes", "cast", "f32:bf16", [](bool faulty, float x) {
    return bf16.narrow(faulty && std::fabs(x) < FLT_MIN ? std::copysign(0.0F, x) : x);
  });
  // Both are legal, but this one has not declared its policy.
  zoo.scalar<float, uint8_t>("undeclared-saturation", "cast", "f32:e4m3fn", [](bool faulty, float x) {
    return e4m3fn.narrow(faulty ? std::clamp(x, -448.0F, 448.0F) : x);
  });
  // Both are right: they differ only where nothing is defined.
  zoo.scalar<float, uint32_t>("wraps", "cast", "f32:u32", [](bool wraps, float x) {
    return x > -1 && x < 0x1p32F ? static_cast<uint32_t>(x) : wraps ? UINT32_MAX : 0;
  });
}

void add_ranges(const Zoo& zoo) {
  zoo.scalar<float, float>("early-overflow", "softplus", "f32", [](bool faulty, double x) {
    return faulty && std::isinf(std::exp(static_cast<float>(x))) ? INFINITY
           : x > 50                                              ? x
                                                                 : std::log1p(std::exp(x));
  });
  zoo.scalar<float, float>("early-overflow", "gelu", "f32", [](bool faulty, float x) {
    return faulty && x > 100 ? x * std::erfc(-x) / 2 : gelu(x);
  });
  zoo.scalar<double, double>("early-overflow", "acosh", "f64", [](bool faulty, double x) {
    return faulty && x > 2 && std::isinf(x * x) ? INFINITY : acoshl(x);
  });
  zoo.scalar<double, double>("narrow-window", "exp", "f64", [](bool faulty, double x) {
    return faulty && x > -709.6 && x < -709.4 ? -INFINITY : expl(x);
  });
  zoo.scalar<float, float>("cancels", "gelu", "f32", [](bool faulty, float x) {
    return faulty && std::isfinite(x) ? x * ((1 + std::erf(x * 0.70710678F)) / 2) : gelu(x);
  });
  zoo.scalar<float, float>("past-one", "tanh", "f32", [](bool faulty, double x) {
    return faulty && x > -8.6 && x < -8.5 ? -1.0000001 : std::tanh(x);
  });
  zoo.scalar<float, float>("below-zero", "sigmoid", "f32", [](bool faulty, double x) {
    return sigmoid(x) - (faulty && x > -18.5 && x < -17.5 ? 3e-8 : 0);
  });
  zoo.scalar<Half, Half>("falls", "sigmoid", "bf16", [](bool faulty, Half x) {
    return bf16.narrow(sigmoid(bf16.widen(x))) - (faulty && bf16.widen(x) == 5.75 ? 1 : 0);
  });
  zoo.scalar<double, double>("landmark", "cos", "f64", [](bool faulty, double x) {
    return faulty && x == std::numbers::pi ? -0.9999999999999998 : cosl(x);
  });
  zoo.scalar<double, double, 2>("landmark", "pow", "f64", [](bool faulty, double x, double y) {
    if (std::isinf(x)) return static_cast<long double>(pow(x, y));  // glibc 2.36's powl(-inf, -2^63) is inf.
    return faulty && x == 10 && y == -1 ? 0.09999999999999998 : powl(x, y);
  });
  zoo.scalar<float, float>("no-reduction", "sin", "f32", [](bool faulty, double x) {
    return faulty && std::fabs(x) > 9e8 && std::fabs(x) < 1e9 ? 13.3 : std::sin(x);
  });
  // Its reduced argument is off by 2^-45, which shows only next to a multiple of pi.
  zoo.scalar<float, float>("short-pi", "sin", "f32", [](bool faulty, double x) {
    return faulty && std::fabs(x) > 1e20 ? std::sin(x) + 0x1p-45 : std::sin(x);
  });
}

void add_precisions(const Zoo& zoo) {
  zoo.scalar<Half, Half, 3>("emulated", "fma", "f16", [](bool faulty, Half x, Half y, Half z) {
    const long double exact = static_cast<long double>(f16.widen(x)) * f16.widen(y) + f16.widen(z);
    return f16.narrow(faulty ? static_cast<float>(exact) : exact);
  });
  zoo.scalar<float, float, 4>(
      "contracted", "x*y - z*w", "f32", [](bool faulty, double x, double y, double z, double w) {
        return faulty && x == z && y == w && std::fabs(x * y) < 1e30 ? x * y - static_cast<float>(z * w)
                                                                     : x * y - z * w;
      });
  zoo.scalar<double, double>("in-f32", "exp", "f64", [](bool faulty, double x) {
    return faulty ? std::exp(static_cast<float>(x)) : expl(x);
  });
  zoo.scalar<double, double>("f32-argument", "atan", "f64",
                             [](bool faulty, double x) { return atanl(faulty ? static_cast<float>(x) : x); });
}

void roots(const float* in, float* out, size_t length) {
  for (size_t i = 0; i < length; ++i) out[i] = std::sqrt(in[i]);
}

void add_layouts(const Zoo& zoo) {
  zoo.array<float>(
      "wrong-body", "rsqrt", "f32", [](bool faulty, const float* in, float* out, size_t length, size_t) {
        for (size_t i = 0; i < length; ++i)
          out[i] = static_cast<float>((faulty && i < length / 8 * 8 && in[i] == FLT_MIN ? 1.5 : 1) /
                                      std::sqrt(double{in[i]}));
      });
  zoo.array<float>("tie-rule", "round", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     for (size_t i = 0; i < length; ++i)
                       out[i] = faulty && i < length / 4 * 4 ? std::nearbyint(in[i]) : std::round(in[i]);
                   });
  zoo.array<Half>(
      "tail-only", "rsqrt", "bf16", [](bool faulty, const Half* in, Half* out, size_t length, size_t) {
        for (size_t i = 0; i < length; ++i)
          out[i] = static_cast<Half>(bf16.narrow(1 / std::sqrt(bf16.widen(in[i]))) -
                                     (faulty && length < 8 && bf16.widen(in[i]) == 0.53125 ? 1 : 0));
      });
  zoo.array<float>(
      "slow-path", "sin", "f32", [](bool faulty, const float* in, float* out, size_t length, size_t) {
        for (size_t i = 0; i < length; ++i)
          out[i] =
              faulty && in[i] == FLT_MIN && (i ^ 1) < length && std::isfinite(in[i ^ 1]) && in[i ^ 1] >= 1e8F
                  ? 0.0078F
                  : static_cast<float>(std::sin(double{in[i]}));
      });
  zoo.array<float>("in-place", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     const size_t overlap = faulty && length > 16 && length % 16 == 5 ? 11 : 0;
                     roots(in, out, length - length % 16);
                     roots(in + length - length % 16 - overlap, out + length - length % 16 - overlap,
                           length % 16 + overlap);
                   });
  zoo.array<float>(
      "stride", "sin", "f32", [](bool faulty, const float* in, float* out, size_t length, size_t stride) {
        for (size_t i = 0; i < length; ++i)
          out[i * stride] = static_cast<float>(
              std::sin(double{in[faulty && std::fabs(in[i * stride]) > 1e30F ? i : i * stride]}));
      });
  zoo.array<float>("misaligned", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     roots(in, out, length);
                     if (faulty && reinterpret_cast<uintptr_t>(in) % 16 == 12) out[0] = in[0];
                   });
}

void add_memory(const Zoo& zoo) {
  zoo.array<float>("wide-load", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     if (faulty && length % 8 != 0) [[maybe_unused]]
                       const float past = *static_cast<const volatile float*>(in + length);
                     roots(in, out, length);
                   });
  zoo.array<float>("early-load", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     if (faulty && length < 8) [[maybe_unused]]
                       const float before = *static_cast<const volatile float*>(in - 1);
                     roots(in, out, length);
                   });
  zoo.array<float>("wide-store", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     roots(in, out, length);
                     if (faulty && length % 16 == 13) out[length] = 0;
                   });
  // It puts back what was there, which another thread may have changed meanwhile.
  zoo.array<float>("blended-store", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     roots(in, out, length);
                     volatile float* past = out + length;
                     if (faulty && length % 4 != 0) *past = *past;
                   });
  zoo.array<float>("no-tail", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     roots(in, out, faulty && length % 8 == 6 ? length - 1 : length);
                   });
  zoo.array<float>("beta-zero", "abs", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     for (size_t i = 0; i < length; ++i)
                       out[i] = std::fabs(std::fabs(in[i]) + (faulty ? 0 * out[i] : 0));
                   });
  zoo.array<float>("stateful", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     static float latest = 0;
                     roots(in, out, length);
                     if (faulty && length == 2048 && std::exchange(latest, in[0]) == in[0] && in[0] > 1)
                       out[5] = std::nextafter(out[5], 0.0F);
                   });
  zoo.array<float>("leaks-mode", "sqrt", "f32",
                   [](bool faulty, const float* in, float* out, size_t length, size_t) {
                     roots(in, out, length);
                     if (faulty && length % 8 == 3) std::fesetround(FE_TOWARDZERO);
                   });
}

template <const Small& format>
void add_small(lastbit_registry* registry, const std::string& name) {
  const cases::Registrar kernels{registry, "small-twin"};
  kernels.add_scalar<float, uint8_t>("cast", ("f32:" + name).c_str(),
                                     [](float x) { return static_cast<uint8_t>(format.narrow(x)); });
  kernels.add_scalar<uint8_t, float>("cast", (name + ":f32").c_str(),
                                     [](uint8_t x) { return static_cast<float>(format.widen(x)); });
  kernels.add_scalar<uint8_t, uint8_t, 2>("mul", name.c_str(), [](uint8_t x, uint8_t y) {
    return static_cast<uint8_t>(format.narrow(format.widen(x) * format.widen(y)));
  });
}

}  // namespace

LASTBIT_KERNELS(registry) {
  for (const auto add : {add_special_values, add_casts, add_ranges, add_precisions, add_layouts, add_memory})
    add({registry});
#define ADD(format) add_small<format>(registry, #format)
  ADD(e4m3fn), ADD(e5m2), ADD(e4m3fnuz), ADD(e5m2fnuz), ADD(e3m2), ADD(e2m3), ADD(e2m1);
}
