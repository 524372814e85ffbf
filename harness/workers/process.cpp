#include "harness/workers/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "oracles/support/error.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace lastbit {

void check_start(bool succeeded) {
  if (!succeeded) throw Error("cannot start a worker: {}", std::strerror(errno));
}

int set_aside(int descriptor) {
  check_start(descriptor >= 0);
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, 10);
  check_start(moved >= 0);
  close(descriptor);
  return moved;
}

std::string describe_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? strsignal(WTERMSIG(wait_status))
                                  : fmt::format("exit status {}", WEXITSTATUS(wait_status));
}

void end_like(int wait_status) {
  // A shell reports a signal as 128 and its number.
  const int code = WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
  if (code > 128 && code <= 128 + SIGTERM) std::raise(code - 128);
  _exit(code);
}

Process::Process(std::vector<std::string> command, const std::vector<int>& socket_as,
                 const std::map<int, int>& passed, std::vector<std::string> variables) {
  std::array<int, 2> sockets{};
  check_start(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()) == 0);
  socket_ = set_aside(sockets[0]);
  const int theirs = set_aside(sockets[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int number : socket_as) posix_spawn_file_actions_adddup2(&actions, theirs, number);
  for (const auto& [number, ours] : passed) posix_spawn_file_actions_adddup2(&actions, ours, number);
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::vector<char*> environment;
  for (std::string& variable : variables) environment.push_back(variable.data());
  for (char** ours = environ; *ours != nullptr; ++ours) {
    const std::string_view name(*ours, std::strcspn(*ours, "=") + 1);
    if (std::ranges::none_of(variables, [&](const std::string& set) { return set.starts_with(name); }))
      environment.push_back(*ours);
  }
  environment.push_back(nullptr);
  const int failure =
      posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(theirs);
  if (failure != 0) throw Error("cannot start {}: {}", command[0], std::strerror(failure));
}

Process::~Process() {
  close(socket_);
  if (pid_ > 0) kill();
}

int Process::wait() {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = -1;
  return status;
}

int Process::kill() {
  ::kill(pid_, SIGKILL);
  return wait();
}

}  // namespace lastbit
