#include "oracles/formats/format.h"

#include <array>
#include <cmath>
#include <limits>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr Format floating(std::string_view name, int stored_width, int precision, int bias, Encoding encoding,
                          std::string_view aliases) {
  return {name, stored_width + (encoding == Encoding::ieee ? 0 : 1), precision, bias, encoding, aliases};
}

constexpr Format integer(std::string_view name, int width, std::string_view aliases) {
  return {name,   width, width - 3, 0, name[0] == 'u' ? Encoding::unsigned_integer : Encoding::signed_integer,
          aliases};
}

constexpr std::array formats{
    floating("f64", 64, 53, 1023, Encoding::ieee, "float64 fp64 double binary64"),
    floating("f32", 32, 24, 127, Encoding::ieee, "float32 fp32 float single binary32"),
    floating("f16", 16, 11, 15, Encoding::ieee, "float16 fp16 half binary16"),
    floating("bf16", 16, 8, 127, Encoding::ieee, "bfloat16"),
    floating("e4m3fn", 8, 4, 7, Encoding::one_nan, "float8_e4m3fn"),
    floating("e5m2", 8, 3, 15, Encoding::ieee, "float8_e5m2"),
    floating("e4m3fnuz", 8, 4, 8, Encoding::unsigned_zero, "float8_e4m3fnuz"),
    floating("e5m2fnuz", 8, 3, 16, Encoding::unsigned_zero, "float8_e5m2fnuz"),
    floating("e3m2", 6, 3, 3, Encoding::finite, "float6_e3m2fn e3m2fn"),
    floating("e2m3", 6, 4, 1, Encoding::finite, "float6_e2m3fn e2m3fn"),
    floating("e2m1", 4, 2, 1, Encoding::finite, "float4_e2m1fn e2m1fn"),
    integer("i8", 8, "int8"),
    integer("i16", 16, "int16"),
    integer("i32", 32, "int32"),
    integer("i64", 64, "int64"),
    integer("u8", 8, "uint8"),
    integer("u16", 16, "uint16"),
    integer("u32", 32, "uint32"),
    integer("u64", 64, "uint64"),
};

}  // namespace

double Format::to_double(Bits bits) const {
  const double size = is_finite(bits) ? std::ldexp(static_cast<double>(significand(bits)), gap_exponent(bits))
                      : is_nan(bits)  ? std::numeric_limits<double>::quiet_NaN()
                                      : std::numeric_limits<double>::infinity();
  return is_negative(bits) && (size != 0 || encoding != Encoding::unsigned_zero) ? -size : size;
}

std::span<const Format> all_formats() { return formats; }

const Format& find_format(std::string_view name) {
  const std::string word = fmt::format(" {} ", lower_case(name));
  std::vector<std::string> names;
  for (const Format& format : formats) {
    if (fmt::format(" {} {} ", format.name, format.aliases).contains(word)) return format;
    names.emplace_back(format.name);
  }
  throw unknown_name("format", name, names);
}

Signature Signature::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const Format& in = find_format(text.substr(0, colon));
  return {&in, colon == std::string_view::npos ? &in : &find_format(text.substr(colon + 1))};
}

Signature Signature::indexed() const {
  static constexpr auto indices = [] {
    std::array<Format, formats.size()> all{};
    for (size_t i = 0; i < all.size(); ++i) (all[i] = index_format).element = &formats[i];
    return all;
  }();
  return in->element != nullptr ? *this : Signature{&indices[static_cast<size_t>(in - formats.data())], out};
}

std::string Signature::name() const {
  if (in->element != nullptr) return Signature{in->element, out}.name();
  return in == out ? std::string(in->name) : fmt::format("{}:{}", in->name, out->name);
}

}  // namespace lastbit
