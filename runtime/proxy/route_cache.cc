#include "runtime/proxy/route_cache.h"

#include <algorithm>

namespace minke::proxy {
namespace {

void apply_policy(const Artifact& artifact, const format::Policy& policy, LiveRoute& route) {
  const auto set = [](net::Duration& timeout, uint32_t milliseconds) {
    if (milliseconds != format::kAbsent) timeout = std::chrono::milliseconds(milliseconds);
  };
  set(route.timeouts.connect, policy.connect_timeout_ms);
  set(route.timeouts.write, policy.write_timeout_ms);
  set(route.timeouts.response, policy.read_timeout_ms);
  set(route.timeouts.read, policy.read_timeout_ms);
  if (policy.retries != format::kAbsent) route.retries = policy.retries;
  route.host = artifact.text(policy.host);
  route.https_only = policy.https_only != 0;
}

std::string_view host_of_route(const Artifact& artifact, uint32_t index) {
  const auto set = std::ranges::partition_point(artifact.sets, [&](const format::Set& each) {
    return each.routes.first + each.routes.count <= index;
  });
  return set == artifact.sets.end() ? "" : artifact.text(set->host);
}

}  // namespace

void RouteCache::use(std::shared_ptr<const Table> table) {
  routes_ = {};
  backends_ = {};
  table_ = std::move(table);
  auto old = std::exchange(endpoints_, {});
  const Artifact& artifact = table_->artifact();
  for (const format::Backend& backend : artifact.backends) {
    if (old.empty()) break;
    for (const format::Endpoint& endpoint : slice(artifact.endpoints, backend.endpoints)) {
      endpoints_.insert(old.extract(key_of(backend, endpoint)));
    }
  }
  for (const auto& [key, gone] : old) gone->close();
}

const RoutePtr& RouteCache::get(const format::Route& route) {
  RoutePtr& cached = routes_[&route];
  if (cached) return cached;
  const Artifact& artifact = table_->artifact();
  LiveRoute copy = copy_route(route.origin, route.backend);
  copy.label.path = artifact.text(route.path);
  copy.label.index = &route - artifact.routes.data();
  copy.label.host = host_of_route(artifact, copy.label.index);
  copy.label.field = artifact.text(route.field);
  apply_policy(artifact, artifact.policies[route.policy], copy);
  return cached = std::make_shared<const LiveRoute>(std::move(copy));
}

const RoutePtr& RouteCache::get(const format::Stream& stream) {
  RoutePtr& cached = routes_[&stream];
  if (cached) return cached;
  LiveRoute copy = copy_route(stream.origin, stream.backend);
  copy.label.host = table_->artifact().text(stream.host);
  copy.label.index = &stream - table_->artifact().streams.data();
  return cached = std::make_shared<const LiveRoute>(std::move(copy));
}

LiveRoute RouteCache::copy_route(uint32_t origin, uint32_t backend) {
  const Artifact& artifact = table_->artifact();
  const GatewayLimits& limits = settings_.limits;
  LiveRoute route{.label = {.object = object_label(artifact, origin)},
                  .timeouts = {.connect = limits.connect_timeout,
                               .write = limits.body_timeout,
                               .response = limits.response_timeout,
                               .read = limits.body_timeout}};
  if (backend == format::kAbsent) return route;
  route.label.backend = backend_label(artifact, artifact.backends[backend]);
  route.backend = backend_at(backend);
  return route;
}

std::shared_ptr<const LiveBackend> RouteCache::backend_at(uint32_t index) {
  auto& cached = backends_[index];
  if (cached) return cached;
  const Artifact& artifact = table_->artifact();
  const format::Backend& record = artifact.backends[index];
  LiveBackend backend{.name = std::string(artifact.text(record.name))};
  if (record.protocol == Protocol::kH2c) backend.version = http::Version::kHttp2;
  for (const format::Endpoint& entry : slice(artifact.endpoints, record.endpoints)) {
    const EndpointKey key = key_of(record, entry);
    const auto& [where, allow_local] = key;
    const auto address = net::Address::parse(where.host);
    if (address && address->is_local() && !allow_local) continue;
    auto& endpoint = endpoints_[key];
    if (!endpoint) {
      endpoint = std::make_shared<Endpoint>(loop_, settings_.limits, resolver_, where, allow_local);
    }
    backend.endpoints.push_back(endpoint);
  }
  return cached = std::make_shared<const LiveBackend>(std::move(backend));
}

RouteCache::EndpointKey RouteCache::key_of(const format::Backend& backend,
                                           const format::Endpoint& endpoint) const {
  return {{std::string(table_->artifact().text(endpoint.host)), endpoint.port},
          may_be_local(backend, settings_)};
}

}  // namespace minke::proxy
