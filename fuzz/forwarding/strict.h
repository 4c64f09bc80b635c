// Strict readers of HTTP, after RFC 9112 and RFC 9113. They share no code with the gateway's, but
// for nghttp2's HPACK decoder.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minke::fuzz {

// A request or a response whose head has all come.
struct Message {
  std::string method, target, host;
  int status = 0;
  uint32_t stream = 0;                                      // In HTTP/2.
  std::vector<std::pair<std::string, std::string>> fields;  // Names in lower case.
  std::string body;
  bool complete = false;  // By its framing, and not by the end of the connection.

  std::vector<std::string_view> all(std::string_view name) const;
  std::string_view first(std::string_view name) const;
  std::optional<uint64_t> content_length() const;
};

struct Reading {
  std::vector<Message> messages;  // No 1xx but 101.
  std::string fault;              // The first breach of the protocol, if any.
};

// These two stop at a fault.
Reading read_http1_requests(std::string_view bytes);
Reading read_http1_responses(std::string_view bytes, std::span<const std::string> methods);

// One direction of a connection. It reads on past a fault in one stream.
Reading read_http2(std::string_view bytes);

inline constexpr std::string_view kHttp2Preface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
enum FrameType : uint8_t { kData = 0, kHeaders = 1, kSettings = 4, kContinuation = 9 };
enum FrameFlag : uint8_t { kEndStream = 1, kEndHeaders = 4, kPadded = 8, kPriority = 0x20 };

bool is_token(std::string_view text);
bool is_target(std::string_view text);
bool is_field_text(std::string_view text);

}  // namespace minke::fuzz
