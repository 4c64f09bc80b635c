// One worker's copies of how routes are served, one for each group that it has used. A request
// holds its copy and not the table, so no stream, however long, keeps a replaced table in memory.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/proxy/endpoint.h"
#include "runtime/proxy/keyring.h"
#include "runtime/proxy/loaded_table.h"
#include "runtime/proxy/observer.h"
#include "runtime/proxy/settings.h"

namespace minke::proxy {

struct LiveBackend {
  uint64_t id = 0;   // The same in every table and worker.
  std::string name;  // The Host for a client that sent none.
  http::Version version = http::Version::kHttp11;
  std::vector<std::shared_ptr<Endpoint>> endpoints;
};

struct Timeouts {
  // Zero means none.
  net::Duration connect;
  net::Duration write;
  net::Duration response;
  net::Duration read;
};

struct LiveRoute;
using RoutePtr = std::shared_ptr<const LiveRoute>;

struct LiveMirror {
  RoutePtr route;  // It has the backend, and the Host and edits of the copies.
  uint32_t numerator = 1, denominator = 1;
};

// What one share of an action asks for besides its backend, host and path.
struct FilterSettings {
  HeaderEdits request, response;
  std::optional<Cors> cors;
  std::vector<LiveMirror> mirrors;
  net::Duration request_timeout{}, call_timeout{};  // Zero means none.
};

using SettingsPtr = std::shared_ptr<const FilterSettings>;

struct LiveRoute {
  bool has_endpoints() const { return backend && !backend->endpoints.empty(); }

  // What every request reads comes first, and shares few cache lines.
  std::shared_ptr<const LiveBackend> backend;  // Null with a fixed status.
  std::shared_ptr<const Action> action;        // Null for a stream.
  std::string host;                            // Empty: the client's.
  std::optional<uint32_t> retries;
  Timeouts timeouts;
  bool https_only = false;
  SettingsPtr filters;  // Null if there are none.
  RouteLabel label;

  // If there are several, each is a route of its own, and this one only leads to them.
  std::vector<RoutePtr> shares;
  uint32_t share = 0;           // Its number in the action.
  uint32_t weights_so_far = 0;  // Its own, and those of the shares before it.
};

// One of the route's shares, by weight, or the route itself if it has none.
const RoutePtr& draw(const RoutePtr& route);

// Whether an address from this backend may be loopback or link-local.
inline bool may_be_local(const format::Backend& backend, const Settings& settings) {
  return settings.allow_local_backends || backend.source == AddressSource::kFlag;
}

class RouteCache {
 public:
  explicit RouteCache(const WorkerContext& context)
      : context_(context), resolver_(context.loop, context.settings.resolvers) {}

  // Endpoints that the new table also has keep their pools and their health.
  void use(std::shared_ptr<const LoadedTable> table, std::shared_ptr<const Keyring> keyring);
  const LoadedTable& table() const { return *table_; }

  const RoutePtr& for_group(uint32_t number);
  const RoutePtr& get(const format::Stream& stream);

  // It stands for a listener's requests that no route takes.
  const RoutePtr& unrouted(uint32_t listener);

 private:
  // route_shares.cc has these, for a table with listeners.
  LiveRoute copy_action(const format::Route& route, uint32_t listener);
  LiveRoute copy_share(LiveRoute whole, uint32_t number, SettingsPtr filters);
  // One for each share, or just one if the action does not forward.
  std::vector<SettingsPtr> filters_of(const Action& action, uint32_t origin);
  void add_edits(const Edits& edits, std::string_view host, uint32_t origin,
                 FilterSettings& filters);
  void add_stream_details(const Stream& stream, LiveRoute& copy);

  const std::string& listener_label(uint32_t listener) const {
    return table_->index.listener_labels()[listener];
  }
  LiveRoute copy_route(uint32_t origin, uint32_t backend);
  std::shared_ptr<const LiveBackend> backend_at(uint32_t index);
  std::shared_ptr<const Action> action_of(const format::Route& route);
  Endpoint::Key key_of(const format::Backend& backend, const format::Endpoint& endpoint) const;

  const WorkerContext& context_;
  net::Resolver resolver_;
  std::shared_ptr<const LoadedTable> table_;
  std::shared_ptr<const Keyring> keyring_;
  std::vector<RoutePtr> groups_, streams_;  // Each is null until it is needed.
  std::unordered_map<uint32_t, std::shared_ptr<const LiveBackend>> backends_;
  std::unordered_map<uint32_t, std::shared_ptr<const Action>>
      forwards_;  // By policy, or by action.
  // By action, and by origin too if it has mirrors, whose counts name their object.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<SettingsPtr>> filters_;
  std::unordered_map<uint32_t, RoutePtr> unrouted_;  // By listener.
  std::map<Endpoint::Key, std::shared_ptr<Endpoint>> endpoints_;
};

}  // namespace minke::proxy
