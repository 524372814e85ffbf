// The code under test, behind one interface however it was found.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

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

struct Library {
  std::string path;  // As the loader resolved it.
  std::vector<Kernel> kernels;
};

// Runs the library's code, so only workers call it.
Library load(const Source& source);

}  // namespace lastbit
