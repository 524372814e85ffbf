// Eigen's array ops and casts, as its users write them.
#include <lastbit/eigen.hpp>
#include <string>
#include <unsupported/Eigen/SpecialFunctions>

#include "eigen_version.h"
#include "elementwise.h"

namespace {

template <class In, class Out, size_t arity = 1, class Expression>
void add(const cases::Registrar& kernels, const char* op, const std::string& format, Expression expression) {
  kernels.add(op, format, lastbit::eigen<In, Out, arity>(expression));
}

template <class From, class To>
void add_cast(const cases::Registrar& kernels, const std::string& format) {
  add<From, To>(kernels, "cast", format, [](const auto& x) { return x.template cast<To>(); });
}

template <class T>
void add_pairs(const cases::Registrar& kernels, const char* format) {
#define ADD(op, ...) \
  add<T, T, 2>(kernels, #op, format, [](const auto& x, const auto& y) { return __VA_ARGS__; })
#define ADD_CHOICE(op, functor, nans) ADD(op, x.binaryExpr(y, Eigen::internal::functor<T, T, Eigen::nans>()))
  ADD(add, x + y), ADD(sub, x - y), ADD(mul, x * y), ADD(div, x / y), ADD(pow, x.pow(y));
  ADD_CHOICE(fmin, scalar_min_op, PropagateNumbers), ADD_CHOICE(fmax, scalar_max_op, PropagateNumbers);
  ADD_CHOICE(minimum, scalar_min_op, PropagateNaN), ADD_CHOICE(maximum, scalar_max_op, PropagateNaN);
#undef ADD_CHOICE
#undef ADD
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
  const cases::Registrar kernels{
      .registry = registry, .name = "eigen", .library = cases::eigen_version(), .in_place = true};
  for_each_format([&]<class In>(In, const char* in) { add_ops<In>(kernels, in); });
  // EIGEN_FAST_MATH has no part in the rest, so one variant has them.
#if EIGEN_FAST_MATH
  for_each_format([&]<class In>(In, const char* in) {
    add_pairs<In>(kernels, in);
    for_each_format([&]<class Out>(Out, const char* out) {
      if constexpr (!std::is_same_v<In, Out>) add_cast<In, Out>(kernels, std::string(in) + ":" + out);
    });
  });
  add_cast<float, int32_t>(kernels, "f32:i32");
  add_cast<int32_t, float>(kernels, "i32:f32");
  add_cast<int64_t, Eigen::bfloat16>(kernels, "i64:bf16");
#endif
}
