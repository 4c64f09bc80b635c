// Reads HTTP/1 heads and bodies in place.
//
// llhttp, in strict mode, splits fields and decodes chunks. It never sees a first line, since it
// refuses methods and targets that real clients send, and lets pass some that it should not. A head
// is parsed only once it is whole, so no field is ever copied.
#pragma once

#include <llhttp.h>

#include <cstdint>
#include <string_view>

#include "runtime/base/limits.h"
#include "runtime/http/envelope.h"
#include "runtime/http/message.h"

namespace minke::http {

// Requests are read strictly. A response may be sloppy where that leaves no doubt of its meaning:
// lines of its head or trailers that end in LF alone, blanks before a colon or after a chunk's
// size, and a repeated length. It is passed on in clean form, and its connection is not used again.
enum class Syntax : uint8_t { kStrict, kLenient };

// Finds the empty line that ends a head or trailers. Refuses folded lines.
class HeadScanner {
 public:
  enum class Status : uint8_t { kIncomplete, kComplete, kMalformed, kTooLarge };
  struct Scan {
    Status status;
    std::string_view head;
    bool has_bare_lf = false;
  };

  // After kIncomplete, `bytes` must be the same bytes with more after them.
  Scan scan(std::string_view bytes, size_t limit, Syntax syntax = Syntax::kStrict);
  bool started() const { return searched_ > 0; }

 private:
  uint32_t line_start_ = 0;
  uint32_t searched_ = 0;
  bool has_bare_lf_ = false;
};

enum class Framing : uint8_t { kLength, kChunked, kUntilClose };

// How far a body has got, whether it is being read or written.
class BodyProgress {
 public:
  Framing framing() const { return framing_; }

  // How many of the next bytes may pass unseen: those that have no framing, and do not end it.
  uint64_t plain_bytes() const {
    return framing_ == Framing::kChunked || remaining_ == 0 ? 0 : remaining_ - 1;
  }
  void skip(size_t count) { remaining_ -= count; }

 protected:
  void reset(Framing framing, uint64_t length) {
    framing_ = framing;
    remaining_ = framing == Framing::kLength ? length : kUnknownLength;
  }

  uint64_t remaining_ = kUnknownLength;
  Framing framing_ = Framing::kLength;
};

// Their fields are scratch_fields().
struct Http1Request {
  RequestHead head;
  Envelope envelope;
  int refusal = 0;
};
struct Http1Response {
  ResponseHead head;
  Envelope envelope;
  bool persistent = false;
  bool sloppy = false;
  bool malformed = true;
};

// These take a head that HeadScanner found.
Http1Request parse_request(std::string_view text, size_t max_fields);
Http1Response parse_response(const HeadScanner::Scan& scan);

class BodyReader : public BodyProgress {
 public:
  struct Piece {
    size_t taken = 0;
    std::string_view data;
    FieldSpan trailers;
    bool end = false;
    bool malformed = false;
  };

  explicit BodyReader(Syntax syntax) : syntax_(syntax) {}

  void start(Framing framing, uint64_t length = 0);
  bool met_sloppiness() const { return met_sloppiness_; }

  // Takes nothing only if it needs more bytes than these.
  Piece read(std::string_view bytes, const GatewayLimits& limits);

 private:
  Piece read_chunk(std::string_view bytes, const GatewayLimits& limits);
  Piece decode_chunk(std::string_view bytes);
  Piece read_trailers(std::string_view bytes, const GatewayLimits& limits);

  llhttp_t chunks_;
  uint32_t overhead_ = 0;  // Bytes of sizes and extensions since the last data.
  HeadScanner trailer_scanner_;
  Syntax syntax_;
  bool at_trailers_ = false;
  bool after_size_ = false;  // Among the blanks that follow a chunk's size.
  bool met_sloppiness_ = false;
};

}  // namespace minke::http
