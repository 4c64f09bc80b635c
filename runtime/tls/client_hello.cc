#include "runtime/tls/client_hello.h"

#include "runtime/base/limits.h"
#include "runtime/base/text.h"

namespace minke::tls {
namespace {

using enum ClientHello::Status;

// Reads TLS's fields. Once it has run off the end, it gives zeros and stays failed.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool more() const { return ok_ && !rest_.empty(); }

  std::string_view bytes(size_t count) {
    ok_ = ok_ && count <= rest_.size();
    const std::string_view taken = rest_.substr(0, ok_ ? count : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  size_t number(size_t width) {
    size_t value = 0;
    for (const char byte : bytes(width)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  }

  std::string_view vector(size_t length_width) { return bytes(number(length_width)); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

ClientHello read_server_name(std::string_view extension) {
  Cursor names(Cursor(extension).vector(2));
  const bool is_host_name = names.number(1) == 0;
  std::string_view name = names.vector(2);
  if (!names.ok() || !is_host_name) return {kInvalid};
  if (name.ends_with('.')) name.remove_suffix(1);
  return {kComplete, to_lower(name)};
}

ClientHello read_hello(std::string_view body) {
  Cursor hello(body);
  hello.bytes(2 + 32);  // Version, random.
  hello.vector(1);      // Session.
  hello.vector(2);      // Ciphers.
  hello.vector(1);      // Compression.
  Cursor extensions(hello.more() ? hello.vector(2) : "");
  while (extensions.more()) {
    const bool is_server_name = extensions.number(2) == 0;
    const std::string_view content = extensions.vector(2);
    if (is_server_name) return read_server_name(content);
  }
  return {hello.ok() && extensions.ok() ? kComplete : kInvalid};
}

}  // namespace

ClientHello parse_client_hello(std::string_view bytes) {
  constexpr size_t kHandshake = 22;
  constexpr size_t kHello = 1;
  Cursor records(bytes.substr(0, kMaxClientHelloBytes));
  std::string message;
  while (records.more()) {
    if (records.number(1) != kHandshake) return {kInvalid};
    records.bytes(2);
    const std::string_view fragment = records.vector(2);
    if (!records.ok()) break;
    message += fragment;
    Cursor handshake(message);
    if (fragment.empty() || handshake.number(1) != kHello) return {kInvalid};
    const std::string_view body = handshake.vector(3);
    if (handshake.ok()) return read_hello(body);
  }
  return {bytes.size() < kMaxClientHelloBytes ? kIncomplete : kInvalid};
}

}  // namespace minke::tls
