// Puts a batch's arrays where its layout says, calls a loaded kernel on them, and watches what it does around
// them.
#pragma once

#include "harness/kernels/guarded_buffer.h"
#include "harness/kernels/kernel.h"

namespace lastbit {

struct Arrays {
  std::array<void*, most_arguments> in;  // Those past the op's arity repeat the first.
  void* out;
  size_t length;
  ptrdiff_t stride = 1;
};

using KernelCall = std::function<void(const Arrays&)>;

class Stage {
 public:
  // The kernel lasts as long as the stage.
  Kernel present(const KernelInfo& info, KernelCall call);

 private:
  // One for each argument, and the last for the output.
  std::array<GuardedBuffer, most_arguments + 1> buffers_;
};

}  // namespace lastbit
