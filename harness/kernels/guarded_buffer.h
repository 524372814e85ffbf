// The memory that kernels are given, apart from the judge's.
#pragma once

#include <array>
#include <csignal>
#include <span>
#include <utility>

#include "oracles/formats/format.h"

namespace lastbit {

// Outputs start as this large finite number, so that one left unwritten is never an earlier right answer.
constexpr Bits filler(const Format& format) { return 0xdeadbeefdeadbeef >> (64 - 8 * format.bytes()); }

// Room for a batch with a spare page on each side, between pages that fault: a small overrun harms nothing,
// and a large one is a crash.
class GuardedBuffer {
 public:
  GuardedBuffer();
  explicit GuardedBuffer(size_t bytes);
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer(GuardedBuffer&& other) noexcept
      : page_(other.page_), size_(std::exchange(other.size_, 0)), mapping_(other.mapping_) {}
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  [[nodiscard]] std::byte* data() const { return mapping_ + 2 * page_; }
  // Against the guards.
  [[nodiscard]] std::byte* begin() const { return mapping_ + page_; }
  [[nodiscard]] std::byte* end() const { return mapping_ + size_ - page_; }

 private:
  friend class GuardWatch;

  size_t page_;
  size_t size_;
  std::byte* mapping_;
};

// While it lasts, touching a guard is no crash: the page opens for reading, then for writing, and the kernel
// goes on.
class GuardWatch {
 public:
  explicit GuardWatch(std::span<GuardedBuffer> buffers);
  GuardWatch(const GuardWatch&) = delete;
  GuardWatch& operator=(const GuardWatch&) = delete;
  ~GuardWatch();

  enum class Touch { none, read, written };
  // Since it was last asked. It closes the guards again.
  Touch take();

 private:
  static bool open_guard(const std::byte* address);

  std::span<GuardedBuffer> buffers_;
  std::array<volatile std::sig_atomic_t, 160> faults_{};  // For each guard.
};

// Calls `visit` with the array as one of the format's unsigned integers.
template <class Visitor>
auto with_elements(std::byte* array, const Format& format, Visitor visit) {
  if (format.bytes() == 1) return visit(reinterpret_cast<uint8_t*>(array));
  if (format.bytes() == 2) return visit(reinterpret_cast<uint16_t*>(array));
  if (format.bytes() == 4) return visit(reinterpret_cast<uint32_t*>(array));
  return visit(reinterpret_cast<uint64_t*>(array));
}

}  // namespace lastbit
