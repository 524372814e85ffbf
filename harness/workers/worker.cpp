#include "harness/workers/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "harness/kernels/host.h"
#include "harness/workers/channel.h"
#include "oracles/support/error.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace lastbit {
namespace {

constexpr std::chrono::milliseconds look_interval(50);

void check(bool succeeded) {
  if (!succeeded) throw Error("cannot start a worker: {}", std::strerror(errno));
}

// Clear of the numbers that a worker gets, and closed in every other worker.
int set_aside(int descriptor) {
  check(descriptor >= 0);
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, worker_heartbeat + 1);
  check(moved >= 0);
  close(descriptor);
  return moved;
}

int unnamed_file(size_t size) {
  std::FILE* file = std::tmpfile();
  check(file != nullptr);
  const int descriptor = set_aside(dup(fileno(file)));
  std::fclose(file);
  check(ftruncate(descriptor, static_cast<off_t>(size)) == 0);
  return descriptor;
}

std::string describe_status(int status) {
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace

void Worker::Unmap::operator()(Heartbeat* heartbeat) const { munmap(heartbeat, sizeof(Heartbeat)); }

void Worker::start() {
  std::array<int, 2> sockets{};
  check(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()) == 0);
  socket_ = set_aside(sockets[0]);
  const int their_socket = set_aside(sockets[1]);
  const int shared_file = unnamed_file(sizeof(Heartbeat));
  void* shared = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, shared_file, 0);
  check(shared != MAP_FAILED);
  heartbeat_.reset(new (shared) Heartbeat);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, their_socket, worker_socket);
  posix_spawn_file_actions_adddup2(&actions, shared_file, worker_heartbeat);
  // What a kernel prints must not end up among the results.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::string program = program_path();
  std::string command = "worker";
  const std::array<char*, 4> arguments{program.data(), command.data(),
                                       options_.judge_target.empty() ? nullptr : options_.judge_target.data(),
                                       nullptr};
  errno = posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  check(errno == 0);
  posix_spawn_file_actions_destroy(&actions);
  close(their_socket);
  close(shared_file);
}

// Returns its wait status.
int Worker::stop() {
  int status = 0;
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    close(socket_);
  }
  pid_ = -1;
  busy_ = false;
  return status;
}

void Worker::send_request(const nlohmann::json& request) {
  if (pid_ < 0) start();
  send_message(socket_, {.body = request});
  busy_ = true;
  stalled_ = {};
}

Outcome Worker::ask_and_wait(const nlohmann::json& request) {
  send_request(request);
  return wait_for_any(std::array{this}).second;
}

Death Worker::death(Finding kind, std::string reason) const {
  const Heartbeat& last = *heartbeat_;
  return {kind,       std::move(reason), last.kernel,
          last.visit, last.block,        static_cast<uint32_t>(last.length),
          last.lane};
}

Outcome Worker::receive() {
  busy_ = false;
  std::optional<Message> message = receive_message(socket_);
  if (message && !message->body.contains("error")) return std::move(*message);
  const std::string status = describe_status(stop());
  if (message) throw Error("{}", message->body.at("error").get<std::string>());
  if (heartbeat_->beats % 2 == 0) throw Error("a worker died outside any kernel ({})", status);
  return death(Finding::crash, status);
}

bool Worker::hangs() {
  const auto now = std::chrono::steady_clock::now();
  const uint64_t beats = heartbeat_->beats;
  // A long gap between two looks means that we were suspended or busy, and the worker perhaps with us.
  stalled_ +=
      std::min<std::chrono::duration<double>>(now - std::exchange(last_look_, now), 2 * look_interval);
  if (std::exchange(last_beats_, beats) != beats || beats % 2 == 0) stalled_ = {};
  return stalled_.count() > options_.timeout;
}

std::pair<size_t, Outcome> Worker::wait_for_any(std::span<Worker* const> workers) {
  std::vector<pollfd> sockets;
  for (const Worker* worker : workers) sockets.push_back({worker->busy_ ? worker->socket_ : -1, POLLIN, 0});
  for (;;) {
    poll(sockets.data(), static_cast<nfds_t>(sockets.size()), look_interval.count());
    for (size_t i = 0; i < workers.size(); ++i) {
      Worker& worker = *workers[i];
      if (worker.busy_ && sockets[i].revents == 0 && worker.hangs()) {
        worker.stop();
        return {
            i, worker.death(Finding::timeout, fmt::format("no return within {} s", worker.options_.timeout))};
      }
    }
    for (size_t i = 0; i < workers.size(); ++i) {
      if (sockets[i].revents != 0) return {i, workers[i]->receive()};
    }
  }
}

}  // namespace lastbit
