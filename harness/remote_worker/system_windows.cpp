// harness/kernels/system.h on Windows.
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After windows.h, whose types it uses.
#include <psapi.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "harness/kernels/system.h"

namespace lastbit::os {
namespace {

bool (*active_mend)(const std::byte*) = nullptr;
int true_input = -1;
std::array<int, 2> input_pipe{};

LONG CALLBACK on_fault(EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
  const bool mended = record.ExceptionCode == EXCEPTION_ACCESS_VIOLATION && active_mend != nullptr &&
                      active_mend(reinterpret_cast<std::byte*>(record.ExceptionInformation[1]));
  return mended ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_CONTINUE_SEARCH;
}

// With the status that a shell gives the like signal, and without a debugger's dialogue.
LONG CALLBACK on_crash(EXCEPTION_POINTERS* exception) {
  const DWORD code = exception->ExceptionRecord->ExceptionCode;
  TerminateProcess(GetCurrentProcess(), 128 + (code == EXCEPTION_ILLEGAL_INSTRUCTION  ? SIGILL
                                               : code == EXCEPTION_INT_DIVIDE_BY_ZERO ? SIGFPE
                                                                                      : SIGSEGV));
  return EXCEPTION_EXECUTE_HANDLER;
}

HMODULE library_at(const void* address) {
  HMODULE library = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     static_cast<const char*>(address), &library);
  return library;
}

}  // namespace

size_t page_size() { return 4096; }

std::byte* reserve_pages(size_t size) {
  return static_cast<std::byte*>(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS));
}

void release_pages(std::byte* pages, size_t /*size*/) { VirtualFree(pages, 0, MEM_RELEASE); }

bool set_access(std::byte* pages, size_t size, Access access) {
  DWORD earlier = 0;
  return VirtualProtect(
             pages, size,
             std::array<DWORD, 3>{PAGE_NOACCESS, PAGE_READONLY, PAGE_READWRITE}[static_cast<size_t>(access)],
             &earlier) != 0;
}

void catch_faults(bool (*mend)(const std::byte*)) { active_mend = mend; }

void* open_library(const std::string& path, std::string& error) {
  const std::filesystem::path file = std::filesystem::path(path).make_preferred();
  // Its own folder is then searched for those that it depends on.
  HMODULE library =
      LoadLibraryExW(file.c_str(), nullptr, file.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (library == nullptr) error = std::system_category().message(static_cast<int>(GetLastError()));
  return library;
}

void* find_symbol(void* library, const std::string& name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name.c_str()));
}

std::string path_of(const void* address) {
  std::array<wchar_t, 4096> path{};
  HMODULE library = library_at(address);
  if (library != nullptr) GetModuleFileNameW(library, path.data(), path.size());
  return std::filesystem::path(path.data()).string();
}

bool holds(void* library, const void* address) { return library_at(address) == library; }

std::vector<std::string> loaded_libraries() {
  std::array<HMODULE, 1024> libraries{};
  DWORD size = 0;
  EnumProcessModules(GetCurrentProcess(), libraries.data(), sizeof libraries, &size);
  std::vector<std::string> paths;
  for (HMODULE library : libraries) {
    if (library != nullptr) paths.push_back(path_of(library));
  }
  return paths;
}

ptrdiff_t send_quietly(int socket, const void* bytes, size_t size) {
  return _write(socket, bytes, static_cast<unsigned>(size));
}

// Only reading tells that of every kind of stream, so this passes the requests on to a pipe.
void wait_for_hangup(int /*descriptor*/) {
  std::vector<char> part(1 << 16);
  for (int size = 0; (size = _read(true_input, part.data(), static_cast<unsigned>(part.size()))) > 0;)
    _write(input_pipe[1], part.data(), static_cast<unsigned>(size));
}

void prepare_to_serve() {
  for (const int stream : {0, 1}) _setmode(stream, _O_BINARY);
  true_input = _dup(0);
  _pipe(input_pipe.data(), 1 << 16, _O_BINARY);
  _dup2(input_pipe[0], 0);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  AddVectoredExceptionHandler(1, on_fault);
  SetUnhandledExceptionFilter(on_crash);
}

}  // namespace lastbit::os
