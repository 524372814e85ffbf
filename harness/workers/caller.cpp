#include "harness/workers/caller.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "oracles/support/error.h"

namespace lastbit {
namespace {

// Outputs start as this large finite number, so that one left unwritten is never an earlier right answer.
constexpr Bits filler(const Format& format) { return 0xdeadbeefdeadbeef >> (64 - format.width); }

template <class Visitor>
void with_elements(std::byte* array, const Format& format, Visitor visit) {
  if (format.width == 16) visit(reinterpret_cast<uint16_t*>(array));
  if (format.width == 32) visit(reinterpret_cast<uint32_t*>(array));
  if (format.width == 64) visit(reinterpret_cast<uint64_t*>(array));
}

}  // namespace

GuardedBuffer::GuardedBuffer()
    : page_(static_cast<size_t>(sysconf(_SC_PAGESIZE))),
      size_(std::max(page_, block_size * sizeof(Bits)) + 4 * page_),
      mapping_(static_cast<std::byte*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (mapping_ == MAP_FAILED || mprotect(mapping_ + page_, size_ - 2 * page_, PROT_READ | PROT_WRITE) != 0) {
    throw Error("cannot map a kernel's buffer: {}", std::strerror(errno));
  }
}

GuardedBuffer::~GuardedBuffer() { munmap(mapping_, size_); }

template <class Word>
void Caller<Word>::put_inputs(const InputBlock& inputs, uint32_t first_lane, uint32_t length) {
  with_elements(in_.data(), *formats_.in, [&]<class Element>(Element* array) {
    for (uint32_t i = 0; i < length; ++i)
      array[i] = static_cast<Element>(inputs[std::min(first_lane + i, inputs.count - 1)]);
  });
}

template <class Word>
const Word* Caller<Word>::call_block(const Kernel& kernel, const InputBlock& inputs) {
  // Anew for each kernel, since one may write to its input.
  if (inputs.listed == nullptr && inputs.count == block_size) {
    passes_.count_up(inputs.first, in_.data(), formats_.in->bytes());
  } else {
    put_inputs(inputs, 0, block_size);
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
  heartbeat_.length = length;
  with_elements(out_.data(), *formats_.out, [&]<class Element>(Element* array) {
    for (uint32_t lane = 0; lane < inputs.count; lane += length) {
      put_inputs(inputs, lane, length);
      std::fill_n(array, length, static_cast<Element>(filler(*formats_.out)));
      heartbeat_.around([&] { kernel.call(in_.data(), array, length); });
      for (uint32_t i = 0; i < std::min(length, inputs.count - lane); ++i)
        results[lane + i] = static_cast<Word>(array[i]);
    }
  });
}

template class Caller<uint32_t>;
template class Caller<uint64_t>;

}  // namespace lastbit
