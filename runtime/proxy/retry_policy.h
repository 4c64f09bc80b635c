#pragma once

#include "runtime/proxy/balancer.h"

namespace minke::proxy {

// Decides whether a failed try of one request is worth another. The caller has made sure that
// another could do no harm.
class RetryPolicy {
 public:
  // Whether such a failure is an ordinary part of pooling, which says nothing against the endpoint.
  bool excuses(Cause failure) const;

  // `tries` includes `failed`, which the balancer has been told of.
  bool allows_another(const LiveRoute& route, const Try& failed, uint32_t tries,
                      const Balancer& balancer, bool endpoint_is_ejected);

  // After one stale connection, the other idle ones are suspect too.
  bool wants_fresh_connection() const { return met_stale_; }

 private:
  uint8_t refusals_ = 0;
  uint8_t resends_ = 0;
  uint8_t failed_connects_ = 0;
  bool met_stale_ = false;
  bool met_timeout_ = false;
};

}  // namespace minke::proxy
