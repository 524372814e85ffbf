#include "harness/workers/channel.h"

#include <sys/socket.h>

#include <cerrno>

namespace lastbit {
namespace {

struct Sizes {
  size_t body;
  size_t attachment;
};

template <class Transfer, class Byte>
bool transfer_all(Transfer transfer, int socket, Byte* bytes, size_t size, int flags) {
  while (size > 0) {
    const ssize_t done = transfer(socket, bytes, size, flags);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= static_cast<size_t>(done);
  }
  return true;
}

}  // namespace

void send_message(int socket, const Message& message) {
  std::vector<uint8_t> bytes(sizeof(Sizes));
  nlohmann::json::to_cbor(message.body, bytes);
  const Sizes sizes{bytes.size() - sizeof(Sizes), message.attachment.size()};
  std::memcpy(bytes.data(), &sizes, sizeof sizes);
  bytes.insert(bytes.end(), message.attachment.begin(), message.attachment.end());
  transfer_all(send, socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<Message> receive_message(int socket) {
  Sizes sizes{};
  if (!transfer_all(recv, socket, reinterpret_cast<uint8_t*>(&sizes), sizeof sizes, 0)) return std::nullopt;
  std::vector<uint8_t> body(sizes.body);
  std::vector<uint8_t> attachment(sizes.attachment);
  for (std::vector<uint8_t>* part : {&body, &attachment}) {
    if (!transfer_all(recv, socket, part->data(), part->size(), 0)) return std::nullopt;
  }
  return Message{nlohmann::json::from_cbor(body), std::move(attachment)};
}

}  // namespace lastbit
