#include "harness/workers/remote.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "harness/kernels/channel.h"
#include "harness/kernels/kernel_json.h"
#include "harness/workers/process.h"
#include "oracles/formats/format.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

class RemoteMachine final : public Machine {
 public:
  RemoteMachine(const std::string& launcher, const std::string& worker)
      : process_({"/bin/sh", "-c", launcher + " \"$0\"", worker}, {STDIN_FILENO, STDOUT_FILENO}) {
    send_message(process_.socket(), {nlohmann::json::object()});
    const std::optional<Message> reply = receive_message(process_.socket());
    if (!reply)
      throw Error("the launcher did not start the worker: `{} {}` ended with {}", launcher, worker,
                  describe_status(process_.wait()));
    reply->body.get_to(info_);
  }

  MachineInfo info() override { return info_; }

  const Library& library(const Source& source) override {
    const std::vector<uint8_t> key = nlohmann::json::to_cbor(source);
    if (libraries_.contains(key)) return libraries_.at(key);
    Library library{ask({nlohmann::json::object({{"load", source}})}).body.get<Description>(), {}};
    for (const KernelInfo& info : library.description.kernels) {
      library.kernels.push_back(
          {info, [this, id = kernel_count_, formats = Signature::parse(info.format)](
                     const Batch& batch, std::byte* in, std::byte* out, Faults* faults) {
             const auto* bytes = reinterpret_cast<const uint8_t*>(in);
             const std::vector<uint8_t> reply =
                 ask({nlohmann::json::array({id, batch}),
                      {bytes, bytes + batch.elements() * batch.arity * formats.in->bytes()}})
                     .attachment;
             const size_t output_bytes = batch.elements() * formats.out->bytes();
             if (reply.size() != output_bytes &&
                 reply.size() != output_bytes + batch.elements() * sizeof(Faults))
               throw Error("the worker sent the wrong number of results");
             std::memcpy(out, reply.data(), output_bytes);
             std::memcpy(faults, reply.data() + output_bytes, reply.size() - output_bytes);
             return reply.size() > output_bytes;
           }});
      library.kernels.back().call_tensors = [this, id = kernel_count_++,
                                             out = Signature::parse(info.format).out](const TensorCall& call,
                                                                                      const Bytes& operands) {
        Message reply = ask({{{"kernel", id}, {"tensors", call}}, operands});
        if (reply.attachment.size() != call.elements(call.shapes.size() - 1) * out->bytes())
          throw Error("the worker sent the wrong number of results");
        return TensorResult{std::move(reply.attachment), reply.body.get<Faults>()};
      };
    }
    return libraries_[key] = std::move(library);
  }

 private:
  Message ask(const Message& request) {
    send_message(process_.socket(), request);
    if (std::optional<Message> reply = receive_message(process_.socket())) return std::move(*reply);
    end_like(process_.wait());
  }

  Process process_;
  MachineInfo info_;
  std::map<std::vector<uint8_t>, Library> libraries_;
  size_t kernel_count_ = 0;
};

}  // namespace

std::unique_ptr<Machine> launch(const std::string& launcher, const std::string& worker) {
  return std::make_unique<RemoteMachine>(launcher, worker);
}

}  // namespace lastbit
