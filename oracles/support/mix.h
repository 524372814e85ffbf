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

// Maps random bits to a number below `count`.
constexpr uint64_t below(uint64_t count, uint64_t random) {
  return static_cast<uint64_t>(__uint128_t{random} * count >> 64);
}

// Draw one number in a statement: the order in which a call's arguments are evaluated varies.
class Random {
 public:
  explicit constexpr Random(uint64_t key) : counter_(mix(key)) {}
  constexpr uint64_t bits() { return mix(counter_++); }
  constexpr uint64_t below(uint64_t count) { return lastbit::below(count, bits()); }
  constexpr int from(int low, int high) {
    return low + static_cast<int>(below(static_cast<uint64_t>(high - low) + 1));
  }

 private:
  uint64_t counter_;
};

}  // namespace lastbit
