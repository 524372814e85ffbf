#include "harness/workers/worker.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/kernels/host.h"
#include "harness/workers/requests_json.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

constexpr std::chrono::milliseconds look_interval(50);

int unnamed_file(size_t size) {
  std::FILE* file = std::tmpfile();
  check_start(file != nullptr);
  const int descriptor = set_aside(dup(fileno(file)));
  std::fclose(file);
  check_start(ftruncate(descriptor, static_cast<off_t>(size)) == 0);
  return descriptor;
}

}  // namespace

void Worker::Unmap::operator()(Heartbeat* heartbeat) const { munmap(heartbeat, sizeof(Heartbeat)); }

void Worker::start() {
  const int shared_file = unnamed_file(sizeof(Heartbeat));
  void* shared = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, shared_file, 0);
  check_start(shared != MAP_FAILED);
  heartbeat_.reset(new (shared) Heartbeat);
  // What a kernel prints must not end up among the results.
  const std::map<int, int> passed{{STDOUT_FILENO, STDERR_FILENO}, {worker_heartbeat, shared_file}};
  // Where lastbit itself is emulated, the system may be unable to start it.
  const char* emulator = std::getenv("LASTBIT_EMULATOR");
  const std::vector<std::string_view> words = split(emulator != nullptr ? emulator : "", " ");
  std::vector<std::string> command(words.begin(), words.end());
  command.insert(command.end(), {program_path(), "worker"});
  process_.emplace(command, std::vector{worker_socket}, passed, environment_);
  close(shared_file);

  send_message(process_->socket(), {nlohmann::json::object({{"setup", options_.setup}})});
  // A launcher may take longer to start than a kernel to return.
  pollfd reply{process_->socket(), POLLIN, 0};
  const double patience = std::clamp(6 * options_.timeout, 60.0, 1e6);
  if (poll(&reply, 1, static_cast<int>(1000 * patience)) == 0)
    throw Error("a worker did not start within {} s", patience);
  std::get<Message>(receive()).body.get_to(machine_);
}

const MachineInfo& Worker::machine() {
  if (!process_) start();
  return machine_;
}

// Returns its wait status.
int Worker::stop() {
  const int status = process_->kill();
  process_.reset();
  busy_ = false;
  return status;
}

// A library reads its variables once, so another target's take another process.
void Worker::send_request(const nlohmann::json& request, const Source& source) {
  if (std::exchange(environment_, source.environment) != source.environment && process_) stop();
  if (!process_) start();
  send_message(process_->socket(), {.body = request});
  busy_ = true;
  stalled_ = {};
}

Outcome Worker::ask_and_wait(const nlohmann::json& request, const Source& source) {
  send_request(request, source);
  return wait_for_any(std::array{this}).second;
}

void Worker::send(const Measure& request) {
  send_request({{"measure", request}}, request.kernels.at(0).source);
}

Outcome Worker::ask(const Describe& request) { return ask_and_wait({{"describe", request}}, request.source); }

Outcome Worker::ask(const Call& request) { return ask_and_wait({{"call", request}}, request.kernel.source); }

Death Worker::death(Finding kind, std::string reason) const {
  return {kind, std::move(reason), heartbeat_->activity, heartbeat_->loading};
}

Outcome Worker::receive() {
  busy_ = false;
  if (std::optional<Message> message = receive_message(process_->socket())) return std::move(*message);
  const int ending = stop();
  const std::string status = describe_status(ending);
  // A scheduler, a person or a lack of memory does that, and it says nothing about the kernel.
  if (WIFSIGNALED(ending) &&
      std::ranges::contains(std::array{SIGHUP, SIGINT, SIGKILL, SIGTERM}, WTERMSIG(ending)))
    throw Error("a worker was stopped from outside ({})", status);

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
  // A framework may take a minute to import.
  return stalled_.count() > (heartbeat_->loading ? std::max(options_.timeout, 120.0) : options_.timeout);
}

std::pair<size_t, Outcome> Worker::wait_for_any(std::span<Worker* const> workers) {
  std::vector<pollfd> sockets;
  for (const Worker* worker : workers)
    sockets.push_back({worker->busy_ ? worker->process_->socket() : -1, POLLIN, 0});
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
