// Runs the lastbit program, and serves it a callable of this process. It is check.hpp's part that users do
// not call.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <lastbit/callable.hpp>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <vector>

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

// The CMake target lastbit::check sets it.
#ifndef LASTBIT_PROGRAM
#define LASTBIT_PROGRAM "lastbit"
#endif

namespace lastbit::detail {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

inline void require(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "lastbit cannot " + what);
}

inline std::string read_until(std::FILE* file, int end) {
  std::string text;
  for (int letter = 0; (letter = std::getc(file)) != EOF && letter != end;) text += static_cast<char>(letter);
  return text;
}

class Server {
 public:
  explicit Server(const Callable& function) : function_(function) {}

  std::string answer(const std::string& request) {
    std::vector<std::string> words;
    std::istringstream stream(request);
    for (std::string word; std::getline(stream, word, '\t');) words.push_back(word);
    if (words.at(0) == "map") map(words.at(1));
    if (words[0] != "open" && words[0] != "call") return "ok\n";

    std::vector<size_t> numbers;
    for (const std::string& word : words) numbers.push_back(std::strtoull(word.c_str(), nullptr, 10));
    const Environment environment(memory_.get());
    if (words[0] == "call") return call(numbers), "ok\n";
    if (numbers.at(3) != function_.in_bytes || numbers.at(4) != function_.out_bytes ||
        numbers.at(5) != function_.arity)
      return "error\tthe callable's types or its number of arguments do not fit the op and the format\n";
    return std::string("ok\t") + (function_.scalar ? "scalar" : "array") + "\tC++ " __VERSION__ "\n";
  }

 private:
  // Sets the floating-point environment that lastbit asks for, and shows it what became of that.
  struct Environment {
    explicit Environment(char* memory)
        : wanted(reinterpret_cast<std::fenv_t*>(memory)),
          after(reinterpret_cast<std::fenv_t*>(memory + 1024)) {
      std::fegetenv(&own);
      std::fesetenv(wanted);
    }
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    ~Environment() {
      std::fegetenv(after);
      std::fesetenv(&own);
    }
    std::fenv_t* wanted;
    std::fenv_t* after;
    std::fenv_t own{};
  };

  void map(const std::string& path) {
    const File file(std::fopen(path.c_str(), "r+b"));
    require(file != nullptr, "open " + path);
    const auto size = static_cast<size_t>(lseek(fileno(file.get()), 0, SEEK_END));
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file.get()), 0);
    require(start != MAP_FAILED, "map " + path);
    memory_.reset(static_cast<char*>(start), [size](char* mapped) { munmap(mapped, size); });
  }

  void call(const std::vector<size_t>& numbers) const {
    enum { calls = 1, length, stride, pitch, out, in };
    for (size_t i = 0; i < numbers.at(calls); ++i) {
      const void* inputs[4] = {};
      for (size_t k = 0; k < function_.arity; ++k)
        inputs[k] = memory_.get() + numbers.at(in + k) + i * numbers[pitch] * function_.in_bytes;
      function_.call(inputs, memory_.get() + numbers[out] + i * numbers[pitch] * function_.out_bytes,
                     numbers[length]);
    }
  }

  const Callable& function_;
  std::shared_ptr<char> memory_;
};

struct Ending {
  bool passed;
  std::string output;
};

// Throws what the callable throws, and the program's error if its exit status is over 1.
inline Ending run_program(std::vector<std::string> words, const Callable* served = nullptr) {
  const char* chosen = std::getenv("LASTBIT_PROGRAM");
  words.insert(words.begin(), chosen != nullptr ? chosen : LASTBIT_PROGRAM);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const File output(std::tmpfile());
  int ends[2] = {};
  require(output != nullptr && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "make a connection");
  File ours(fdopen(ends[0], "rb"));
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), stream);
  pid_t program = 0;
  const int failure = posix_spawnp(&program, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot start " + words[0]);

  int status = 0;
  const auto wait = [&] {
    while (waitpid(program, &status, 0) < 0) require(errno == EINTR, "wait for its program");
  };
  try {
    if (served != nullptr) {
      Server server(*served);
      for (std::string request; !(request = read_until(ours.get(), '\n')).empty();) {
        const std::string reply = server.answer(request);
        send(ends[0], reply.data(), reply.size(), MSG_NOSIGNAL);
      }
    }
  } catch (...) {
    kill(program, SIGKILL);
    wait();
    throw;
  }
  wait();
  std::rewind(output.get());
  const std::string text = read_until(output.get(), EOF);
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 1)
    throw std::runtime_error(text.empty() ? "lastbit was killed" : text);
  return {WEXITSTATUS(status) == 0, text};
}

}  // namespace lastbit::detail
