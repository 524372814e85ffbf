#include "harness/kernels/channel.h"

#include <unistd.h>

#include <cerrno>
#include <thread>

#include "harness/kernels/system.h"
#include "oracles/support/error.h"
#include "reports/report/json_limits.h"

namespace lastbit {
namespace {

struct Header {
  static constexpr uint32_t this_version = 0x0162736c;  // "lsb", 1

  uint32_t version = this_version;
  uint32_t body_size = 0;
  uint32_t attachment_size = 0;
};

template <class Transfer, class Byte>
bool transfer_all(Transfer transfer, int descriptor, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t done = transfer(descriptor, bytes, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= static_cast<size_t>(done);
  }
  return true;
}

// Memory is taken as the bytes come, since a damaged header may promise gigabytes.
bool receive_bytes(int descriptor, size_t size, std::vector<uint8_t>& bytes) {
  for (size_t done = 0; done < size; done = bytes.size()) {
    bytes.resize(std::min(size, 2 * done + (1 << 20)));
    if (!transfer_all(read, descriptor, &bytes[done], bytes.size() - done)) return false;
  }
  return true;
}

template <class Transfer>
void transmit(Transfer transfer, int descriptor, const Message& message) {
  if (message.attachment.size() > UINT32_MAX) throw Error("one call behind a launcher takes at most 4 GiB");
  std::vector<uint8_t> bytes(sizeof(Header));
  nlohmann::json::to_cbor(message.body, bytes);
  const Header header{.body_size = static_cast<uint32_t>(bytes.size() - sizeof(Header)),
                      .attachment_size = static_cast<uint32_t>(message.attachment.size())};
  std::memcpy(bytes.data(), &header, sizeof header);
  bytes.insert(bytes.end(), message.attachment.begin(), message.attachment.end());
  transfer_all(transfer, descriptor, bytes.data(), bytes.size());
}

}  // namespace

void send_message(int socket, const Message& message) { transmit(os::send_quietly, socket, message); }

std::optional<Message> receive_message(int descriptor) {
  Header header;
  if (!transfer_all(read, descriptor, reinterpret_cast<uint8_t*>(&header), sizeof header))
    return std::nullopt;
  if (header.version != Header::this_version) {
    throw Error("the worker is of another version, or its launcher writes to standard output");
  }
  std::vector<uint8_t> body;
  std::vector<uint8_t> attachment;
  if (!receive_bytes(descriptor, header.body_size, body) ||
      !receive_bytes(descriptor, header.attachment_size, attachment))
    return std::nullopt;
  JsonLimits<nlohmann::json> limits;
  if (!nlohmann::json::sax_parse(body, &limits, nlohmann::json::input_format_t::cbor))
    throw Error("a message from another process is damaged ({})", limits.fault);
  Message message{nlohmann::json::from_cbor(body), std::move(attachment)};
  if (!message.body.contains("error")) return message;
  Error error("{}", message.body["error"].get<std::string>());
  message.body["traceback"].get_to(error.traceback);
  throw Error(error);
}

void serve_messages(int in, int out, const std::function<Message(const Message&)>& answer) {
  std::thread([in] {
    os::wait_for_hangup(in);
    _exit(0);
  }).detach();
  while (const std::optional<Message> request = receive_message(in)) {
    try {
      transmit(write, out, answer(*request));
    } catch (const Error& error) {
      transmit(write, out,
               {nlohmann::json::object({{"error", error.what()}, {"traceback", error.traceback}})});
    }
  }
}

}  // namespace lastbit
