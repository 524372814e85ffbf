// Feeds blocks to a kernel.
#pragma once

#include "harness/judge/passes.h"
#include "harness/kernels/guarded_buffer.h"
#include "harness/kernels/kernel.h"
#include "harness/workers/heartbeat.h"

namespace lastbit {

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
  void put_inputs(const InputBlock& inputs, uint32_t length);

  Lanes<Word> widened_{};
  GuardedBuffer in_;
  GuardedBuffer out_;
  Signature formats_;
  Heartbeat& heartbeat_;
  Passes<Word> passes_ = passes<Word>();
  uint64_t kernel_ticks_ = 0;
};

}  // namespace lastbit
