// Stateless pseudo-random bits. Stored reports depend on them, so they never change.
#pragma once

#include <cstdint>

namespace lastbit {

// The SplitMix64 output function.
constexpr uint64_t mix(uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

constexpr uint64_t mix(uint64_t key, uint64_t counter) { return mix(mix(key) + counter); }

}  // namespace lastbit
