// Registers a function of arrays, or of single values, as a kernel.
#pragma once

#include <lastbit/kernel.h>

#include <utility>

namespace cases {

struct Registrar {
  lastbit_registry* registry;
  const char* name;
  const char* library = nullptr;
  const char* features = nullptr;
  bool in_place = false;

  // Function is a lambda without captures that takes (Out*, size_t, const In*...).
  template <class In, class Out, size_t arity = 1, class Function>
  void add_array(const char* op, const char* format, Function /*function*/) const {
    lastbit_kernel kernel = lastbit_make_kernel(
        name, op, format, [](void*, const lastbit_array* const* inputs, const lastbit_array* output) {
          [&]<size_t... argument>(std::index_sequence<argument...>) {
            Function()(static_cast<Out*>(output->data), output->shape[0],
                       static_cast<const In*>(inputs[argument]->data)...);
          }
          (std::make_index_sequence<arity>());
        });
    kernel.library = library;
    kernel.features = features;
    kernel.in_place = in_place && sizeof(In) == sizeof(Out) ? 1 : 0;
    registry->add(registry, &kernel);
  }

  template <class In, class Out, size_t arity = 1, class Function>
  void add_scalar(const char* op, const char* format, Function /*function*/) const {
    add_array<In, Out, arity>(op, format, [](Out* out, size_t count, const auto*... in) {
      for (size_t i = 0; i < count; ++i) out[i] = Function()(in[i]...);
    });
  }
};

}  // namespace cases
