// Writes HTTP/1.1 fields and bodies. Framing is always the gateway's own, never passed through.
#pragma once

#include "runtime/http/http1_reader.h"
#include "runtime/http/stream.h"
#include "runtime/net/channel.h"

namespace minke::http {

void write_fields(net::Buffer& out, FieldSpan fields);
void write_length(net::Buffer& out, uint64_t length);

inline constexpr std::string_view kChunkedField = "Transfer-Encoding: chunked\r\n";

class BodyWriter : public BodyProgress {
 public:
  void start(Framing framing, uint64_t length = 0) { reset(framing, length); }

  // Bytes past the stated length are dropped.
  void write(net::Channel& channel, std::string_view bytes, bool end);
  // Dropped unless the body is chunked.
  void write_trailers(net::Channel& channel, FieldSpan fields);

  // Whether the peer will see a whole message.
  bool complete() const { return remaining_ == 0; }
};

// Hands a piece of a body, if it holds anything, to `handler`.
void deliver(const BodyReader::Piece& piece, StreamHandler& handler);

}  // namespace minke::http
