#include "harness/workers/channel.h"

#include <sys/socket.h>

#include <cerrno>

namespace lastbit {
namespace {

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

void send_message(int socket, const nlohmann::json& message) {
  std::vector<uint8_t> bytes(sizeof(uint32_t));
  nlohmann::json::to_cbor(message, bytes);
  const auto size = static_cast<uint32_t>(bytes.size() - sizeof(uint32_t));
  std::memcpy(bytes.data(), &size, sizeof size);
  transfer_all(send, socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<nlohmann::json> receive_message(int socket) {
  uint32_t size = 0;
  if (!transfer_all(recv, socket, reinterpret_cast<uint8_t*>(&size), sizeof size, 0)) return std::nullopt;
  std::vector<uint8_t> bytes(size);
  if (!transfer_all(recv, socket, bytes.data(), bytes.size(), 0)) return std::nullopt;
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace lastbit
