#include "harness/kernels/call_form.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <sstream>

#include "harness/kernels/host.h"
#include "oracles/formats/format.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

// A 16-bit floating type travels in the low bits of the register that a float would use.
struct Half {
  using Stored = uint16_t;
  using Passed = float;
  static float load(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits}); }
  static uint16_t store(float value) { return static_cast<uint16_t>(std::bit_cast<uint32_t>(value)); }
};

template <class T>
struct Plain {
  using Stored = T;
  using Passed = T;
  static T load(T value) { return value; }
  static T store(T value) { return value; }
};

template <class Visitor>
KernelCall with_type(const Format& format, bool halves_as_integers, Visitor visit) {
  if (format.width == 16) return halves_as_integers ? visit(Plain<uint16_t>()) : visit(Half());
  return format.width == 32 ? visit(Plain<float>()) : visit(Plain<double>());
}

template <class In, class Out>
KernelCall scalar_loop(void* address) {
  return [function = reinterpret_cast<typename Out::Passed (*)(typename In::Passed)>(address)](
             void* in, void* out, size_t length) {
    const auto* inputs = static_cast<const typename In::Stored*>(in);
    auto* outputs = static_cast<typename Out::Stored*>(out);
    for (size_t i = 0; i < length; ++i) outputs[i] = Out::store(function(In::load(inputs[i])));
  };
}

KernelCall scalar_call(void* function, Signature formats, bool halves_as_integers) {
  return with_type(*formats.in, halves_as_integers, [&](auto in) {
    return with_type(*formats.out, halves_as_integers,
                     [&](auto out) { return scalar_loop<decltype(in), decltype(out)>(function); });
  });
}

// A narrower vector travels in the low lanes of the same register, so the wider side's type serves both. A
// macro, because the calling convention depends on a target attribute, which templates cannot vary.
#define LASTBIT_VECTOR_LOOP(name, bytes, ...)                                                       \
  __VA_ARGS__ void name(void* function, const char* in, size_t in_step, char* out, size_t out_step, \
                        size_t calls) {                                                             \
    using Vector = float __attribute__((vector_size(bytes)));                                       \
    for (size_t i = 0; i < calls; ++i) {                                                            \
      Vector lanes;                                                                                 \
      std::memcpy(&lanes, in + i * in_step, sizeof lanes);                                          \
      lanes = reinterpret_cast<Vector (*)(Vector)>(function)(lanes);                                \
      std::memcpy(out + i * out_step, &lanes, sizeof lanes);                                        \
    }                                                                                               \
  }

LASTBIT_VECTOR_LOOP(loop_128, 16, )
#ifdef __x86_64__
LASTBIT_VECTOR_LOOP(loop_256, 32, __attribute__((target("avx"))))
LASTBIT_VECTOR_LOOP(loop_512, 64, __attribute__((target("avx512f"))))
#endif

void adapt_vector(std::string_view form, void* function, Signature formats, Kernel& kernel) {
  uint32_t lanes = 0;
  const char* end = form.data() + form.size();
  if (std::from_chars(form.data() + form.find(':') + 1, end, lanes).ptr != end) lanes = 0;
  const size_t in_step = lanes * formats.in->bytes();
  const size_t out_step = lanes * formats.out->bytes();
  const size_t bytes = std::max(in_step, out_step);
  decltype(&loop_128) loop = bytes == 8 || bytes == 16 ? loop_128 : nullptr;
#ifdef __x86_64__
  if (bytes == 32) loop = loop_256, kernel.info.features = "avx";
  if (bytes == 64) loop = loop_512, kernel.info.features = "avx512f";
#endif
  if (loop == nullptr || std::min(in_step, out_step) < 8) {
    throw Error("--call {} with {} does not fill a vector register of {}", form, formats.name(),
                this_host().arch);
  }
  kernel.info.length_multiple = lanes;
  kernel.call = [=](void* in, void* out, size_t length) {
    loop(function, static_cast<const char*>(in), in_step, static_cast<char*>(out), out_step, length / lanes);
  };
}

KernelCall array_call(std::string_view form, void* address, Signature formats) {
  enum Argument { in, out, n, n_by_pointer, bytes };
  const std::vector<std::string> words{"in", "out", "n", "&n", "bytes"};
  std::vector<size_t> order;
  std::istringstream stream{std::string(form)};
  for (std::string word; std::getline(stream >> std::ws, word, ',');) {
    order.push_back(static_cast<size_t>(std::ranges::find(words, word) - words.begin()));
  }
  std::vector<size_t> sorted = order;
  std::ranges::sort(sorted);
  if (sorted.size() != 3 || sorted[0] != in || sorted[1] != out || sorted[2] < n || sorted[2] > bytes) {
    throw Error(
        "--call '{}' is not scalar, scalar:uint16, vector:LANES, or in, out and one of n, &n and bytes in "
        "the function's order",
        form);
  }
  // Pointers and counts use the same registers, and a little-endian size_t also reads as an int.
  return [order, function = reinterpret_cast<void (*)(uintptr_t, uintptr_t, uintptr_t)>(address),
          element = formats.in->bytes()](void* inputs, void* outputs, size_t length) {
    const std::array<uintptr_t, 5> values{reinterpret_cast<uintptr_t>(inputs),
                                          reinterpret_cast<uintptr_t>(outputs), length,
                                          reinterpret_cast<uintptr_t>(&length), length * element};
    function(values[order[0]], values[order[1]], values[order[2]]);
  };
}

}  // namespace

void adapt(std::string_view form, void* function, Kernel& kernel) {
  const Signature formats = Signature::parse(kernel.info.format);
  kernel.info.has_tail = false;
  if (form == "scalar" || form == "scalar:uint16") {
    kernel.call = scalar_call(function, formats, form != "scalar");
  } else if (form.starts_with("vector:")) {
    adapt_vector(form, function, formats, kernel);
  } else {
    kernel.call = array_call(form, function, formats);
    kernel.info.has_tail = true;
  }
}

}  // namespace lastbit
