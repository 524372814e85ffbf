// What several kernels of one module have in common.
#pragma once

#include <lastbit/kernel.hpp>

namespace cases {

struct Registrar {
  lastbit_registry* registry;
  const char* name;
  std::string library{};
  std::string features{};
  bool in_place = false;

  void add(const char* op, const std::string& format, const lastbit::Callable& function) const {
    lastbit::add(registry, name, op, function)
        .format(format)
        .library(library)
        .features(features)
        .in_place(in_place && function.in_bytes == function.out_bytes);
  }

  template <class In, class Out, size_t arity = 1, class Function>
  void add_scalar(const char* op, const char* format, Function function) const {
    add(op, format, lastbit::of_scalars<In, Out, arity>(function));
  }
};

}  // namespace cases
