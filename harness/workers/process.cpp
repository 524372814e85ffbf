#include "harness/workers/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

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

Process::Process(std::vector<std::string> command, const std::vector<int>& socket_as,
                 const std::map<int, int>& passed) {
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
  const int failure = posix_spawn(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(theirs);
  errno = failure;
  check_start(failure == 0);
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
