// Kernels that cannot be loaded: a Python function, or a closure in the program that started lastbit.
#pragma once

#include <map>

#include "harness/served/peer.h"

namespace lastbit {

class ServedKernels {
 public:
  const Library& library(const Source& source);

  std::string launcher;

 private:
  std::map<std::string, Peer> peers_;  // By interpreter.
  std::map<std::vector<uint8_t>, Library> libraries_;
};

}  // namespace lastbit
