// Feeds blocks to a kernel.
#pragma once

#include "harness/judge/passes.h"
#include "harness/kernels/guarded_buffer.h"
#include "harness/kernels/kernel.h"
#include "harness/workers/heartbeat.h"

namespace lastbit {

// Some lanes of a block, in consecutive arrays of one layout. The last is filled up with the lanes that
// follow, or with the block's last input.
struct Pass {
  Layout layout{};
  uint32_t begin = 0;
  uint32_t end = block_size;
  bool flags = false;
};

template <class Word>
class Caller {
 public:
  Caller(Signature formats, Mode mode, Heartbeat& heartbeat)
      : formats_(formats), mode_(mode), heartbeat_(heartbeat) {
    mode_.flags = false;
  }

  // One call with a full block. The results last until the next call.
  const Word* call_block(const Kernel& kernel, const InputBlock& inputs);
  // Several at once, for a kernel that has its own arrays, and then the results of each.
  void call_ahead(const Kernel& kernel, std::span<const InputBlock> blocks);
  const Word* results_ahead(const Kernel& kernel, size_t block) {
    return as_words(kernel.own_out + block * block_size * formats_.out->bytes());
  }

  // The results go to their lanes.
  void call(const Kernel& kernel, const InputBlock& inputs, const Pass& pass, Word* results);
  // Of the latest of these, from its first lane on. Null if there are none.
  [[nodiscard]] const Faults* faults() const { return has_faults_ ? faults_.data() : nullptr; }

  // Of whole blocks alone.
  [[nodiscard]] uint64_t kernel_ticks() const { return kernel_ticks_; }

 private:
  void put_inputs(const InputBlock& inputs, uint32_t begin, size_t length, std::byte* first, size_t pitch);
  void call_blocks(const Kernel& kernel, const Batch& batch, std::byte* in, std::byte* out);
  const Word* as_words(const std::byte* outputs);

  Lanes<Word> widened_{};
  std::array<Faults, largest_batch> faults_{};
  bool has_faults_ = false;
  GuardedBuffer in_;
  GuardedBuffer out_;
  Signature formats_;
  Mode mode_;
  Heartbeat& heartbeat_;
  Passes<Word> passes_ = passes<Word>(*formats_.out);
  uint64_t kernel_ticks_ = 0;
};

}  // namespace lastbit
