// The connection to a process that serves kernels: lines of text over a socket, and arrays in shared memory.
// docs/development.md has the protocol.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/kernels/kernel.h"
#include "harness/workers/process.h"

namespace lastbit {

class Peer {
 public:
  // For each of the arguments, and the output.
  static constexpr size_t area_size = 4 << 20;

  // It starts Python, or without a command takes our standard input for a socket to lastbit's caller.
  explicit Peer(const std::vector<std::string>& command);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer();

  struct Reply {
    std::vector<std::string> words;
    bool changed_fp_state;
  };
  // If the other process has died, this one dies the same way.
  Reply ask(const std::string& request, const Mode& mode);

  [[nodiscard]] std::byte* out() const { return memory_ + first_area; }
  [[nodiscard]] std::byte* in() const { return out() + area_size; }
  [[nodiscard]] ptrdiff_t place_of(const std::byte* array) const { return array - memory_; }

  // Other memory, of at least this size. It lasts until the next is asked for.
  std::byte* tensor_memory(size_t size);

  std::string opened;  // The request that chose the kernel which it now serves.

 private:
  static constexpr size_t first_area = 4096;
  static constexpr size_t memory_size = first_area + (most_arguments + 1) * area_size;

  std::optional<std::vector<std::string>> exchange(std::string request);

  std::byte* share(const std::string& verb, size_t size);

  std::optional<Process> process_;
  int socket_ = 0;
  std::byte* memory_ = nullptr;
  std::span<std::byte> tensor_memory_;
};

}  // namespace lastbit
