// Eigen's array ops and casts, as its users write them.
#include <Eigen/Core>
#include <string>
#include <unsupported/Eigen/SpecialFunctions>

#include "elementwise.h"

namespace {

template <class T>
using Array = Eigen::Array<T, Eigen::Dynamic, 1>;

template <class In, class Out, class Expression>
void add(const cases::Registrar& kernels, const char* op, const std::string& format,
         Expression /*expression*/) {
  kernels.add_array<In, Out>(op, format.c_str(), [](const In* in, Out* out, size_t count) {
    const auto size = static_cast<Eigen::Index>(count);
    Eigen::Map<Array<Out>>(out, size) = Expression()(Eigen::Map<const Array<In>>(in, size));
  });
}

template <class T>
void add_ops(const cases::Registrar& kernels, const char* format) {
#define ADD_AS(op, method) add<T, T>(kernels, #op, format, [](const auto& x) { return x.method(); })
#define ADD(op) ADD_AS(op, op)
  ADD(exp), ADD(expm1), ADD(log), ADD(log2), ADD(log10), ADD(log1p);
  ADD(sin), ADD(cos), ADD(tan), ADD(asin), ADD(acos), ADD(atan);
  ADD(sinh), ADD(cosh), ADD(tanh), ADD(asinh), ADD(acosh), ADD(atanh);
  ADD(erf), ADD(erfc), ADD(lgamma), ADD(sqrt), ADD(rsqrt);
  ADD(floor), ADD(ceil), ADD(round), ADD(rint), ADD(abs);
  ADD_AS(reciprocal, inverse), ADD_AS(sigmoid, logistic), ADD_AS(neg, operator-);
#undef ADD
#undef ADD_AS
}

template <class Visitor>
void for_each_format(Visitor visit) {
  visit(double(), "f64");
  visit(float(), "f32");
  visit(Eigen::half(), "f16");
  visit(Eigen::bfloat16(), "bf16");
}

}  // namespace

LASTBIT_KERNELS(registry) {
  const std::string version = "Eigen " + std::to_string(EIGEN_WORLD_VERSION) + "." +
                              std::to_string(EIGEN_MAJOR_VERSION) + "." + std::to_string(EIGEN_MINOR_VERSION);
  const cases::Registrar kernels{registry, "eigen", version.c_str()};
  for_each_format([&]<class In>(In, const char* in) {
    add_ops<In>(kernels, in);
    for_each_format([&]<class Out>(Out, const char* out) {
      // EIGEN_FAST_MATH has no part in casts, so one variant has them.
      if constexpr (!std::is_same_v<In, Out> && EIGEN_FAST_MATH) {
        add<In, Out>(kernels, "cast", std::string(in) + ":" + out,
                     [](const auto& x) { return x.template cast<Out>(); });
      }
    });
  });
}
