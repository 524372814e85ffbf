// Messages between lastbit's processes, over a socket or a pipe: a header, CBOR, and raw bytes.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>

namespace lastbit {

struct Message {
  nlohmann::json body;
  std::vector<uint8_t> attachment{};  // Bulk, which the CBOR reader would take a byte at a time.
};

// If the other end has gone, the next receive says so.
void send_message(int socket, const Message& message);

// Nothing if the other end has gone. Throws what the other end threw.
std::optional<Message> receive_message(int descriptor);

// Answers requests until the other end goes. Then it ends the process, even if an answer never returns.
void serve_messages(int in, int out, const std::function<Message(const Message&)>& answer);

}  // namespace lastbit
