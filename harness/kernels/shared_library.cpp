#include "harness/kernels/shared_library.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <map>

#include "harness/kernels/host.h"
#include "harness/kernels/system.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

// glibc says "No such file" of a library for another machine.
void check_architecture(const std::string& path) {
  std::array<char, 20> header{};
  std::ifstream(path, std::ios::binary).read(header.data(), header.size());
  if (std::string_view(header.data(), 4) != "\177ELF") return;
  const std::map<int, std::string> machines{{3, "i386"},    {21, "ppc64"},  {40, "arm"},
                                            {62, "x86_64"}, {183, "arm64"}, {243, "riscv"}};
  const auto known = machines.find(static_cast<unsigned char>(header[18]));
  const std::string machine = known != machines.end() ? known->second : "unknown";
  if (machine != this_host().arch) {
    throw Error("{} is built for another architecture ({}); this machine is {}", path, machine,
                this_host().arch);
  }
}

void* open_library(const std::string& name) {
  // The loader does not look for a bare name in the current folder.
  const std::string path =
      std::filesystem::is_regular_file(name) ? std::filesystem::absolute(name).string() : name;
  std::string reason;
  if (void* handle = os::open_library(path, reason)) return handle;
  check_architecture(name);
  throw Error("cannot load {}: {}", name,
              reason.starts_with(path + ": ") ? reason.substr(path.size() + 2) : reason);
}

}  // namespace

SharedLibrary::SharedLibrary(std::string name) : name_(std::move(name)), handle_(open_library(name_)) {}

void* SharedLibrary::find(const std::string& symbol) const { return os::find_symbol(handle_, symbol); }

void* SharedLibrary::own_symbol(const std::string& symbol) const {
  void* address = find(symbol);
  if (address == nullptr)
    throw Error("{} has no symbol '{}'; a C++ function needs extern \"C\"", name_, symbol);
  if (!os::holds(handle_, address))
    throw Error("{} has no symbol '{}' of its own; to measure the one that it imports, use --lib {}", name_,
                symbol, os::path_of(address));
  return address;
}

}  // namespace lastbit
