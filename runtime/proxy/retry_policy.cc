#include "runtime/proxy/retry_policy.h"

namespace minke::proxy {

bool RetryPolicy::excuses(Cause failure) const {
  return (failure == Cause::kStaleConnection && !met_stale_) ||
         (failure == Cause::kRefusedStream && refusals_ < kMaxUnreadResends);
}

bool RetryPolicy::allows_another(const LiveRoute& route, const Try& failed, uint32_t tries,
                                 const Balancer& balancer, bool endpoint_is_ejected) {
  const Cause failure = failed.failure;
  if (excuses(failure)) {
    met_stale_ |= failure == Cause::kStaleConnection;
    refusals_ += failure == Cause::kRefusedStream ? 1 : 0;
    return true;
  }
  if (failure == Cause::kBadResponse || failure == Cause::kOverloaded) return false;
  if (route.retries) return tries <= *route.retries;
  if (!balancer.has_untried()) return false;
  if (failed.connected == net::Time() || failure == Cause::kConnectFailed) {
    // A refusal is quick, but the client sits through every timeout.
    const bool timed_out = failed.end - failed.start >= route.timeouts.connect;
    if (timed_out && std::exchange(met_timeout_, true)) return false;
    return ++failed_connects_ < kMaxConnectTries;
  }
  // A request that is slow on a healthy endpoint would be as slow on the next, and double its load.
  const bool slow = failure == Cause::kResponseTimeout || failure == Cause::kWriteTimeout;
  return (!slow || endpoint_is_ejected) && resends_++ < kMaxResends;
}

}  // namespace minke::proxy
