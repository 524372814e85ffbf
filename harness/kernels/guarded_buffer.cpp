#include "harness/kernels/guarded_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "oracles/inputs/block.h"
#include "oracles/support/error.h"

namespace lastbit {

namespace {

// macOS raises the second.
constexpr std::array fault_signals{SIGSEGV, SIGBUS};
GuardWatch* active_watch = nullptr;

}  // namespace

GuardedBuffer::GuardedBuffer() : GuardedBuffer(2 * block_size * sizeof(Bits) * most_arguments) {}

GuardedBuffer::GuardedBuffer(size_t bytes)
    : page_(static_cast<size_t>(sysconf(_SC_PAGESIZE))),
      size_((bytes + page_ - 1) / page_ * page_ + 4 * page_),
      mapping_(static_cast<std::byte*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (mapping_ == MAP_FAILED || mprotect(mapping_ + page_, size_ - 2 * page_, PROT_READ | PROT_WRITE) != 0) {
    throw Error("cannot map a kernel's buffer: {}", std::strerror(errno));
  }
}

GuardedBuffer::~GuardedBuffer() { munmap(mapping_, size_); }

GuardWatch::GuardWatch(std::span<GuardedBuffer> buffers) : buffers_(buffers) {
  active_watch = this;
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  for (size_t i = 0; i < fault_signals.size(); ++i) sigaction(fault_signals[i], &action, &earlier_[i]);
}

GuardWatch::~GuardWatch() {
  for (size_t i = 0; i < fault_signals.size(); ++i) sigaction(fault_signals[i], &earlier_[i], nullptr);
}

void GuardWatch::on_fault(int signal, siginfo_t* fault, void* /*context*/) {
  const auto* address = static_cast<std::byte*>(fault->si_addr);
  for (size_t i = 0; i < 2 * active_watch->buffers_.size(); ++i) {
    const GuardedBuffer& buffer = active_watch->buffers_[i / 2];
    std::byte* guard = i % 2 == 0 ? buffer.mapping_ : buffer.end();
    const int count = active_watch->faults_[i];
    if (address < guard || address >= guard + buffer.page_ || count >= 2) continue;
    active_watch->faults_[i] = count + 1;
    mprotect(guard, buffer.page_, count == 0 ? PROT_READ : PROT_READ | PROT_WRITE);
    return;
  }
  // A crash like any other.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

GuardWatch::Touch GuardWatch::take() {
  int most = 0;
  for (size_t i = 0; i < 2 * buffers_.size(); ++i) {
    const int count = faults_[i];
    if (count == 0) continue;
    most = std::max(most, count);
    faults_[i] = 0;
    mprotect(i % 2 == 0 ? buffers_[i / 2].mapping_ : buffers_[i / 2].end(), buffers_[i / 2].page_, PROT_NONE);
  }
  return static_cast<Touch>(most);
}

}  // namespace lastbit
