// Reads the server name from a ClientHello, before anything decides whether to decrypt.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace minke::tls {

struct ClientHello {
  enum class Status : uint8_t { kIncomplete, kInvalid, kComplete };

  Status status = Status::kInvalid;
  std::string server_name;  // In lower case, without a trailing dot. Empty if there is none.
};

// `bytes` are the connection's first. The hello may span records.
ClientHello parse_client_hello(std::string_view bytes);

// A fatal alert: unrecognized_name.
inline constexpr std::string_view kUnknownNameAlert{"\x15\x03\x03\x00\x02\x02\x70", 7};

}  // namespace minke::tls
