#include "oracles/formats/text.h"

#include <charconv>
#include <cstdlib>

#include "oracles/formats/rounding.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

bool looks_like_bits(std::string_view text) {
  return text.find("0x") != std::string_view::npos && text.find_first_of(".p") == std::string_view::npos;
}

}  // namespace

std::string to_hex(const Format& format, Bits bits) {
  return fmt::format("0x{:0{}x}", bits, format.width / 4);
}

std::string to_decimal(const Format& format, Bits bits) {
  const double value = format.to_double(bits);
  if (!format.is_finite(bits)) return fmt::format("{}", value);
  for (int digits = 1;; ++digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    // Through a double, so that 100 does not read 1e+02.
    if (parse_value(format, text) == bits) return fmt::format("{}", std::strtod(text.c_str(), nullptr));
  }
}

std::optional<Bits> parse_bits(const Format& format, std::string_view text) {
  if (!text.starts_with("0x")) return std::nullopt;
  Bits bits = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + 2, end, bits, 16);
  if (parsed.ec != std::errc() || parsed.ptr != end || bits > format.all_bits()) return std::nullopt;
  return bits;
}

Bits parse_value(const Format& format, std::string_view text) {
  const std::string lower = lower_case(text);
  if (looks_like_bits(lower)) {
    if (const auto bits = parse_bits(format, lower)) return *bits;
    throw Error("'{}' is not an {} bit pattern; a hex float needs an exponent, as in 0x1.8p3", text,
                format.name);
  }
  Real number(64);
  char* end = nullptr;
  const int ternary = mpfr_strtofr(number, lower.c_str(), &end, 0, MPFR_RNDN);
  if (lower.empty() || end != lower.c_str() + lower.size()) throw Error("'{}' is not a number", text);
  // The direction of the first rounding keeps the second from rounding twice.
  const int nudge = ternary == 0 ? 0 : (ternary > 0 ? -1 : 1);
  return round_to(format, number, nudge).bits;
}

}  // namespace lastbit
