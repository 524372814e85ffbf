// The code under test, behind one interface however it was found and wherever it runs.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "reports/report/host.h"

namespace lastbit {

struct KernelInfo {
  std::string name;
  std::string op;
  std::string format;
  std::string features{};  // Needed beyond those of its source.
  std::string library{};
  uint32_t length_multiple = 1;
  bool has_tail = true;  // False if our own loop makes the array.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, name, op, format, features, library, length_multiple, has_tail)

// Both arrays have at least 64 spare bytes at their ends.
using KernelCall = std::function<void(void* in, void* out, size_t length)>;

struct Kernel {
  KernelInfo info;
  KernelCall call;
  // Makes `count` calls of one length, on the consecutive parts of the arrays. Each part is copied to the
  // start of an aligned buffer.
  std::function<void(const void* in, void* out, size_t length, size_t count)> call_parts{};
};

// A shared library: a module, or with `symbol` one function of any library.
struct Source {
  std::string library;
  std::string target = "native";
  std::string variant{};
  std::string features{};
  std::string compiler{};
  std::string flags{};

  std::string symbol{};
  std::string call{};
  KernelInfo symbol_info{};
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, library, target, variant, features, compiler, flags, symbol, call,
                                   symbol_info)

struct Description {
  std::string file;
  std::string hash;
  std::vector<KernelInfo> kernels;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, file, hash, kernels)

struct Library {
  Description description;
  std::vector<Kernel> kernels;
};

struct MachineInfo {
  Host host;
  std::map<std::string, bool>
      features;  // All that lastbit knows of its architecture, and whether it has them.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Host, arch, cpu, os, emulated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MachineInfo, host, features)

// Where kernels run: this process, or one behind a launcher.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual MachineInfo info() = 0;
  // Runs the library's code. It stays loaded as long as the machine lasts.
  virtual const Library& library(const Source& source) = 0;
};

}  // namespace lastbit
