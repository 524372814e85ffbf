// The machine on which kernels ran.
#pragma once

#include <string>

namespace lastbit {

struct Host {
  std::string arch;
  std::string cpu;
  std::string os;
  bool emulated = false;

  bool operator==(const Host&) const = default;
};

}  // namespace lastbit
