#include "harness/kernels/shared_library.h"

#include <dlfcn.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <map>

#include "harness/kernels/host.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

// A math library that calls its own exp() must not get the one that lastbit links. The address sanitizer
// cannot work that way.
#if defined(RTLD_DEEPBIND) && !defined(LASTBIT_SANITIZE)
constexpr int open_flags = RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND;
#else
constexpr int open_flags = RTLD_NOW | RTLD_LOCAL;
#endif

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
  if (void* handle = dlopen(path.c_str(), open_flags)) return handle;
  const std::string reason = dlerror();
  check_architecture(name);
  throw Error("cannot load {}: {}", name,
              reason.starts_with(path + ": ") ? reason.substr(path.size() + 2) : reason);
}

}  // namespace

SharedLibrary::SharedLibrary(std::string name) : name_(std::move(name)), handle_(open_library(name_)) {}

void* SharedLibrary::find(const std::string& symbol) const { return dlsym(handle_, symbol.c_str()); }

void* SharedLibrary::own_symbol(const std::string& symbol) const {
  void* address = find(symbol);
  if (address == nullptr)
    throw Error("{} has no symbol '{}'; a C++ function needs extern \"C\"", name_, symbol);
#ifndef __APPLE__  // There, libraries such as Accelerate are umbrellas over the ones that hold the code.
  const std::string owner = path_of(address);
  if (dlopen(owner.c_str(), RTLD_LAZY | RTLD_NOLOAD) != handle_) {
    throw Error("{} has no symbol '{}' of its own; to measure the one that it imports, use --lib {}", name_,
                symbol, owner);
  }
#endif
  return address;
}

std::string SharedLibrary::path_of(const void* symbol) {
  Dl_info info{};
  return dladdr(symbol, &info) != 0 ? info.dli_fname : "";
}

}  // namespace lastbit
