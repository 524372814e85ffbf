#include "harness/workers/caller.h"

#include "harness/kernels/registers.h"

namespace lastbit {

template <class Word>
void Caller<Word>::put_inputs(const InputBlock& inputs, uint32_t begin, size_t length) {
  const Format& in = *formats_.in;
  const size_t present = std::min<size_t>(length, inputs.count - begin);
  for (size_t argument = 0; argument < inputs.arity; ++argument) {
    const Column column = inputs.columns[argument];
    std::byte* start = in_.data() + argument * length * in.bytes();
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
  put_inputs(inputs, 0, block_size);
  passes_.fill(filler(*formats_.out), out_.data(), formats_.out->bytes());
  heartbeat_.activity.layout = {};
  heartbeat_.activity.lane = 0;
  heartbeat_.around([&] {
    const uint64_t start = ticks();
    has_faults_ = kernel.call({{}, mode_, inputs.arity}, in_.data(), out_.data(), faults_.data());
    kernel_ticks_ += ticks() - start;
  });
  if (formats_.out->bytes() == sizeof(Word)) return reinterpret_cast<const Word*>(out_.data());
  passes_.widen(*formats_.out, out_.data(), widened_.data());
  return widened_.data();
}

template <class Word>
void Caller<Word>::call(const Kernel& kernel, const InputBlock& inputs, const Pass& pass, Word* results) {
  const uint32_t lanes = pass.end - pass.begin;
  Batch batch{pass.layout, mode_, inputs.arity, (lanes + pass.layout.length - 1) / pass.layout.length};
  batch.mode.flags = pass.flags;
  put_inputs(inputs, pass.begin, batch.elements());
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
