#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "runtime/net/clock.h"

namespace minke::http {

// Says when to PING a silent HTTP/2 backend, to tell one that is slow from one that is frozen.
//
// A gRPC server hangs up at the fourth PING that comes without its having sent a message, unless
// they are five minutes apart. So two PINGs may go to streams that have fallen silent, one more is
// kept for a new request, and any others are spaced out.
class PingSchedule {
 public:
  void on_request(net::Time now) {
    if (asked_at_ == net::kNever) asked_at_ = now;
  }
  void on_bytes(net::Time now) { heard_at_ = now; }
  void on_message() {
    asked_at_ = net::kNever;
    pings_ = awaiting_answer_ ? 1 : 0;  // A PING that crosses the message counts against us.
  }
  void on_ping(net::Time now) {
    pinged_at_ = now;
    awaiting_answer_ = true;
    ++pings_;
  }
  void on_answer() {
    asked_at_ = net::kNever;
    awaiting_answer_ = false;
  }

  // When the first request was sent since the last message or answer to a PING, or kNever.
  net::Time asked_at() const { return asked_at_; }
  // When the PING was sent after which nothing was heard, or kNever.
  net::Time unanswered_since() const {
    return awaiting_answer_ && heard_at_ <= pinged_at_ ? pinged_at_ : net::kNever;
  }

  net::Time next_ping() const {
    using namespace std::chrono_literals;
    if (asked_at_ != net::kNever && pings_ < 3) return std::max(asked_at_, heard_at_) + 1s;
    return pings_ < 2 ? heard_at_ + 10s : pinged_at_ + 6min;
  }

 private:
  net::Time asked_at_ = net::kNever;
  net::Time heard_at_;
  net::Time pinged_at_;
  uint32_t pings_ = 0;  // Since the backend's last HEADERS or DATA.
  bool awaiting_answer_ = false;
};

}  // namespace minke::http
