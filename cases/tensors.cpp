// Tensor ops and the activations of graphs, written with Eigen. The plain 16-bit kernels add in their own
// format, as Eigen does, and the variant "wide" in f32, as the frameworks do.
#include <deque>
#include <lastbit/eigen.hpp>
#include <vector>

#include "eigen_version.h"
#include "elementwise.h"

namespace {

using Eigen::Index;
using Inputs = const lastbit_array* const*;
template <class T>
using Line = Eigen::Array<T, Eigen::Dynamic, 1>;
template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Index count(const lastbit_array* array, size_t from = 0, size_t to = SIZE_MAX) {
  size_t product = 1;
  for (size_t side = from; side < std::min(to, array->rank); ++side) product *= array->shape[side];
  return static_cast<Index>(product);
}

Index side(const lastbit_array* array, size_t which) { return count(array, which, which + 1); }

template <class T>
Eigen::Map<Line<T>> flat(const lastbit_array* array) {
  return {static_cast<T*>(array->data), count(array)};
}

// `function` takes a line of each operand along the axis, or with `across` all that share a place on it. It
// gives a line or a number.
template <class T, bool across = false, class Function>
void each_line(Inputs in, const lastbit_array* out, Function function) {
  const Index length = side(in[0], out->axis);
  const Index inner = count(in[0], out->axis + 1);
  const Index size = across ? count(in[0]) / length : length;
  for (Index line = 0; line < count(in[0]) / size; ++line) {
    const auto place = [&](Index i) {
      return across ? (i / inner * length + line) * inner + i % inner
                    : (line / inner * length + i) * inner + line % inner;
    };
    const auto operand = [&](size_t which) {
      Line<T> values(size);
      for (Index i = 0; i < size; ++i) values[i] = static_cast<const T*>(in[which]->data)[place(i)];
      return values;
    };
    const auto result = function(operand);
    if constexpr (std::is_same_v<decltype(result), const T>) {
      static_cast<T*>(out->data)[line] = result;
    } else {
      for (Index i = 0; i < size; ++i) static_cast<T*>(out->data)[place(i)] = result[i];
    }
  }
}

template <class T>
void multiply(const T* left, const void* right, void* out, Index batches, Index rows, Index length,
              Index columns) {
  for (Index batch = 0; batch < batches; ++batch) {
    Eigen::Map<Matrix<T>>(static_cast<T*>(out) + batch * rows * columns, rows, columns).noalias() =
        Eigen::Map<const Matrix<T>>(left + batch * rows * length, rows, length) *
        Eigen::Map<const Matrix<T>>(static_cast<const T*>(right) + batch * length * columns, length, columns);
  }
}

template <class T>
struct Kernels {
  static void sum(void* /*context*/, Inputs in, const lastbit_array* out) {
    each_line<T>(in, out, [](auto x) { return x(0).sum(); });
  }
  static void mean(void* /*context*/, Inputs in, const lastbit_array* out) {
    each_line<T>(in, out, [](auto x) { return x(0).mean(); });
  }
  static void dot(void* /*context*/, Inputs in, const lastbit_array* out) {
    each_line<T>(in, out, [](auto x) { return x(0).matrix().dot(x(1).matrix()); });
  }
  static void max(void* /*context*/, Inputs in, const lastbit_array* out) {
    each_line<T>(in, out, [](auto x) { return x(0).template maxCoeff<Eigen::PropagateNaN>(); });
  }

  static void add_n(void* /*context*/, Inputs in, const lastbit_array* out) {
    flat<T>(out) = flat<T>(*in);
    while (*++in != nullptr) flat<T>(out) += flat<T>(*in);
  }

  static Line<T> shifted(const Line<T>& x) { return x - x.maxCoeff(); }
  static Line<T> powers(const Line<T>& x) { return x.exp(); }
  static void softmax(void* /*context*/, Inputs in, const lastbit_array* out) {
    each_line<T>(in, out, [](auto x) -> Line<T> {
      const Line<T> terms = powers(shifted(x(0)));
      return terms / terms.sum();
    });
  }
  static void log_softmax(void* /*context*/, Inputs in, const lastbit_array* out) {
    each_line<T>(in, out, [](auto x) -> Line<T> {
      const Line<T> logits = shifted(x(0));
      return logits - Eigen::numext::log(powers(logits).sum());
    });
  }

  static void matmul(void* /*context*/, Inputs in, const lastbit_array* out) {
    const size_t rank = out->rank;
    multiply(flat<T>(in[0]).data(), in[1]->data, out->data, count(out, 0, rank - 2), side(out, rank - 2),
             side(in[0], rank - 1), side(out, rank - 1));
  }

