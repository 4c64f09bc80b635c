#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/base/host_port.h"
#include "runtime/http/pool.h"
#include "runtime/net/resolver.h"

namespace minke::proxy {

// One host and port of a backend, as one worker knows it: an address, or a name and the addresses
// that it has now. Each address has a pool.
class Endpoint : public std::enable_shared_from_this<Endpoint> {
 public:
  Endpoint(net::Loop& loop, const GatewayLimits& limits, net::Resolver& resolver, HostPort where,
           bool allow_local);

  // False if the name must be looked up first. `waiter` then runs when pools() can be used.
  bool ready(net::Task& waiter) { return loop_.now() < refresh_at_ || refresh(waiter); }
  std::span<const std::shared_ptr<http::Pool>> pools() const { return pools_; }

  // It has left the table. Requests that are under way may still use it.
  void close();

 private:
  bool refresh(net::Task& waiter);
  void on_answer(const net::Resolver::Answer& answer);
  void use_addresses(std::span<const net::Address> addresses);
  void report(std::string trouble);
  void stop_waiting();

  net::Loop& loop_;
  const GatewayLimits& limits_;
  net::Resolver& resolver_;
  HostPort where_;
  std::vector<std::shared_ptr<http::Pool>> pools_;
  net::List<net::Task> waiters_;
  net::Timer patience_;
  net::Time refresh_at_;
  net::Time expires_at_;
  std::string trouble_;  // The last that was logged.
  bool allow_local_;
  bool resolving_ = false;
  bool closed_ = false;
};

}  // namespace minke::proxy
