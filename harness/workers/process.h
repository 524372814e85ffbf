// A child process with a socket to it.
#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace lastbit {

class Process {
 public:
  // The child finds its end of the socket under each number in `socket_as`. `passed` maps more of its
  // descriptors to ours. `variables` go before our own environment.
  Process(std::vector<std::string> command, const std::vector<int>& socket_as,
          const std::map<int, int>& passed = {}, std::vector<std::string> variables = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] int socket() const { return socket_; }

  // Each returns the wait status, and may be called once.
  int wait();
  int kill();

 private:
  pid_t pid_ = -1;
  int socket_ = -1;
};

std::string describe_status(int wait_status);

// Ends this process as that one ended, so that our parent sees a kernel's crash like any other.
[[noreturn]] void end_like(int wait_status);

// Moves a descriptor clear of the numbers that children get, and has it closed in them.
int set_aside(int descriptor);

// Throws, with errno's reason.
void check_start(bool succeeded);

}  // namespace lastbit
