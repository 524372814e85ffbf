#include "harness/kernels/system.h"

#include <dlfcn.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

namespace lastbit::os {
namespace {

// A math library that calls its own exp() must not get the one that lastbit links. The address sanitizer
// cannot work that way.
#if defined(RTLD_DEEPBIND) && !defined(LASTBIT_SANITIZE)
constexpr int open_flags = RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND;
#else
constexpr int open_flags = RTLD_NOW | RTLD_LOCAL;
#endif

// macOS raises the second.
constexpr std::array fault_signals{SIGSEGV, SIGBUS};
bool (*active_mend)(const std::byte*) = nullptr;

void on_fault(int signal, siginfo_t* fault, void* /*context*/) {
  if (active_mend(static_cast<std::byte*>(fault->si_addr))) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

std::byte* reserve_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages != MAP_FAILED ? static_cast<std::byte*>(pages) : nullptr;
}

void release_pages(std::byte* pages, size_t size) { munmap(pages, size); }

bool set_access(std::byte* pages, size_t size, Access access) {
  return mprotect(pages, size,
                  std::array{PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE}[static_cast<size_t>(access)]) == 0;
}

void catch_faults(bool (*mend)(const std::byte*)) {
  static std::array<struct sigaction, fault_signals.size()> earlier;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  active_mend = mend;
  for (size_t i = 0; i < fault_signals.size(); ++i)
    mend != nullptr ? sigaction(fault_signals[i], &action, &earlier[i])
                    : sigaction(fault_signals[i], &earlier[i], nullptr);
}

void* open_library(const std::string& path, std::string& error) {
  void* library = dlopen(path.c_str(), open_flags);
  if (library == nullptr) error = dlerror();
  return library;
}

void* find_symbol(void* library, const std::string& name) { return dlsym(library, name.c_str()); }

std::string path_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fname : "";
}

#ifdef __APPLE__
// Libraries such as Accelerate are umbrellas over the ones that hold the code.
bool holds(void* /*library*/, const void* /*address*/) { return true; }

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  for (uint32_t i = 0; i < _dyld_image_count(); ++i) paths.emplace_back(_dyld_get_image_name(i));
  return paths;
}
#else
bool holds(void* library, const void* address) {
  return dlopen(path_of(address).c_str(), RTLD_LAZY | RTLD_NOLOAD) == library;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  const auto add = [](dl_phdr_info* library, size_t /*size*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}
#endif

ptrdiff_t send_quietly(int socket, const void* bytes, size_t size) {
  return send(socket, bytes, size, MSG_NOSIGNAL);
}

// macOS reports a hang-up only with an event, and then at every request too: hence the pause.
void wait_for_hangup(int descriptor) {
  for (pollfd peer{descriptor, POLLIN, 0}; poll(&peer, 1, 0) <= 0 || (peer.revents & POLLHUP) == 0;)
    poll(nullptr, 0, 200);
}

void prepare_to_serve() {
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
}

}  // namespace lastbit::os
