// Heads of requests and responses, in one form for HTTP/1 and HTTP/2. They are views: a head lives
// only as long as the call that hands it over.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace minke::http {

enum class Version : uint8_t { kHttp10, kHttp11, kHttp2 };

// "1.0", "1.1" or "2".
constexpr std::string_view version_name(Version version) {
  return version == Version::kHttp2 ? "2" : version == Version::kHttp11 ? "1.1" : "1.0";
}

// The fields that the gateway acts on. A name is looked up once, as it is read.
enum class Known : uint8_t {
  kOther,
  kAuthorization,
  kConnection,
  kContentLength,
  kContentType,
  kCookie,
  kDate,
  kExpect,
  kForwarded,
  kHopByHop,  // Keep-Alive, Proxy-Connection, Proxy-Authenticate, Proxy-Authorization.
  kHost,
  kServer,
  kTe,
  kTrailer,
  kTransferEncoding,
  kUpgrade,
  kVia,
  kXForwardedFor,
  kXForwardedHost,
  kXForwardedProto,
};

Known classify(std::string_view name);

struct HeaderField {
  std::string_view name;  // In the letter case that it came in.
  std::string_view value;
  Known known = Known::kOther;
};

using Fields = std::vector<HeaderField>;
using FieldSpan = std::span<const HeaderField>;

// The first such field, or null.
const HeaderField* find(FieldSpan fields, Known known);
const HeaderField* find(FieldSpan fields, std::string_view name);

inline constexpr uint64_t kUnknownLength = UINT64_MAX;

// In both heads, `fields` holds end-to-end fields only. Codecs take out Host, framing and
// hop-by-hop fields as they read, and write their own.
struct RequestHead {
  std::string_view method;
  std::string_view target;  // Path and query, or "*".
  std::string_view host;    // As sent, with its port. Empty if an HTTP/1.0 client sent none.
  FieldSpan fields;
  uint64_t length = kUnknownLength;  // Content-Length.
  std::string_view upgrade;          // The protocols that an HTTP/1.1 client asks to switch to.
  Version version = Version::kHttp11;
  bool accepts_trailers = false;
};

struct ResponseHead {
  int status = 0;
  std::string_view reason;
  FieldSpan fields;
  uint64_t length = kUnknownLength;
  std::string_view upgrade;  // With status 101 or 426.
  // Whether the gateway adds its own, if `fields` has none.
  bool needs_server = true, needs_date = true;
};

std::string_view reason_phrase(int status);

}  // namespace minke::http
