// Messages between the program and its workers, over a socket.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace lastbit {

// Where a worker finds its socket and its heartbeat.
constexpr int worker_socket = 3;
constexpr int worker_heartbeat = 4;

struct Message {
  nlohmann::json body;
  std::vector<uint8_t> attachment{};  // Bulk, which the CBOR reader would take a byte at a time.
};

// If the other end has gone, the next receive says so.
void send_message(int socket, const Message& message);

// Nothing if the other end has gone.
std::optional<Message> receive_message(int socket);

}  // namespace lastbit
