// Values as people type and read them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "oracles/formats/input.h"

namespace lastbit {

// Lower case, padded to the format's width: "0x3f800000".
std::string to_hex(const Format& format, Bits bits);

// The shortest decimal that reads back as the same value.
std::string to_decimal(const Format& format, Bits bits);

// The arguments, separated by commas.
std::string to_hex(const Format& format, const Input& input, size_t arity);
std::string to_decimal(const Format& format, const Input& input, size_t arity);

// "0x" and hex digits alone, if they fit the format.
std::optional<Bits> parse_bits(const Format& format, std::string_view text);

// A bit pattern, or else a decimal or hex float, "inf" or "nan", rounded once to the nearest value. One that
// a format without infinity cannot reach, or a fraction for an integer, is an error unless the nearest will
// do.
Bits parse_value(const Format& format, std::string_view text, bool nearest_will_do = false);

}  // namespace lastbit
