#include "harness/workers/serve.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ctime>

#include "harness/kernels/channel.h"
#include "harness/kernels/local.h"
#include "harness/kernels/registers.h"
#include "harness/kernels/system.h"
#include "harness/served/served.h"
#include "harness/tensors/tensor_runner.h"
#include "harness/workers/caller.h"
#include "harness/workers/remote.h"
#include "harness/workers/requests_json.h"
#include "harness/workers/unit_runner.h"
#include "oracles/support/error.h"
#include "oracles/support/simd.h"

namespace lastbit {
namespace {

Contestant contestant_for(const KernelRef& request, const LoadLibrary& load) {
  Contestant contestant{&load(request.source).kernels.at(request.index), &request};
  contestant.tally.focus = request.focus;
  for (const auto& [node, part] : request.parts)
    contestant.parts[node] = &load(part.source).kernels.at(part.index);
  return contestant;
}

class Server {
 public:
  explicit Server(Heartbeat& heartbeat) : heartbeat_(heartbeat) {}

  Message answer(const nlohmann::json& request) {
    if (request.contains("measure")) return measure(request["measure"].get<Measure>());
    if (request.contains("describe"))
      return {library(request["describe"].get<Describe>().source).description};
    if (request.contains("setup")) return {set_up(request["setup"].get<Setup>())};
    const auto call = request.at("call").get<Call>();
    return {perform(call, load_, heartbeat_)};
  }

 private:
  MachineInfo set_up(const Setup& setup) {
    if (!setup.judge_target.empty()) use_simd_target(setup.judge_target);
    machine_ = setup.worker.empty() ? std::make_unique<LocalMachine>() : launch(setup.launcher, setup.worker);
    served_.launcher = setup.launcher;
    return machine_->info();
  }

  const Library& library(const Source& source) {
    const Library* loaded = nullptr;
    heartbeat_.loading = true;
    heartbeat_.around(
        [&] { loaded = source.symbol_info.served ? &served_.library(source) : &machine_->library(source); });
    heartbeat_.loading = false;
    return *loaded;
  }

  Message measure(const Measure& request) {
    const std::clock_t cpu_start = std::clock();
    const uint64_t start = ticks();
    std::vector<Contestant> contestants;
    for (const KernelRef& member : request.kernels) contestants.push_back(contestant_for(member, load_));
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

  Heartbeat& heartbeat_;
  LoadLibrary load_ = [this](const Source& source) -> const Library& { return library(source); };
  std::unique_ptr<Machine> machine_;
  ServedKernels served_;
  Subject subject_;
  std::unique_ptr<UnitRunner> runner_;
};

}  // namespace

Returned perform(const Call& request, const LoadLibrary& load, Heartbeat& heartbeat) {
  const Contestant contestant = contestant_for(request.kernel, load);
  if (!request.tensor_op.empty()) return repeat_trial(request, contestant, heartbeat);
  const Kernel& kernel = *contestant.kernel;
  const auto caller =
      std::make_unique<Caller<Bits>>(Signature::parse(kernel.info.format), request.mode, heartbeat);
  const auto call = [&](const std::vector<Input>& array) {
    const uint32_t length = request.layout.length;
    Returned returned{std::vector<Bits>(length), std::vector<Faults>(length)};
    caller->call(kernel, InputBlock::of(array, request.arity),
                 {request.layout, 0, length, request.mode.flags}, returned.results.data());
    if (caller->faults() != nullptr) std::copy_n(caller->faults(), length, returned.faults.begin());
    return returned;
  };
  if (!request.each_alone) return call(request.inputs);
  Returned firsts;
  for (const Input& input : request.inputs) {
    heartbeat.activity.lane = static_cast<uint32_t>(firsts.results.size());
    const Returned returned = call({input});
    firsts.results.push_back(returned.results[0]);
    firsts.faults.push_back(returned.faults[0]);
  }
  return firsts;
}

int serve() {
  void* shared = mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, worker_heartbeat, 0);
  if (shared == MAP_FAILED) throw Error("a worker is started by lastbit itself");
  close(worker_heartbeat);
  fcntl(worker_socket, F_SETFD, FD_CLOEXEC);
  os::prepare_to_serve();

  Server server(*static_cast<Heartbeat*>(shared));
  serve_messages(worker_socket, worker_socket,
                 [&](const Message& request) { return server.answer(request.body); });
  return 0;
}

}  // namespace lastbit
