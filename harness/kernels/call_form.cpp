// Every form calls through one wide signature. On x86-64 and arm64, a function ignores registers that it has
// no parameter for, and a narrower value travels in the low bits of the same register.
#include "harness/kernels/call_form.h"

#include <bit>
#include <charconv>
#include <cstring>

#include "harness/kernels/host.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

// Stored as an unsigned integer, and passed in a floating-point register or a general one.
template <class Unsigned, class Register>
struct Scalar {
  using Stored = Unsigned;
  using Passed = Register;
};

template <class Visitor>
KernelCall with_type(const Format& format, bool halves_as_integers, Visitor visit) {
  const bool general =
      format.is_integer() || format.bytes() == 1 || (format.bytes() == 2 && halves_as_integers);
  return with_elements(nullptr, format, [&]<class Unsigned>(Unsigned*) {
    return general ? visit(Scalar<Unsigned, uint64_t>()) : visit(Scalar<Unsigned, double>());
  });
}

template <class In, class Out>
KernelCall scalar_loop(void* address, Bits sign, bool several) {
  using Passed = typename In::Passed;
  return [=](const Arrays& arrays) {
    const auto function = reinterpret_cast<typename Out::Passed (*)(Passed, Passed, Passed, Passed)>(address);
    auto* outputs = static_cast<typename Out::Stored*>(arrays.out);
    const auto argument = [sign, in = arrays.in](size_t which, size_t i) {
      const Bits bits = static_cast<const typename In::Stored*>(in[which])[i];
      return std::bit_cast<Passed>(std::is_integral_v<Passed> ? (bits ^ sign) - sign : bits);
    };
    const auto store = [&](size_t i, auto result) {
      outputs[i] = static_cast<typename Out::Stored>(std::bit_cast<Bits>(result));
    };
    const size_t length = arrays.length;
    for (size_t i = 0; !several && i < length; ++i) store(i, function(argument(0, i), 0, 0, 0));
    for (size_t i = 0; several && i < length; ++i)
      store(i, function(argument(0, i), argument(1, i), argument(2, i), argument(3, i)));
  };
}

KernelCall scalar_call(void* function, Signature formats, bool halves_as_integers, bool several) {
  const Bits sign_to_extend = formats.in->encoding == Encoding::signed_integer ? formats.in->sign_bit() : 0;
  return with_type(*formats.in, halves_as_integers, [&](auto in) {
    return with_type(*formats.out, halves_as_integers, [&](auto out) {
      return scalar_loop<decltype(in), decltype(out)>(function, sign_to_extend, several);
    });
  });
}

// A macro, because the calling convention depends on a target attribute, which templates cannot vary.
#define LASTBIT_VECTOR_LOOP(name, bytes, ...)                                                           \
  __VA_ARGS__ void name(void* function, Arrays arrays, size_t in_step, size_t out_step, size_t calls) { \
    using Vector = float __attribute__((vector_size(bytes)));                                           \
    for (size_t i = 0; i < calls; ++i) {                                                                \
      Vector x, y, z, w;                                                                                \
      std::memcpy(&x, static_cast<char*>(arrays.in[0]) + i * in_step, sizeof x);                        \
      std::memcpy(&y, static_cast<char*>(arrays.in[1]) + i * in_step, sizeof y);                        \
      std::memcpy(&z, static_cast<char*>(arrays.in[2]) + i * in_step, sizeof z);                        \
      std::memcpy(&w, static_cast<char*>(arrays.in[3]) + i * in_step, sizeof w);                        \
      x = reinterpret_cast<Vector (*)(Vector, Vector, Vector, Vector)>(function)(x, y, z, w);           \
      char* out = static_cast<char*>(arrays.out) + i * out_step;                                        \
      out_step == sizeof x ? std::memcpy(out, &x, sizeof x) : std::memcpy(out, &x, out_step);           \
    }                                                                                                   \
  }
LASTBIT_VECTOR_LOOP(loop_128, 16, )
#ifdef __x86_64__
LASTBIT_VECTOR_LOOP(loop_256, 32, __attribute__((target("avx"))))
LASTBIT_VECTOR_LOOP(loop_512, 64, __attribute__((target("avx512f"))))
#endif

