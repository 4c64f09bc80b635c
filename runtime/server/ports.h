#pragma once

#include <map>
#include <optional>

#include "runtime/proxy/monitor.h"
#include "runtime/server/worker_pool.h"

namespace minke::server {

// The sockets that clients connect to. The table says which ports are open and what they speak, and
// the flags say where each of them is.
class Ports {
 public:
  Ports(std::vector<Binding> bindings, WorkerPool& workers)
      : bindings_(std::move(bindings)), workers_(workers) {}

  // Works out which ports `table` needs, and returns their number. It touches no socket.
  Result<size_t> plan(const proxy::LoadedTable& table);

  // Closes the ports that are no longer planned, and opens the new ones. One that cannot be opened
  // is logged, and tried again at the next call. At the start, one that a flag names is an error.
  Result<> follow_plan(bool is_start);

  std::vector<proxy::PortStatus> statuses() const;

 private:
  struct Port {
    HostPort where;
    bool is_essential = false;  // The gateway does not start without it.
    bool is_open = false;
    std::string trouble;  // The last that was logged.
  };
  using Plan = std::map<proxy::ListenerId, Port>;

  Result<Plan> plan_for_ingresses(const proxy::LoadedTable& table);
  Plan plan_for_listeners(const proxy::LoadedTable& table);
  Port port_on(uint16_t number, const std::string& host);
  std::string first_host() const;
  Binding* binding_of(uint16_t number);
  Result<> open(proxy::ListenerId listener, Port& port);

  std::vector<Binding> bindings_;
  WorkerPool& workers_;
  std::optional<HostPort> claimed_;  // Where Ingresses are served if no flag says so.
  bool names_ports_ = false;         // In the log, since a Gateway may have many of one kind.
  Plan planned_;
  Plan current_;
};

}  // namespace minke::server
