// Loads kernels into this process.
#pragma once

#include "harness/kernels/guarded_buffer.h"
#include "harness/kernels/kernel.h"

namespace lastbit {

class LocalMachine final : public Machine {
 public:
  MachineInfo info() override;
  const Library& library(const Source& source) override;

 private:
  void add_call_parts(Kernel& kernel);

  std::map<std::string, Library> libraries_;
  GuardedBuffer in_;
  GuardedBuffer out_;
};

}  // namespace lastbit
