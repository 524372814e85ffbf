#include "harness/workers/caller.h"

#include "harness/kernels/registers.h"

namespace lastbit {

template <class Word>
void Caller<Word>::put_inputs(const InputBlock& inputs, uint32_t begin, size_t length, std::byte* first,
                              size_t pitch) {
  const Format& in = *formats_.in;
  const size_t present = std::min<size_t>(length, inputs.count - begin);
  for (size_t argument = 0; argument < inputs.arity; ++argument) {
    const Column column = inputs.columns[argument];
    std::byte* start = first + argument * pitch * in.bytes();
    if (column.listed == nullptr && present == block_size && length == block_size && !in.is_translated()) {
      (column.step == 1 ? passes_.count_up : passes_.fill)(column.first, start, in.bytes());
      continue;
    }
    with_elements(start, in, [&]<class Element>(Element* array) {
      for (uint32_t i = 0; i < present; ++i)
        array[i] =
            static_cast<Element>(sizeof(Element) > 1 ? column[begin + i] : in.encode(column[begin + i]));
      std::fill(array + present, array + length, array[present - 1]);
    });
  }
}

template <class Word>
const Word* Caller<Word>::call_block(const Kernel& kernel, const InputBlock& inputs) {
  // Anew for each kernel, since one may write to its input.
  put_inputs(inputs, 0, block_size, in_.data(), block_size);
  passes_.fill(filler(*formats_.out), out_.data(), formats_.out->bytes());
  call_blocks(kernel, {{}, mode_, inputs.arity}, in_.data(), out_.data());
  return as_words(out_.data());
}

template <class Word>
void Caller<Word>::call_ahead(const Kernel& kernel, std::span<const InputBlock> blocks) {
  const Batch batch{{}, mode_, blocks[0].arity, static_cast<uint32_t>(blocks.size())};
  for (size_t i = 0; i < blocks.size(); ++i) {
    put_inputs(blocks[i], 0, block_size, kernel.own_in + i * block_size * formats_.in->bytes(),
               batch.elements());
    passes_.fill(filler(*formats_.out), kernel.own_out + i * block_size * formats_.out->bytes(),
                 formats_.out->bytes());
  }
  heartbeat_.activity.ahead = true;
  call_blocks(kernel, batch, kernel.own_in, kernel.own_out);
  heartbeat_.activity.ahead = false;
}

template <class Word>
void Caller<Word>::call_blocks(const Kernel& kernel, const Batch& batch, std::byte* in, std::byte* out) {
  heartbeat_.activity.layout = {};
  heartbeat_.activity.lane = 0;
  heartbeat_.around([&] {
    const uint64_t start = ticks();
    has_faults_ = kernel.call(batch, in, out, faults_.data());
    kernel_ticks_ += ticks() - start;
  });
}

template <class Word>
const Word* Caller<Word>::as_words(const std::byte* outputs) {
  if (formats_.out->bytes() == sizeof(Word)) return reinterpret_cast<const Word*>(outputs);
  passes_.widen(*formats_.out, outputs, widened_.data());
  return widened_.data();
}

template <class Word>
void Caller<Word>::call(const Kernel& kernel, const InputBlock& inputs, const Pass& pass, Word* results) {
  const uint32_t lanes = pass.end - pass.begin;
  Batch batch{pass.layout, mode_, inputs.arity, (lanes + pass.layout.length - 1) / pass.layout.length};
  batch.mode.flags = pass.flags;
  put_inputs(inputs, pass.begin, batch.elements(), in_.data(), batch.elements());
  const Format& out = *formats_.out;
  if (pass.layout == Layout()) passes_.fill(filler(out), out_.data(), out.bytes());
  heartbeat_.activity.layout = pass.layout;
  heartbeat_.around([&] { has_faults_ = kernel.call(batch, in_.data(), out_.data(), faults_.data()); });
  with_elements(out_.data(), out, [&]<class Element>(const Element* array) {
    for (uint32_t i = 0; i < lanes; ++i)
      results[pass.begin + i] = static_cast<Word>(sizeof(Element) > 1 ? array[i] : out.decode(array[i]));
  });
}

template class Caller<uint32_t>;
template class Caller<uint64_t>;

}  // namespace lastbit
