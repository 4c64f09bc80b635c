#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/base/host_port.h"
#include "runtime/http/pool.h"
#include "runtime/net/resolver.h"
#include "runtime/proxy/context.h"
#include "runtime/tls/client.h"

namespace minke::proxy {

// One address of a backend: this worker's connections to it, and its health.
struct Target : http::Pool {
  Target(const WorkerContext& context, const std::string& backend, const net::Address& to,
         tls::ClientPtr tls_client);

  // It has left the table. Requests that are under way may still use it.
  void unlist();

  const std::shared_ptr<Health> health;
  const tls::ClientPtr tls;          // Null: in the clear.
  uint64_t last_response_bytes = 0;  // A guess at the size of the next.
};

using TargetPtr = std::shared_ptr<Target>;

// One host and port of a backend, as one worker knows it: an address, or a name and the addresses
// that it has now.
class Endpoint : public std::enable_shared_from_this<Endpoint> {
 public:
  // All that makes a connection fit for reuse, but for its protocol, which the pool tells apart.
  struct Key {
    std::string backend;  // Its label.
    HostPort where;
    bool allow_local = false;
    tls::ClientPtr tls;  // The same object for the same names, authorities and certificate.

    bool operator<(const Key& other) const {
      return std::tie(backend, where, allow_local, tls) <
             std::tie(other.backend, other.where, other.allow_local, other.tls);
    }
  };

  Endpoint(const WorkerContext& context, net::Resolver& resolver, Key key);

  // False if the name must be looked up first. `waiter` then runs when targets() can be used.
  bool ready(net::Task& waiter) { return context_.loop.now() < refresh_at_ || refresh(waiter); }
  std::span<const TargetPtr> targets() const { return targets_; }

  // It has left the table. Requests that are under way may still use it.
  void close();

 private:
  // The A or the AAAA records. Those of a query that fails stay in use.
  struct Records {
    std::vector<net::Address> addresses;
    std::string error;
    bool pending = false;
    bool answered = false;  // By a server, if only to say that there are none.
  };

  bool refresh(net::Task& waiter);
  void ask(net::Resolver::Family family, Records& records);
  void on_answer(Records& records, const net::Resolver::Answer& answer);
  void end_lookup();
  void update_targets();
  void report_trouble();
  void stop_waiting();

  const WorkerContext& context_;
  net::Time refresh_at_;
  std::vector<TargetPtr> targets_;
  net::Resolver& resolver_;
  Key key_;
  std::array<Records, 2> records_;
  std::optional<std::chrono::seconds> ttl_;  // The least that this lookup has been told.
  net::List<net::Task> waiters_;
  net::Timer patience_;
  net::Timer other_family_;
  net::Time expires_at_;
  std::string trouble_;  // The last that was logged.
  bool looking_up_ = false;
  bool closed_ = false;
};

}  // namespace minke::proxy
