#include "harness/workers/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <map>
#include <thread>

#include "harness/workers/caller.h"
#include "harness/workers/channel.h"
#include "harness/workers/unit_runner.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

class Server {
 public:
  explicit Server(Heartbeat& heartbeat) : heartbeat_(heartbeat) {}

  Message answer(const nlohmann::json& request) {
    if (request.contains("measure")) return measure(request["measure"].get<Measure>());
    if (request.contains("call")) return {call(request["call"].get<Call>())};
    return {describe(request.at("describe").get<Describe>())};
  }

 private:
  const Library& library(const Source& source) {
    const std::string key = nlohmann::json(source).dump();
    if (!libraries_.contains(key)) heartbeat_.around([&] { libraries_.emplace(key, load(source)); });
    return libraries_.at(key);
  }

  Description describe(const Describe& request) {
    const Library& loaded = library(request.source);
    Description description{loaded.path, {}};
    for (const Kernel& kernel : loaded.kernels) description.kernels.push_back(kernel.info);
    return description;
  }

  Message measure(const Measure& request) {
    const std::clock_t cpu_start = std::clock();
    const uint64_t start = ticks();
    std::vector<Contestant> contestants;
    heartbeat_.length = 0;
    for (const KernelRef& kernel : request.kernels)
      contestants.push_back({&library(kernel.source).kernels.at(kernel.index), kernel.visits});
    if (!runner_ || subject_ != request.subject) {
      runner_.reset();
      runner_ = make_unit_runner(request.subject, heartbeat_);
      subject_ = request.subject;
    }
    const UnitCost cost = runner_->run(request.unit, contestants);
    std::vector<uint8_t> tallies;
    Measurement measurement{.mpfr_calls = cost.mpfr_calls};
    for (const Contestant& contestant : contestants) pack(contestant.tally, tallies);

    // Ticks are cheap to read, but run on while the worker waits for a core; so they only give the share.
    measurement.cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
    measurement.kernel_seconds = measurement.cpu_seconds * static_cast<double>(cost.kernel_ticks) /
                                 static_cast<double>(std::max<uint64_t>(ticks() - start, 1));
    return {measurement, std::move(tallies)};
  }

  std::vector<Bits> call(const Call& request) {
    const Kernel& kernel = library(request.kernel.source).kernels.at(request.kernel.index);
    const auto caller = std::make_unique<Caller<Bits>>(Signature::parse(kernel.info.format), heartbeat_);
    std::vector<Bits> outputs;
    std::vector<Bits> results(request.length);
    for (const Bits input : request.inputs) {
      heartbeat_.lane = outputs.size();
      const std::vector<Bits> copies(request.length, input);
      caller->call_in_parts(kernel, {0, request.length, input, copies.data()}, request.length,
                            results.data());
      outputs.push_back(results.at(request.index));
    }
    return outputs;
  }

  Heartbeat& heartbeat_;
  std::map<std::string, Library> libraries_;
  Subject subject_;
  std::unique_ptr<UnitRunner> runner_;
};

// Even if the kernel hangs and the parent is killed outright.
void end_with_parent() {
  std::thread([parent = getppid()] {
    while (getppid() == parent) poll(nullptr, 0, 200);
    _exit(1);
  }).detach();
}

}  // namespace

int serve() {
  void* shared = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, worker_heartbeat, 0);
  if (shared == MAP_FAILED) throw Error("a worker is started by lastbit itself");
  close(worker_heartbeat);
  fcntl(worker_socket, F_SETFD, FD_CLOEXEC);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  end_with_parent();

  Server server(*static_cast<Heartbeat*>(shared));
  while (const std::optional<Message> request = receive_message(worker_socket)) {
    try {
      send_message(worker_socket, server.answer(request->body));
    } catch (const Error& error) {
      send_message(worker_socket, {nlohmann::json::object({{"error", error.what()}})});
    }
  }
  return 0;
}

}  // namespace lastbit
