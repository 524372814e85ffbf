#include "harness/kernels/guarded_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "oracles/inputs/block.h"
#include "oracles/support/error.h"

namespace lastbit {

GuardedBuffer::GuardedBuffer()
    : page_(static_cast<size_t>(sysconf(_SC_PAGESIZE))),
      size_(2 * std::max(page_, block_size * sizeof(Bits)) + 4 * page_),
      mapping_(static_cast<std::byte*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (mapping_ == MAP_FAILED || mprotect(mapping_ + page_, size_ - 2 * page_, PROT_READ | PROT_WRITE) != 0) {
    throw Error("cannot map a kernel's buffer: {}", std::strerror(errno));
  }
}

GuardedBuffer::~GuardedBuffer() { munmap(mapping_, size_); }

}  // namespace lastbit
