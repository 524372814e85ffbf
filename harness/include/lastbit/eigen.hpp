// Makes a kernel of an Eigen array expression, for lastbit::add and lastbit::measure.
//
//   lastbit::add(registry, "mine", "tanh", lastbit::eigen<float>([](const auto& x) { return x.tanh(); }));
#pragma once

#include <Eigen/Core>
#include <lastbit/kernel.hpp>

namespace lastbit {

template <class In, class Out = In, size_t arity = 1, class Expression>
Callable eigen(Expression expression) {
  return of_arrays<In, Out, arity>([expression](Out* out, size_t length, const auto*... in) {
    const auto size = static_cast<Eigen::Index>(length);
    Eigen::Map<Eigen::Array<Out, Eigen::Dynamic, 1>>(out, size) =
        expression(Eigen::Map<const Eigen::Array<In, Eigen::Dynamic, 1>>(in, size)...);
  });
}

}  // namespace lastbit
