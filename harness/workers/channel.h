// Messages between the program and its workers: CBOR behind a length, over a socket.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace lastbit {

// Where a worker finds its socket and its heartbeat.
constexpr int worker_socket = 3;
constexpr int worker_heartbeat = 4;

// If the other end has gone, the next receive says so.
void send_message(int socket, const nlohmann::json& message);

// Nothing if the other end has gone.
std::optional<nlohmann::json> receive_message(int socket);

}  // namespace lastbit
