#include "harness/served/peer.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cfenv>
#include <filesystem>

#include "harness/kernels/registers.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr size_t environment_after = 1024;
static_assert(sizeof(std::fenv_t) <= environment_after);

}  // namespace

Peer::Peer(const std::vector<std::string>& command) {
  if (!command.empty()) socket_ = process_.emplace(command, std::vector{STDIN_FILENO}).socket();
  // First this, so that no file is left if the start fails or hangs.
  if (!exchange("hello")) {
    throw Error("{} did not answer; it needs Python 3.8 or later{}",
                process_ ? "the interpreter" : "the caller",
                process_ ? ", and ended with " + describe_status(process_->wait()) : "");
  }
  memory_ = share("map", memory_size);
}

std::byte* Peer::share(const std::string& verb, size_t size) {
  std::string path = std::filesystem::temp_directory_path() / "lastbit-XXXXXX";
  const int file = mkstemp(path.data());
  check_start(file >= 0);
  const bool sized = ftruncate(file, static_cast<off_t>(size)) == 0;
  void* memory = sized ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  const bool mapped = memory != MAP_FAILED && exchange(verb + "\t" + path);
  unlink(path.c_str());
  check_start(mapped);
  return static_cast<std::byte*>(memory);
}

std::byte* Peer::tensor_memory(size_t size) {
  if (size > tensor_memory_.size()) {
    munmap(tensor_memory_.data(), tensor_memory_.size());
    tensor_memory_ = {share("map_tensors", size), size};
  }
  return tensor_memory_.data();
}

Peer::~Peer() {
  munmap(memory_, memory_size);
  munmap(tensor_memory_.data(), tensor_memory_.size());
}

std::optional<std::vector<std::string>> Peer::exchange(std::string request) {
  request += '\n';
  if (send(socket_, request.data(), request.size(), MSG_NOSIGNAL) != std::ssize(request)) return std::nullopt;
  std::string line;
  while (!line.ends_with('\n')) {
    std::array<char, 512> part;  // NOLINT: written next.
    const ssize_t size = read(socket_, part.data(), part.size());
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return std::nullopt;
    line.append(part.data(), static_cast<size_t>(size));
  }
  const std::vector<std::string_view> words = split(line, "\t\n");
  if (!words.empty() && words[0] == "ok") return {{words.begin() + 1, words.end()}};
  if (words.size() < 2 || words[0] != "error") throw Error("a served kernel answered '{:.80}'", line);
  Error error("{}", words[1]);
  error.traceback.assign(words.begin() + 2, words.end());
  throw Error(error);
}

// The other end only passes environments to the C library, and so needs to know nothing of registers.
Peer::Reply Peer::ask(const std::string& request, const Mode& mode) {
  auto* before = reinterpret_cast<std::fenv_t*>(memory_);
  auto* after = reinterpret_cast<std::fenv_t*>(memory_ + environment_after);
  changes_fp_state(FpControl::of(mode), [&] { std::fegetenv(before); });
  std::optional<std::vector<std::string>> words = exchange(request);
  if (!words) process_ ? end_like(process_->wait()) : _exit(1);
  return {std::move(*words), changes_fp_state(FpControl::of(mode), [&] { std::fesetenv(after); })};
}

}  // namespace lastbit
