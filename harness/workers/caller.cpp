#include "harness/workers/caller.h"

#include <algorithm>

namespace lastbit {

template <class Word>
void Caller<Word>::put_inputs(const InputBlock& inputs, uint32_t length) {
  with_elements(in_.data(), *formats_.in, [&]<class Element>(Element* array) {
    for (uint32_t i = 0; i < length; ++i)
      array[i] = static_cast<Element>(inputs[std::min(i, inputs.count - 1)]);
  });
}

template <class Word>
const Word* Caller<Word>::call_block(const Kernel& kernel, const InputBlock& inputs) {
  // Anew for each kernel, since one may write to its input.
  if (inputs.listed == nullptr && inputs.count == block_size) {
    passes_.count_up(inputs.first, in_.data(), formats_.in->bytes());
  } else {
    put_inputs(inputs, block_size);
  }
  passes_.fill(filler(*formats_.out), out_.data(), formats_.out->bytes());

  heartbeat_.length = block_size;
  heartbeat_.around([&] {
    const uint64_t start = ticks();
    kernel.call(in_.data(), out_.data(), block_size);
    kernel_ticks_ += ticks() - start;
  });
  if (formats_.out->bytes() == sizeof(Word)) return reinterpret_cast<const Word*>(out_.data());
  passes_.widen(reinterpret_cast<const uint16_t*>(out_.data()), widened_.data());
  return widened_.data();
}

template <class Word>
void Caller<Word>::call_in_parts(const Kernel& kernel, const InputBlock& inputs, uint32_t length,
                                 Word* results) {
  const uint32_t parts = (inputs.count + length - 1) / length;
  put_inputs(inputs, parts * length);
  heartbeat_.length = length;
  heartbeat_.around([&] { kernel.call_parts(in_.data(), out_.data(), length, parts); });
  with_elements(out_.data(), *formats_.out, [&](const auto* array) {
    for (uint32_t lane = 0; lane < inputs.count; ++lane) results[lane] = static_cast<Word>(array[lane]);
  });
}

template class Caller<uint32_t>;
template class Caller<uint64_t>;

}  // namespace lastbit
