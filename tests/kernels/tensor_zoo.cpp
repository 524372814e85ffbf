// Faulty tensor kernels, each beside a twin that is right.
#include <lastbit/kernel.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

namespace {

using Half = Eigen::half;
using Inputs = const lastbit_array* const*;

template <class T>
T* elements(const lastbit_array* array) {
  return static_cast<T*>(array->data);
}

// Along the last axis.
template <class T, class Function>
void each_row(const lastbit_array* in, Function function) {
  const size_t length = in->shape[in->rank - 1];
  const size_t count = in->shape[0] * static_cast<size_t>(in->strides[0]);
  for (size_t row = 0; row < count / length; ++row) function(row, elements<T>(in) + row * length, length);
}

template <class Sum>
void sum(void* /*context*/, Inputs in, const lastbit_array* out) {
  each_row<Half>(in[0], [&](size_t row, const Half* x, size_t length) {
    Sum total(0);
    for (size_t i = 0; i < length; ++i) total += static_cast<Sum>(static_cast<float>(x[i]));
    elements<Half>(out)[row] = Half(static_cast<float>(total));
  });
}

template <class T, bool one_pass>
void layer_norm(void* /*context*/, Inputs in, const lastbit_array* out) {
  each_row<T>(in[0], [&](size_t row, const T* x, size_t length) {
    const auto mean_of = [&](auto term) {
      float total = 0;
      for (size_t i = 0; i < length; ++i) total += term(static_cast<float>(x[i]));
      return total / static_cast<float>(length);
    };
    const float mean = mean_of([](float value) { return value; });
    const float variance = one_pass ? mean_of([](float value) { return value * value; }) - mean * mean
                                    : mean_of([&](float value) { return (value - mean) * (value - mean); });
    for (size_t i = 0; i < length; ++i)
      elements<T>(out)[row * length + i] =
          T((static_cast<float>(x[i]) - mean) / std::sqrt(variance + static_cast<float>(out->epsilon)));
  });
}

template <bool subtracts>
void softmax(void* /*context*/, Inputs in, const lastbit_array* out) {
  each_row<float>(in[0], [&](size_t row, const float* x, size_t length) {
    const float most = subtracts ? *std::max_element(x, x + length) : 0;
    float total = 0;
    for (size_t i = 0; i < length; ++i) total += std::exp(x[i] - most);
    for (size_t i = 0; i < length; ++i)
      elements<float>(out)[row * length + i] = std::exp(x[i] - most) / total;
  });
}

enum class Product {
  plain,
  fused,
  wide,
  narrow_operands,
  cross_talk,
  skips_one,
  adds_to_old,
  writes_past,
  crashes
};

float to_11_bits(float value) {
  int exponent = 0;
  const float fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, 11)), exponent - 11);
}

template <Product way>
void matmul(void* /*context*/, Inputs in, const lastbit_array* out) {
  const size_t rows = out->shape[0];
  const size_t columns = out->shape[1];
  const size_t length = in[0]->shape[1];
  if (way == Product::crashes && length == 33) std::abort();
  for (size_t place = 0; place < rows * columns; ++place) {
    const float* a = elements<float>(in[0]) + place / columns * length;
    std::conditional_t<way == Product::wide, double, float> total =
        way == Product::adds_to_old ? 0 * elements<float>(out)[place] : 0;
    for (size_t k = 0; k < length; ++k) {
      const float b = elements<float>(in[1])[k * columns + place % columns];
      if (way == Product::fused || way == Product::wide) {
        total = std::fma(decltype(total){a[k]}, decltype(total){b}, total);
      } else {
        total += way == Product::narrow_operands ? to_11_bits(a[k]) * to_11_bits(b) : a[k] * b;
      }
    }
    // A last tile that runs into the next row, and is masked by a zero in the other operand.
    if (way == Product::cross_talk && length % 16 != 0 && place / columns + 1 < rows) total += a[length] * 0;
    if (way != Product::skips_one || place != 2) elements<float>(out)[place] = static_cast<float>(total);
  }
  if (way == Product::writes_past) elements<float>(out)[rows * columns] = 0;
}

}  // namespace

LASTBIT_KERNELS(registry) {
  const auto add = [&](const char* name, const char* op, const char* format, lastbit_function function) {
    const lastbit_kernel kernel = lastbit_make_kernel(name, op, format, function);
    registry->add(registry, &kernel);
  };
  add("narrow", "sum", "f16", sum<Half>);
  add("twin", "sum", "f16", sum<float>);
  add("one-pass", "layer_norm", "f32", layer_norm<float, true>);
  add("twin", "layer_norm", "f32", layer_norm<float, false>);
  add("one-pass", "layer_norm", "f16", layer_norm<Half, true>);
  add("twin", "layer_norm", "f16", layer_norm<Half, false>);
  add("no-max", "softmax", "f32", softmax<false>);
  add("twin", "softmax", "f32", softmax<true>);
  add("twin", "matmul", "f32", matmul<Product::plain>);
  add("fused", "matmul", "f32", matmul<Product::fused>);
  add("wide", "matmul", "f32", matmul<Product::wide>);
  add("tf32", "matmul", "f32", matmul<Product::narrow_operands>);
  add("cross-talk", "matmul", "f32", matmul<Product::cross_talk>);
  add("skips", "matmul", "f32", matmul<Product::skips_one>);
  add("beta", "matmul", "f32", matmul<Product::adds_to_old>);
  add("overrun", "matmul", "f32", matmul<Product::writes_past>);
  add("crashes", "matmul", "f32", matmul<Product::crashes>);
}
