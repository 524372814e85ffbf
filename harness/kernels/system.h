// What loading and calling kernels needs of the operating system. Windows has its own, for lastbit-worker
// alone.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lastbit::os {

enum class Access { none, read, write };

size_t page_size();
// Without access. Null if there is no room.
std::byte* reserve_pages(size_t size);
void release_pages(std::byte* pages, size_t size);
bool set_access(std::byte* pages, size_t size, Access access);

// Until it is given null. If `mend` returns true the access is tried again, and if not it is a crash.
void catch_faults(bool (*mend)(const std::byte* address));

// Null, and the reason in `error`, if it cannot be loaded.
void* open_library(const std::string& path, std::string& error);
void* find_symbol(void* library, const std::string& name);
// Empty if no library holds the address.
std::string path_of(const void* address);
// Whether the library holds it, and not one that it depends on.
bool holds(void* library, const void* address);
std::vector<std::string> loaded_libraries();

// As write() to a socket, but a closed one raises no signal.
ptrdiff_t send_quietly(int socket, const void* bytes, size_t size);
// Returns once the other end has gone.
void wait_for_hangup(int descriptor);
// Has the standard streams carry bytes, and a crash end the process as it does on Unix.
void prepare_to_serve();

}  // namespace lastbit::os
