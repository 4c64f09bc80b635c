#include "fuzz/forwarding/peers.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <utility>

#include "fuzz/harness/target.h"
#include "runtime/net/address.h"

namespace minke::fuzz {
namespace {

std::string as_big_endian(uint32_t number, size_t width) {
  std::string bytes;
  while (width-- > 0) bytes += static_cast<char>(number >> (8 * width));
  return bytes;
}

std::string hpack_string(std::string_view text) {
  text = text.substr(0, 126);  // Its length then takes one byte.
  return as_big_endian(text.size(), 1).append(text);
}

std::string hpack(std::string_view lines) {
  std::string block;
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    const std::string_view name = line.substr(0, line.find(' '));
    block += '\0' + hpack_string(name) +
             hpack_string(line.substr(std::min(name.size() + 1, line.size())));
  }
  return block;
}

std::string http2_answer(const Message& request) {
  const std::string head = fmt::format(":status 200\n{} {}", kTryField, request.first(kTryField));
  return http2_frame(kHeaders, kEndHeaders, request.stream, head) +
         http2_frame(kData, kEndStream, request.stream, request.method == "HEAD" ? "" : "ok");
}

// Empty unless the target asks for one.
std::string sloppy_answer(const Message& request) {
  static constexpr std::string_view kEndings[] = {
      "\nContent-Length: 2\n\nok", "\r\nContent-Length : 2\r\n\r\nok",
      "\r\nContent-Length: 2\r\nContent-Length: 2, 2\r\n\r\nok",
      "\r\nTransfer-Encoding: chunked\r\n\r\n1 \r\no\r\n1\t;a\r\nk\r\n0 \r\n\r\n",
      "\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nT : v\n\n"};
  constexpr std::string_view kWord = "sloppy";
  const size_t at = request.target.find(kWord);
  if (at == std::string::npos || request.method == "HEAD") return "";
  const auto form = static_cast<uint8_t>(request.target[at + kWord.size()] - '0');
  return fmt::format("HTTP/1.1 200 OK\r\n{}: {}{}", kTryField, request.first(kTryField),
                     kEndings[form % std::size(kEndings)]);
}

std::string http1_answer(const Message& request, bool tunnel) {
  if (tunnel)
    return fmt::format("HTTP/1.1 101 \r\nConnection: upgrade\r\nUpgrade: {}\r\n\r\n",
                       request.first("upgrade"));
  return fmt::format("HTTP/1.1 200 OK\r\n{}: {}\r\nContent-Length: 2\r\n\r\n{}", kTryField,
                     request.first(kTryField), request.method == "HEAD" ? "" : "ok");
}

}  // namespace

Fd Wire::open() {
  int ends[2];
  require(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0, "no descriptors leak");
  socket = Fd(ends[0]);
  return Fd(ends[1]);
}

void Wire::send(std::string_view bytes) {
  const ssize_t count = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count > 0) sent += bytes.substr(0, count);
}

bool Wire::receive() {
  static char space[1 << 16];
  const ssize_t count = ::recv(socket.get(), space, sizeof space, 0);
  if (count > 0) received.append(space, count);
  return count > 0;
}

void Wire::end_output() { ::shutdown(socket.get(), SHUT_WR); }

// An upgrade reaches even an HTTP/2 backend over HTTP/1.1.
Reading BackendWire::requests() const {
  return received.starts_with(kHttp2Preface) ? read_http2(received) : read_http1_requests(received);
}

void BackendWire::answer() {
  const bool http2 = received.starts_with(kHttp2Preface);
  if (http2 && sent.empty()) send(http2_frame(kSettings, 0, 0, ""));
  const std::vector<Message> messages = requests().messages;
  for (; !tunnel && answered < messages.size() && messages[answered].complete; ++answered) {
    const Message& request = messages[answered];
    if (request.target.contains("hold")) continue;
    tunnel = !http2 && request.target.contains("tunnel");
    const std::string sloppy = http2 || tunnel ? "" : sloppy_answer(request);
    reused_after_sloppy |= std::exchange(was_sloppy, !sloppy.empty());
    send(was_sloppy ? sloppy : http2 ? http2_answer(request) : http1_answer(request, tunnel));
  }
}

std::deque<BackendWire>& dialled() {
  static std::deque<BackendWire> wires;
  return wires;
}

std::string http2_frame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload) {
  const std::string bytes =
      type == kHeaders || type == kContinuation ? hpack(payload) : std::string(payload);
  return as_big_endian(bytes.size(), 3) + as_big_endian(type << 8 | flags, 2) +
         as_big_endian(stream, 4) + bytes;
}

// The linker's --wrap=connect leads here.
extern "C" int __wrap_connect(int socket, const sockaddr* address, socklen_t /*size*/) {
  BackendWire& backend = dialled().emplace_back();
  backend.port = net::Address::from(address).port();
  return ::dup2(backend.open().get(), socket) < 0 ? -1 : 0;
}

}  // namespace minke::fuzz
