// lastbit-worker: loads kernels and calls them for a lastbit at the other end of its standard streams. It
// judges nothing, so it needs no MPFR and cross-compiles with header-only libraries.
#include <unistd.h>

#include "harness/kernels/channel.h"
#include "harness/kernels/local.h"
#include "oracles/inputs/block.h"
#include "oracles/support/error.h"

namespace lastbit {
namespace {

class Server {
 public:
  // [kernel, length] with the inputs attached, {"load": source}, or {} for the machine's description.
  Message answer(const Message& request) {
    if (request.body.is_array())
      return call(*kernels_.at(request.body.at(0)), request.body.at(1), request.attachment);
    if (!request.body.contains("load")) return {machine_.info()};
    const Library& library = machine_.library(request.body["load"].get<Source>());
    for (const Kernel& kernel : library.kernels) kernels_.push_back(&kernel);
    return {library.description};
  }

 private:
  static Message call(const Kernel& kernel, size_t length, const std::vector<uint8_t>& inputs) {
    if (length == 0 || length > block_size)
      throw Error("the worker was sent an array of {} elements", length);
    const Signature formats = Signature::parse(kernel.info.format);
    const size_t count = inputs.size() / formats.in->bytes() / length;
    Message reply{{}, std::vector<uint8_t>(count * length * formats.out->bytes())};
    kernel.call_parts(inputs.data(), reply.attachment.data(), length, count);
    return reply;
  }

  LocalMachine machine_;
  std::vector<const Kernel*> kernels_;  // Numbered in the order of loading, at both ends.
};

}  // namespace
}  // namespace lastbit

int main() try {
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
