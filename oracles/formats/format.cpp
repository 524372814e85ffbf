#include "oracles/formats/format.h"

#include <array>
#include <cmath>
#include <limits>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr std::array formats{
    Format{"f64", 64, 53, "float64 fp64 double binary64"},
    Format{"f32", 32, 24, "float32 fp32 float single binary32"},
    Format{"f16", 16, 11, "float16 fp16 half binary16"},
    Format{"bf16", 16, 8, "bfloat16"},
};

}  // namespace

double Format::to_double(Bits bits) const {
  if (is_nan(bits)) return std::numeric_limits<double>::quiet_NaN();
  const double size = is_finite(bits) ? std::ldexp(static_cast<double>(significand(bits)), gap_exponent(bits))
                                      : std::numeric_limits<double>::infinity();
  return is_negative(bits) ? -size : size;
}

std::span<const Format> all_formats() { return formats; }

const Format& find_format(std::string_view name) {
  const std::string word = fmt::format(" {} ", lower_case(name));
  std::vector<std::string> names;
  for (const Format& format : formats) {
    if (fmt::format(" {} {} ", format.name, format.aliases).find(word) != std::string::npos) return format;
    names.emplace_back(format.name);
  }
  throw unknown_name("format", name, names);
}

Signature Signature::parse(std::string_view text) {
  const size_t colon = text.find(':');
  const Format& in = find_format(text.substr(0, colon));
  return {&in, colon == std::string_view::npos ? &in : &find_format(text.substr(colon + 1))};
}

std::string Signature::name() const {
  return in == out ? std::string(in->name) : fmt::format("{}:{}", in->name, out->name);
}

}  // namespace lastbit
