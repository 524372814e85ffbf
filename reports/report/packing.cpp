#include "reports/report/packing.h"

#include <zstd.h>

#include <algorithm>
#include <array>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr size_t largest_contents = 16 << 20;
constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

Error damaged() { return Error("its packed data is damaged"); }

// Regroups a stream of `from`-bit values as `to`-bit ones. Bits that are left over are padded or dropped.
std::string regroup(std::string_view values, int from, int to) {
  std::string groups;
  uint32_t held = 0;
  int count = 0;
  for (const char value : values) {
    held = held << from | static_cast<uint8_t>(value);
    for (count += from; count >= to;) groups += static_cast<char>(held >> (count -= to) & ((1U << to) - 1));
  }
  if (count > 0 && to < from) groups += static_cast<char>(held << (to - count) & ((1U << to) - 1));
  return groups;
}

std::string to_base64(std::string_view bytes) {
  std::string text = regroup(bytes, 8, 6);
  for (char& digit : text) digit = base64_digits[static_cast<size_t>(digit)];
  return text.append((4 - text.size() % 4) % 4, '=');
}

std::string from_base64(std::string_view text) {
  std::string digits(text.substr(0, text.find('=')));
  for (char& digit : digits) {
    const size_t value = base64_digits.find(digit);
    if (value == std::string_view::npos) throw damaged();
    digit = static_cast<char>(value);
  }
  return regroup(digits, 6, 8);
}

}  // namespace

std::string pack_bytes(std::span<const uint8_t> bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 6));
  return to_base64(frame);
}

std::vector<uint8_t> unpack_bytes(std::string_view text) {
  const std::string frame = from_base64(text);
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > largest_contents) throw damaged();
  std::vector<uint8_t> bytes(size);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) throw damaged();
  return bytes;
}

std::string pack_numbers(std::span<const uint64_t> numbers) {
  std::vector<uint8_t> bytes;
  for (const uint64_t number : numbers) {
    uint64_t rest = number << 1 ^ (0 - (number >> 63));
    for (; rest >= 0x80; rest >>= 7) bytes.push_back(static_cast<uint8_t>(rest | 0x80));
    bytes.push_back(static_cast<uint8_t>(rest));
  }
  return pack_bytes(bytes);
}

std::vector<uint64_t> unpack_numbers(std::string_view text) {
  const std::vector<uint8_t> bytes = unpack_bytes(text);
  std::vector<uint64_t> numbers;
  uint64_t number = 0;
  int shift = 0;
  for (const uint8_t byte : bytes) {
    if (shift > 63) throw damaged();
    number |= uint64_t{byte & 0x7fU} << shift;
    shift += 7;
    if (byte >= 0x80) continue;
    numbers.push_back(number >> 1 ^ (0 - (number & 1)));
    number = 0;
    shift = 0;
  }
  if (shift != 0) throw damaged();
  return numbers;
}

}  // namespace lastbit