KernelCall vector_call(std::string_view form, void* function, Signature formats, KernelInfo& info) {
  uint32_t lanes = 0;
  const char* end = form.data() + form.size();
  if (std::from_chars(form.data() + form.find(':') + 1, end, lanes).ptr != end) lanes = 0;
  const size_t in_step = lanes * formats.in->bytes();
  const size_t out_step = lanes * formats.out->bytes();
  const size_t bytes = std::max(in_step, out_step);
  decltype(&loop_128) loop = bytes == 8 || bytes == 16 ? loop_128 : nullptr;
#ifdef __x86_64__
  if (bytes == 32) loop = loop_256, info.features += " avx";
  if (bytes == 64) loop = loop_512, info.features += " avx512f";
#endif
  if (loop == nullptr || std::min(in_step, out_step) < 8)
    throw Error("--call {} with {} does not fill a vector register of {}", form, formats.name(),
                this_host().arch);
  info.contract.length_multiple = lanes;
  return [=](const Arrays& arrays) { loop(function, arrays, in_step, out_step, arrays.length / lanes); };
}

KernelCall array_call(std::string_view form, void* address, void* params, Signature formats,
                      KernelInfo& info) {
  enum Argument : size_t { in, out = most_arguments, stride, context, n, n_by_pointer, bytes, unknown };
  const std::array<std::string_view, unknown> words{"in",     "in",     "in", "in", "out",
                                                    "stride", "params", "n",  "&n", "bytes"};
  std::vector<size_t> order;
  size_t inputs = 0;
  for (const std::string_view word : split(form, ", ")) {
    const auto which = static_cast<size_t>(std::ranges::find(words, word) - words.begin());
    order.push_back(which == in ? std::min(inputs++, most_arguments - 1) : which);
  }
  const auto count = [&](size_t first, size_t last) {
    return std::ranges::count_if(order, [&](size_t which) { return which >= first && which <= last; });
  };
  if (inputs == 0 || count(out, out) != 1 || count(n, bytes) != 1 || count(unknown, unknown) > 0 ||
      order.size() > 8) {
    throw Error(
        "--call '{}' is not scalar, scalar:uint16, vector:LANES, or up to eight of in, out, stride, params "
        "and one of n, &n and bytes in the function's order",
        form);
  }
  if (count(context, context) > 0 && params == nullptr)
    throw Error("only a module's kernel can have 'params', which is its context");
  if (info.arity == 0) info.arity = static_cast<uint32_t>(inputs);
  if (inputs != info.arity)
    throw Error("{} takes {} argument{}, so --call needs 'in' as often, not '{}'", info.op, info.arity,
                info.arity == 1 ? "" : "s", form);
  info.contract.strided = count(stride, stride) > 0;
  order.resize(8, n);

  // A little-endian size_t also reads as an int.
  using Word = uintptr_t;
  return [order, params,
          function = reinterpret_cast<void (*)(Word, Word, Word, Word, Word, Word, Word, Word)>(address),
          element = formats.in->bytes()](const Arrays& arrays) {
    size_t length = arrays.length;
    const auto word = [](const void* pointer) { return reinterpret_cast<Word>(pointer); };
    const std::array<Word, unknown> values{word(arrays.in[0]), word(arrays.in[1]),
                                           word(arrays.in[2]), word(arrays.in[3]),
                                           word(arrays.out),   static_cast<Word>(arrays.stride),
                                           word(params),       length,
                                           word(&length),      length * element};
    const auto at = [&](size_t place) { return values[order[place]]; };
    function(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
  };
}

}  // namespace

KernelCall adapt(std::string_view form, void* function, void* params, KernelInfo& info) {
  const Signature formats = Signature::parse(info.format);
  info.form = form == "scalar" || form == "scalar:uint16" ? Form::scalar
              : form.starts_with("vector:")               ? Form::vector
                                                          : Form::array;
  if (info.form == Form::scalar) return scalar_call(function, formats, form != "scalar", info.arity != 1);
  return info.form == Form::vector ? vector_call(form, function, formats, info)
                                   : array_call(form, function, params, formats, info);
}

}  // namespace lastbit
