#pragma once

#include "runtime/proxy/balancer.h"
#include "runtime/proxy/retry_policy.h"

namespace minke::proxy {

// Gets a request or an L4 connection to its backend, one try after another: waits for a name and
// for a descriptor, times the connection, and tells the endpoint's health how the try went.
class BackendCall : public net::Resident {
 protected:
  // `route` has endpoints. The current try is kept in `attempt`. `idempotent` says that the backend
  // may safely get the request twice.
  BackendCall(const WorkerContext& context, RoutePtr route, bool idempotent, Try& attempt,
              uint32_t& tries);

  // Takes a pooled connection to `target`, if there is one.
  virtual bool reuse(Target& /*target*/, bool /*fresh*/) { return false; }
  virtual void on_dialled(const Fd& /*socket*/) {}
  // What a new connection is to speak, if it has TLS. By default, the current try's version.
  virtual tls::Offer offer() const;
  // Takes a new one, which is still connecting.
  virtual void adopt(Target& target, net::ChannelPtr channel) = 0;
  // Lets go of what reuse() or adopt() took, and reports the try.
  virtual void close_try() = 0;
  virtual void give_up(Cause cause) = 0;
  virtual void on_timeout(Cause cause) = 0;

  void start_try();
  void mark_connected();
  void mark_answered();  // The endpoint has shown that it works.
  void end_try(Cause failure);
  // Ends the try, and starts another or gives up. `repeatable` says that this could do no harm.
  void fail_try(Cause failure, bool repeatable);

  // Replaces the deadline. A zero timeout clears it.
  void expect_within(net::Duration timeout, Cause otherwise);

  // All of holding() but the sockets and bytes.
  net::Holding standing(net::Time start) const;
  void note_progress() { active_at_ = loop().now(); }

  const LiveRoute& route() const { return *route_; }
  Target& target() const { return *target_; }  // Of a try that has one.
  Balancer& balancer() { return balancer_; }
  const GatewayLimits& limits() const { return context_.settings.limits; }
  Observer& observer() const { return context_.observer; }

 private:
  void proceed();
  void connect();
  void dial();
  void await_descriptor();
  void report_health();
  void timer_fired();

  const WorkerContext& context_;
  RoutePtr route_;
  Try& attempt_;
  uint32_t& tries_;
  Balancer balancer_;
  Target* target_ = nullptr;  // Of this try. The balancer keeps it alive.
  net::Timer timer_;
  net::Task next_step_;
  net::Time active_at_;
  RetryPolicy retries_;
  Cause overdue_ = Cause::kNone;
  bool trying_ = false;
  bool answered_ = false;
};

}  // namespace minke::proxy
