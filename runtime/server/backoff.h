#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/net/clock.h"

namespace minke::server {

// Why a file could not be used, and when to read it again although it has not changed: the cause
// may have been a shortage of descriptors or memory. The wait doubles, up to a minute.
class Backoff {
 public:
  explicit operator bool() const { return !reason_.empty(); }
  bool retry_is_due() const { return net::Clock::now() >= retry_at_; }

  // False if the reason is the same as last time.
  bool note(const std::string& reason) {
    wait_ = std::clamp(2 * wait_, std::chrono::seconds(1), std::chrono::seconds(60));
    retry_at_ = net::Clock::now() + wait_;
    return std::exchange(reason_, reason) != reason;
  }

 private:
  std::string reason_;
  std::chrono::seconds wait_{0};
  net::Time retry_at_ = net::kNever;
};

}  // namespace minke::server
