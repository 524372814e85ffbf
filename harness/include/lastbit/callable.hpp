// Makes a kernel of any C++17 callable. kernel.hpp and check.hpp build on it.
#pragma once

#include <lastbit/kernel.h>

#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace Eigen {
struct half;
struct bfloat16;
}  // namespace Eigen

namespace lastbit {

// Specialise it for a type of your own. Formats may also be given by name, as for f16 in a uint16_t.
template <class T>
std::string format_of() {
  if constexpr (std::is_integral_v<T>)
    return (std::is_signed_v<T> ? "i" : "u") + std::to_string(8 * sizeof(T));
  if (std::is_same_v<T, float>) return "f32";
  if (std::is_same_v<T, double>) return "f64";
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ > 12)
  if (std::is_same_v<T, _Float16>) return "f16";
#endif
#ifdef __BFLT16_MAX__
  if (std::is_same_v<T, __bf16>) return "bf16";
#endif
  return std::is_same_v<T, Eigen::half> ? "f16" : std::is_same_v<T, Eigen::bfloat16> ? "bf16" : "unnamed";
}

// A callable with its types taken away.
struct Callable {
  std::function<void(const void* const* inputs, void* output, size_t length)> call;
  std::string format;
  size_t arity;
  size_t in_bytes;
  size_t out_bytes;
  bool scalar;
};

namespace detail {

template <class In, class Out, class Function, size_t... argument>
Callable erase(Function function, bool scalar, std::index_sequence<argument...> /*arguments*/) {
  return {[function = std::move(function)](const void* const* inputs, void* output, size_t length) mutable {
            function(static_cast<Out*>(output), length, static_cast<const In*>(inputs[argument])...);
          },
          format_of<In>() + ":" + format_of<Out>(),
          sizeof...(argument),
          sizeof(In),
          sizeof(Out),
          scalar};
}

}  // namespace detail

// From a function of (Out*, size_t, const In*...), or of (In...). It may be generic.
template <class In, class Out, size_t arity = 1, class Function>
Callable of_arrays(Function function) {
  return detail::erase<In, Out>(std::move(function), false, std::make_index_sequence<arity>());
}
template <class In, class Out, size_t arity = 1, class Function>
Callable of_scalars(Function function) {
  const auto loop = [function = std::move(function)](Out* out, size_t length, const auto*... in) mutable {
    for (size_t i = 0; i < length; ++i) out[i] = function(in[i]...);
  };
  return detail::erase<In, Out>(loop, true, std::make_index_sequence<arity>());
}

namespace detail {

template <class Function, class Result, class First, class... Rest>
Callable deduce(Function function, const std::function<Result(First, Rest...)>* /*signature*/) {
  if constexpr (std::is_pointer_v<First>) {
    static_assert(sizeof...(Rest) >= 2,
                  "an array function takes its inputs, its output, and then the length");
    using Parameters = std::tuple<First, Rest...>;
    using In = std::remove_const_t<std::remove_pointer_t<First>>;
    using Out = std::remove_pointer_t<std::tuple_element_t<sizeof...(Rest) - 1, Parameters>>;
    using Length = std::tuple_element_t<sizeof...(Rest), Parameters>;
    return of_arrays<In, Out, sizeof...(Rest) - 1>(
        [function = std::move(function)](Out* out, size_t length, const auto*... in) mutable {
          function(in..., out, static_cast<Length>(length));
        });
  } else {
    return of_scalars<std::decay_t<First>, std::decay_t<Result>, 1 + sizeof...(Rest)>(std::move(function));
  }
}

}  // namespace detail

// From a function or a lambda like float(float, float), or like void(const float* in, float* out, size_t n).
template <class Function>
Callable callable(Function function) {
  if constexpr (std::is_same_v<Function, Callable>) {
    return function;
  } else {
    const decltype(std::function(function))* signature = nullptr;
    return detail::deduce(std::move(function), signature);
  }
}

}  // namespace lastbit
