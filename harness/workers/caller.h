// Feeds a kernel from buffers of its own, apart from the judge's memory.
#pragma once

#include "harness/judge/passes.h"
#include "harness/kernels/kernel.h"
#include "harness/workers/heartbeat.h"

namespace lastbit {

// A block's room with a spare page on each side, between pages that fault: a small overrun harms nothing, and
// a large one is a crash.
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

template <class Word>
class Caller {
 public:
  Caller(Signature formats, Heartbeat& heartbeat) : formats_(formats), heartbeat_(heartbeat) {}

  // One call with a full block; a short one is padded with its last input. The results last until the next
  // call.
  const Word* call_block(const Kernel& kernel, const InputBlock& inputs);

  // As many calls of this length as the block needs.
  void call_in_parts(const Kernel& kernel, const InputBlock& inputs, uint32_t length, Word* results);

  // Of call_block alone.
  [[nodiscard]] uint64_t kernel_ticks() const { return kernel_ticks_; }

 private:
  void put_inputs(const InputBlock& inputs, uint32_t first_lane, uint32_t length);

  Lanes<Word> widened_{};
  GuardedBuffer in_;
  GuardedBuffer out_;
  Signature formats_;
  Heartbeat& heartbeat_;
  Passes<Word> passes_ = passes<Word>();
  uint64_t kernel_ticks_ = 0;
};

}  // namespace lastbit
