// The memory that kernels are given, apart from the judge's.
#pragma once

#include "oracles/formats/format.h"

namespace lastbit {

// Outputs start as this large finite number, so that one left unwritten is never an earlier right answer.
constexpr Bits filler(const Format& format) { return 0xdeadbeefdeadbeef >> (64 - format.width); }

// Room for two blocks with a spare page on each side, between pages that fault: a small overrun harms
// nothing, and a large one is a crash.
class GuardedBuffer {
 public:
  GuardedBuffer();
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  [[nodiscard]] std::byte* data() const { return mapping_ + 2 * page_; }

 private:
  size_t page_;
  size_t size_;
  std::byte* mapping_;
};

// Calls `visit` with the array as one of the format's unsigned integers.
template <class Visitor>
auto with_elements(std::byte* array, const Format& format, Visitor visit) {
  if (format.width == 16) return visit(reinterpret_cast<uint16_t*>(array));
  if (format.width == 32) return visit(reinterpret_cast<uint32_t*>(array));
  return visit(reinterpret_cast<uint64_t*>(array));
}

}  // namespace lastbit
