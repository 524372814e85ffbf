#include "harness/kernels/guarded_buffer.h"

#include "harness/kernels/system.h"
#include "oracles/inputs/block.h"
#include "oracles/support/error.h"

namespace lastbit {

namespace {

GuardWatch* active_watch = nullptr;

}  // namespace

GuardedBuffer::GuardedBuffer() : GuardedBuffer(2 * block_size * sizeof(Bits) * most_arguments) {}

GuardedBuffer::GuardedBuffer(size_t bytes)
    : page_(os::page_size()),
      size_((bytes + page_ - 1) / page_ * page_ + 4 * page_),
      mapping_(os::reserve_pages(size_)) {
  if (mapping_ == nullptr || !os::set_access(begin(), size_ - 2 * page_, os::Access::write))
    throw Error("there is no memory for a kernel's {} bytes", bytes);
}

GuardedBuffer::~GuardedBuffer() {
  if (size_ > 0) os::release_pages(mapping_, size_);
}

GuardWatch::GuardWatch(std::span<GuardedBuffer> buffers) : buffers_(buffers) {
  active_watch = this;
  os::catch_faults(open_guard);
}

GuardWatch::~GuardWatch() { os::catch_faults(nullptr); }

bool GuardWatch::open_guard(const std::byte* address) {
  for (size_t i = 0; i < 2 * active_watch->buffers_.size(); ++i) {
    const GuardedBuffer& buffer = active_watch->buffers_[i / 2];
    std::byte* guard = i % 2 == 0 ? buffer.mapping_ : buffer.end();
    const int count = active_watch->faults_[i];
    if (address < guard || address >= guard + buffer.page_ || count >= 2) continue;
    active_watch->faults_[i] = count + 1;
    return os::set_access(guard, buffer.page_, count == 0 ? os::Access::read : os::Access::write);
  }
  return false;
}

GuardWatch::Touch GuardWatch::take() {
  int most = 0;
  for (size_t i = 0; i < 2 * buffers_.size(); ++i) {
    const int count = faults_[i];
    if (count == 0) continue;
    most = std::max(most, count);
    faults_[i] = 0;
    os::set_access(i % 2 == 0 ? buffers_[i / 2].mapping_ : buffers_[i / 2].end(), buffers_[i / 2].page_,
                   os::Access::none);
  }
  return static_cast<Touch>(most);
}

}  // namespace lastbit
