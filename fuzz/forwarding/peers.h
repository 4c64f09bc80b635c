// The client and the backends around a gateway, each on a socket pair.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "fuzz/forwarding/strict.h"
#include "runtime/base/fd.h"

namespace minke::fuzz {

// The field with the number of a try. A backend copies it into its own answer.
inline constexpr std::string_view kTryField = "x-try";

// The body of a backend's own answers.
inline constexpr std::string_view kAnswerBody = "ok";

// Our end of a connection, with all that has crossed it.
struct Wire {
  Fd socket;
  std::string sent, received;

  // Returns the gateway's end.
  Fd open();
  void send(std::string_view bytes);
  bool receive();  // True if anything came.
  void end_output();
};

// Answers each whole request, with 101 if its target holds "tunnel", and not at all if "hold".
// With "sloppy" and a digit in the target, an HTTP/1 answer bends the syntax in that way.
struct BackendWire : Wire {
  uint16_t port = 0;
  size_t answered = 0;
  bool tunnel = false;
  bool was_sloppy = false;
  bool reused_after_sloppy = false;

  Reading requests() const;
  void answer();
};

// Every connect() of this program lands here, and none reaches a network.
std::deque<BackendWire>& dialled();

// The payload of HEADERS and CONTINUATION is lines of "name value", and is given as HPACK.
std::string http2_frame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload);

}  // namespace minke::fuzz
