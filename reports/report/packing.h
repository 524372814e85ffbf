// Long lists of mostly small numbers as JSON strings: zigzag LEB128, then zstd, then base64.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lastbit {

std::string pack_numbers(std::span<const uint64_t> numbers);

// Throws on damaged text, or on more than 16 MiB of numbers.
std::vector<uint64_t> unpack_numbers(std::string_view text);

// The last two steps alone.
std::string pack_bytes(std::span<const uint8_t> bytes);
std::vector<uint8_t> unpack_bytes(std::string_view text);

}  // namespace lastbit
