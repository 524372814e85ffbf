// Registers a function of arrays, or of one value, as a kernel.
#pragma once

#include <lastbit/kernel.h>

#include <cstddef>

namespace cases {

struct Registrar {
  lastbit_registry* registry;
  const char* name;
  const char* library = nullptr;
  const char* features = nullptr;

  // Function is a lambda without captures that takes (const In*, Out*, size_t).
  template <class In, class Out, class Function>
  void add_array(const char* op, const char* format, Function /*function*/) const {
    lastbit_kernel kernel = lastbit_make_kernel(
        name, op, format, [](void*, const lastbit_array* const* inputs, const lastbit_array* output) {
          Function()(static_cast<const In*>(inputs[0]->data), static_cast<Out*>(output->data),
                     output->shape[0]);
        });
    kernel.library = library;
    kernel.features = features;
    registry->add(registry, &kernel);
  }

  template <class In, class Out, class Function>
  void add_scalar(const char* op, const char* format, Function /*function*/) const {
    add_array<In, Out>(op, format, [](const In* in, Out* out, size_t count) {
      for (size_t i = 0; i < count; ++i) out[i] = Function()(in[i]);
    });
  }
};

}  // namespace cases
