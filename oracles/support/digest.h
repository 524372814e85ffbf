// 128-bit hashes that can be added, so that parts may be hashed in any order.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace lastbit {

struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  Digest& operator+=(const Digest& other) {
    low += other.low;
    high += other.high;
    return *this;
  }
  bool operator==(const Digest&) const = default;
  [[nodiscard]] std::string hex() const;
};

Digest digest_bytes(std::span<const std::byte> bytes);

template <class Range>
Digest digest_of(const Range& values) {
  return digest_bytes(std::as_bytes(std::span(values)));
}

}  // namespace lastbit