  // As a product with each pixel's neighbours in a row.
  static void conv2d(void* /*context*/, Inputs in, const lastbit_array* out) {
    const Index height = side(out, 1);
    const Index width = side(out, 2);
    const Index channels = side(in[0], 3);
    const Index taps = side(in[1], 0);
    const Index pixels = count(out, 0, 3);
    Line<T> patches = Line<T>::Zero(pixels * taps * taps * channels);
    for (Index i = 0; i < pixels * taps * taps; ++i) {
      const Index pixel = i / taps / taps;
      const Index down = i / taps % taps - taps / 2;
      const Index right = i % taps - taps / 2;
      const Index row = pixel / width % height + down;
      const Index column = pixel % width + right;
      if (row >= 0 && row < height && column >= 0 && column < width)
        std::copy_n(&flat<T>(in[0])[(pixel + down * width + right) * channels], channels,
                    &patches[i * channels]);
    }
    multiply(patches.data(), in[1]->data, out->data, 1, pixels, taps * taps * channels, side(out, 3));
  }
};

Line<float> centred(const Line<float>& x) { return x - x.mean(); }
float scale_of(const Line<float>& x, const lastbit_array* out) {
  return 1 / std::sqrt(x.square().mean() + static_cast<float>(out->epsilon));
}

template <bool centres, bool across>
void norm(void* /*context*/, Inputs in, const lastbit_array* out) {
  each_line<float, across>(in, out, [&](auto x) -> Line<float> {
    const Line<float> values = centres ? centred(x(0)) : x(0);
    return values * scale_of(values, out);
  });
}

void batch_norm_grad(void* /*context*/, Inputs in, const lastbit_array* out) {
  each_line<float, true>(in, out, [&](auto x) -> Line<float> {
    const Line<float> slopes = centred(x(0));
    const Line<float> distances = centred(x(1));
    const float scale = scale_of(distances, out);
    return (slopes - distances * ((slopes * distances).mean() * scale * scale)) * scale;
  });
}

// Runs the f32 kernel that is its context, between casts.
template <class In, class Out>
void widened(void* context, Inputs in, const lastbit_array* out) {
  std::deque<Line<float>> values;
  std::deque<lastbit_array> arrays;
  std::vector<const lastbit_array*> inputs;
  for (; *in != nullptr; ++in) {
    arrays.emplace_back(**in).data = values.emplace_back(flat<In>(*in).template cast<float>()).data();
    inputs.push_back(&arrays.back());
  }
  inputs.push_back(nullptr);
  arrays.emplace_back(*out).data = values.emplace_back(count(out)).data();
  reinterpret_cast<lastbit_function>(context)(nullptr, inputs.data(), &arrays.back());
  flat<Out>(out) = values.back().template cast<Out>();
}

using Named = std::vector<std::pair<std::string, lastbit_function>>;

template <class T>
Named own_kernels() {
  using Own = Kernels<T>;
  return {{"sum", Own::sum},
          {"mean", Own::mean},
          {"dot", Own::dot},
          {"max", Own::max},
          {"add_n", Own::add_n},
          {"softmax", Own::softmax},
          {"log_softmax", Own::log_softmax},
          {"matmul", Own::matmul},
          {"batched_matmul", Own::matmul},
          {"conv2d", Own::conv2d}};
}

template <class T>
void add_format(lastbit_registry* registry, const std::string& format) {
  const std::string version = cases::eigen_version();
  const auto add = [&](const char* name, const std::string& op, const std::string& formats,
                       lastbit_function function, lastbit_function inner) {
    lastbit_kernel kernel = lastbit_make_kernel(name, op.c_str(), formats.c_str(), function);
    kernel.context = reinterpret_cast<void*>(inner);
    kernel.library = version.c_str();
    registry->add(registry, &kernel);
  };
  for (const auto& [op, function] : own_kernels<T>()) add("eigen", op, format, function, nullptr);
  // The statistics of a norm stay f32.
  for (const auto& [op, function] : Named{{"layer_norm", norm<true, false>},
                                          {"rms_norm", norm<false, false>},
                                          {"batch_norm", norm<true, true>},
                                          {"batch_norm_grad", batch_norm_grad}})
    add("eigen", op, format, widened<T, T>, function);
  for (const auto& [op, function] : format == "f32" ? Named() : own_kernels<float>()) {
    if (op != "max") add("eigen+wide", op, format, widened<T, T>, function);
    if (op == "sum" || op == "matmul") add("eigen", op, format + ":f32", widened<T, float>, function);
  }

  const cases::Registrar kernels{.registry = registry, .name = "eigen", .library = version};
  const auto activation = [&](const char* op, Line<float> (*function)(const Line<float>&)) {
    kernels.add(op, format, lastbit::eigen<T>([function](const auto& x) -> Line<T> {
                  return function(x.template cast<float>()).template cast<T>();
                }));
  };
  activation("identity", [](const Line<float>& x) { return x; });
  activation("relu", [](const Line<float>& x) -> Line<float> { return (x < 0).select(0, x); });
  activation("elu", [](const Line<float>& x) -> Line<float> { return (x < 0).select(x.expm1(), x); });
  activation("softplus", [](const Line<float>& x) -> Line<float> {
    return (x < 0).select(0, x) + (-x.abs()).exp().log1p();
  });
}

}  // namespace

LASTBIT_KERNELS(registry) {
  add_format<float>(registry, "f32");
  add_format<Eigen::half>(registry, "f16");
  add_format<Eigen::bfloat16>(registry, "bf16");
}
