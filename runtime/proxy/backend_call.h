#pragma once

#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

// Gets a request or an L4 connection to its backend: picks an address at random, waits for its
// name, times the connection, and decides whether a failure is worth another try.
class BackendCall : public net::Resident {
 protected:
  // `route` has endpoints. The current try is kept in `attempt`.
  BackendCall(net::Loop& loop, RoutePtr route, Try& attempt, uint32_t& tries);

  // Starts to connect. False if that failed at once.
  virtual bool open(http::Pool& pool, bool fresh) = 0;
  // Lets go of whatever open() made, and reports the try.
  virtual void close_try() = 0;
  virtual void give_up(Cause cause) = 0;
  virtual void on_timeout(Cause cause) = 0;

  void start_try();
  void mark_connected();
  void end_try(Cause failure);
  // Ends the try, and starts another or gives up. `repeatable` says that this could do no harm.
  void fail_try(Cause failure, bool repeatable);

  // Replaces the deadline. A zero timeout clears it.
  void expect_within(net::Duration timeout, Cause otherwise);

  const LiveRoute& route() const { return *route_; }

 private:
  Endpoint& endpoint() const;
  void proceed();
  void connect();
  void await_descriptor();
  bool deserves_retry(Cause failure);
  size_t address_count() const;
  void timer_fired();

  RoutePtr route_;
  Try& attempt_;
  uint32_t& tries_;
  net::Timer timer_;
  net::Task next_step_;
  // Tries walk the endpoints from a random start by a random stride, so that they are distinct and
  // a dead endpoint's share is spread over the others.
  uint64_t start_;
  uint32_t stride_ = 0;
  Cause overdue_ = Cause::kNone;
  uint8_t refusals_ = 0;
  bool trying_ = false;
  bool met_stale_ = false;
  bool met_timeout_ = false;
};

}  // namespace minke::proxy
