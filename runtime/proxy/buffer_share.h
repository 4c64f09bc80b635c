#pragma once

#include <algorithm>

#include "runtime/http/stream.h"

namespace minke::proxy {

// One request's part of its client connection's budget: the memory that its upload takes, and the
// HTTP/2 windows that were widened for it. Its download is charged by the client's stream.
class BufferShare {
 public:
  explicit BufferShare(http::ClientConnection& connection) : connection_(connection) {}

  void set_upload_bytes(size_t bytes) { connection_.budget.charge(upload_, bytes); }

  // These widen the window of `stream`, if the budget has room.
  void widen_request_window(http::Stream& stream) { widen(stream, request_window_); }
  void widen_response_window(http::Stream& stream) { widen(stream, response_window_); }

  // Before a response has shown its size, so that it need not wait a round trip for its window. A
  // request that shares the budget gets only what it is likely to need.
  void prepare_response_window(http::Stream& stream, uint64_t likely_bytes) {
    if (connection_.streams == 1) return widen_response_window(stream);
    const size_t left = connection_.budget.left();
    grant(stream, response_window_, std::min<uint64_t>(likely_bytes, left - left / 4));
  }

  // Whether whoever writes to `stream` should wait for it to drain.
  bool is_full(const http::Stream& stream) const {
    return stream.congested() || (connection_.budget.spent() && stream.buffered() > 0);
  }

  void end_try() { connection_.budget.charge(response_window_, 0); }
  void end_request() {
    connection_.budget.charge(upload_, 0);
    connection_.budget.charge(request_window_, 0);
  }

 private:
  static constexpr size_t kWidest = 248 << 10;

  // It at least doubles, so that a stream gets few grants.
  void widen(http::Stream& stream, uint32_t& granted) {
    const size_t share = connection_.budget.left() / (connection_.streams > 1 ? 4 : 2);
    if (share >= 2 * size_t{granted}) grant(stream, granted, share);
  }

  void grant(http::Stream& stream, uint32_t& granted, size_t total) {
    total = std::min(total, kWidest);
    if (total < granted + http::BufferBudget::kSmallestPiece) return;
    stream.widen_window(total - granted);
    connection_.budget.charge(granted, total);
  }

  http::ClientConnection& connection_;
  uint32_t upload_ = 0;
  uint32_t request_window_ = 0;
  uint32_t response_window_ = 0;
};

}  // namespace minke::proxy
