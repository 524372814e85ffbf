#include "oracles/formats/text.h"

#include <charconv>
#include <cstdlib>

#include "oracles/formats/rounding.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

bool looks_like_bits(std::string_view text) {
  return text.contains("0x") && text.find_first_of(".p") == std::string_view::npos;
}

}  // namespace

std::string to_hex(const Format& format, Bits bits) {
  return fmt::format("0x{:0{}x}", format.encode(bits), (format.stored_width() + 3) / 4);
}

std::string to_decimal(const Format& format, Bits bits) {
  if (format.element != nullptr) {
    return fmt::format("{}#{}[{}]",
                       family_names[std::min<size_t>(format.binade(bits), family_names.size() - 1)],
                       format.fraction(bits) >> trial_shift, bits % (Bits{1} << trial_shift));
  }
  if (format.is_integer())
    return fmt::format("{}{}", format.is_negative(bits) ? "-" : "", format.magnitude(bits));
  if (format.is_nan(bits)) return "nan";
  const double value = format.to_double(bits);
  // The shortest decimal would give 448 as 450, and 96 as 100.
  if (!format.is_finite(bits) || format.bytes() == 1) return fmt::format("{}", value);
  for (int digits = 1;; ++digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    // Through a double, so that 100 does not read 1e+02.
    if (parse_value(format, text) == bits) return fmt::format("{}", std::strtod(text.c_str(), nullptr));
  }
}

std::string to_hex(const Format& format, const Input& input, size_t arity) {
  std::string text = to_hex(format, input.x());
  for (const Bits bits : std::span(input.arguments).subspan(1, arity - 1))
    text.append(",").append(to_hex(format, bits));
  return text;
}

std::string to_decimal(const Format& format, const Input& input, size_t arity) {
  std::string text = to_decimal(format, input.x());
  for (const Bits bits : std::span(input.arguments).subspan(1, arity - 1))
    text.append(", ").append(to_decimal(format, bits));
  return text;
}

std::optional<Bits> parse_bits(const Format& format, std::string_view text) {
  if (!text.starts_with("0x")) return std::nullopt;
  Bits bits = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + 2, end, bits, 16);
  if (parsed.ec != std::errc() || parsed.ptr != end || (bits >> 1) >> (format.stored_width() - 1) != 0)
    return std::nullopt;
  return format.decode(bits);
}

Bits parse_value(const Format& format, std::string_view text, bool nearest_will_do) {
  const std::string lower = lower_case(text);
  if (looks_like_bits(lower)) {
    if (const auto bits = parse_bits(format, lower)) return *bits;
    throw Error("'{}' is not an {} bit pattern; a hex float needs an exponent, as in 0x1.8p3", text,
                format.name);
  }
  Real number(128);
  char* end = nullptr;
  const int ternary = mpfr_strtofr(number, lower.c_str(), &end, 0, MPFR_RNDN);
  if (lower.empty() || end != lower.c_str() + lower.size()) throw Error("'{}' is not a number", text);
  // The direction of the first rounding keeps the second from rounding twice.
  const int nudge = ternary == 0 ? 0 : (ternary > 0 ? -1 : 1);
  const Rounded rounded =
      round_to(format, number, nudge, {Rounding::nearest, false, nearest_will_do && !format.has_infinity()});
  const bool lost = mpfr_nan_p(number) == 0 &&
                    (format.is_nan(rounded.bits) || (mpfr_inf_p(number) != 0 && !format.has_infinity()));
  if (!rounded.defined || (!nearest_will_do && (lost || (format.is_integer() && rounded.side != 0))))
    throw Error("{} has no value '{}'", format.name, text);
  return rounded.bits;
}

}  // namespace lastbit
