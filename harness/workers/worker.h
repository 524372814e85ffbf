// The program's handle on a worker process, which is started on demand and again after it dies.
#pragma once

#include <chrono>
#include <span>
#include <variant>

#include "harness/kernels/channel.h"
#include "harness/workers/heartbeat.h"
#include "harness/workers/process.h"
#include "harness/workers/requests.h"
#include "reports/tally/finding.h"

namespace lastbit {

struct WorkerOptions {
  double timeout = 10;  // Seconds, for one call of a kernel.
  Setup setup{};
};

// Foreign code killed the worker, or hung and had it killed.
struct Death {
  Finding kind;
  std::string reason;
  Activity activity;
  bool loading;
};

using Outcome = std::variant<Message, Death>;

class Worker {
 public:
  explicit Worker(WorkerOptions options) : options_(std::move(options)) {}

  // Where its kernels run.
  const MachineInfo& machine();

  // All of a request's kernels have one environment.
  void send(const Measure& request);
  Outcome ask(const Describe& request);
  Outcome ask(const Call& request);

  [[nodiscard]] bool busy() const { return busy_; }

  // Waits for one of the busy workers. An error in a worker is thrown here.
  static std::pair<size_t, Outcome> wait_for_any(std::span<Worker* const> workers);

 private:
  void start();
  int stop();
  void send_request(const nlohmann::json& request, const Source& source);
  Outcome ask_and_wait(const nlohmann::json& request, const Source& source);
  Outcome receive();
  bool hangs();
  Death death(Finding kind, std::string reason) const;

  struct Unmap {
    void operator()(Heartbeat* heartbeat) const;
  };

  WorkerOptions options_;
  std::optional<Process> process_;
  std::vector<std::string> environment_;
  MachineInfo machine_;
  std::unique_ptr<Heartbeat, Unmap> heartbeat_;
  bool busy_ = false;

  uint64_t last_beats_ = 0;
  std::chrono::steady_clock::time_point last_look_;
  std::chrono::duration<double> stalled_{};
};

}  // namespace lastbit
