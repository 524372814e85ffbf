// lastbit-worker: loads kernels and calls them for a lastbit at the other end of its standard streams. It
// judges nothing, so it needs no MPFR and cross-compiles with header-only libraries.
#include <unistd.h>

#include "harness/kernels/channel.h"
#include "harness/kernels/kernel_json.h"
#include "harness/kernels/local.h"
#include "harness/kernels/system.h"
#include "oracles/inputs/block.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

class Server {
 public:
  // [kernel, batch] with the inputs attached, {"kernel", "tensors"} with the operands attached, {"load":
  // source}, or {} for the machine's description.
  Message answer(const Message& request) {
    if (request.body.is_array())
      return call(*kernels_.at(request.body.at(0)), request.body.at(1).get<Batch>(), request.attachment);
    if (request.body.contains("tensors")) {
      auto [output, faults] =
          kernels_.at(request.body.at("kernel"))
              ->call_tensors(request.body["tensors"].get<TensorCall>(), request.attachment);
      return {faults, std::move(output)};
    }
    if (!request.body.contains("load")) return {machine_.info()};
    const Library& library = machine_.library(request.body["load"].get<Source>());
    for (const Kernel& kernel : library.kernels) kernels_.push_back(&kernel);
    return {library.description};
  }

 private:
  // The reply has the outputs, and then the faults if there are any.
  Message call(const Kernel& kernel, const Batch& batch, const std::vector<uint8_t>& inputs) {
    const Signature formats = Signature::parse(kernel.info.format);
    if (batch.elements() > largest_batch || batch.arity - 1 >= most_arguments ||
        inputs.size() != batch.elements() * batch.arity * formats.in->bytes())
      throw Error("the worker was sent {} bytes for {} elements", inputs.size(), batch.elements());
    std::memcpy(in_.data(), inputs.data(), inputs.size());
    with_elements(out_.data(), *formats.out, [&]<class Out>(Out* out) {
      std::fill_n(out, batch.elements(), static_cast<Out>(filler(*formats.out)));
    });
    const size_t fault_bytes =
        kernel.call(batch, in_.data(), out_.data(), faults_.data()) ? batch.elements() * sizeof(Faults) : 0;
    const size_t output_bytes = batch.elements() * formats.out->bytes();
    Message reply{{}, std::vector<uint8_t>(output_bytes + fault_bytes)};
    std::memcpy(reply.attachment.data(), out_.data(), output_bytes);
    std::memcpy(reply.attachment.data() + output_bytes, faults_.data(), fault_bytes);
    return reply;
  }

  GuardedBuffer in_;
  GuardedBuffer out_;
  std::array<Faults, largest_batch> faults_{};
  LocalMachine machine_;
  std::vector<const Kernel*> kernels_;  // Numbered in the order of loading, at both ends.
};

}  // namespace
}  // namespace lastbit

int main() try {
  lastbit::os::prepare_to_serve();
  // What a kernel prints must not end up among the replies.
  const int replies = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  lastbit::Server server;
  lastbit::serve_messages(STDIN_FILENO, replies,
                          [&](const lastbit::Message& request) { return server.answer(request); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "lastbit-worker: %s\n", error.what());
  return 2;
}
