#include "runtime/proxy/route_cache.h"

#include "runtime/base/hash.h"
#include "runtime/proxy/labels.h"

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

}  // namespace

void RouteCache::use(std::shared_ptr<const LoadedTable> table,
                     std::shared_ptr<const Keyring> keyring) {
  backends_ = {};
  forwards_ = {};
  filters_ = {};
  table_ = std::move(table);
  keyring_ = std::move(keyring);
  auto old = std::exchange(endpoints_, {});
  const Artifact& artifact = table_->artifact();
  unrouted_ = {};
  groups_ = std::vector<RoutePtr>(table_->index.groups().size());
  streams_ = std::vector<RoutePtr>(artifact.streams.size());
  for (const format::Backend& backend : artifact.backends) {
    if (old.empty()) break;
    for (const format::Endpoint& endpoint : slice(artifact.endpoints, backend.endpoints)) {
      endpoints_.insert(old.extract(key_of(backend, endpoint)));
    }
  }
  for (const auto& [key, gone] : old) gone->close();
}

const RoutePtr& RouteCache::for_group(uint32_t number) {
  RoutePtr& cached = groups_[number];
  if (cached) return cached;
  const Artifact& artifact = table_->artifact();
  const RouteIndex::Group& group = table_->index.groups()[number];
  const format::Route& route = *group.first;
  if (artifact.details)
    return cached = std::make_shared<const LiveRoute>(copy_action(route, group.listener));
  LiveRoute copy = copy_route(route.origin, route.backend);
  copy.action = action_of(route);
  apply_policy(artifact, artifact.policies[route.policy], copy);
  return cached = std::make_shared<const LiveRoute>(std::move(copy));
}

const RoutePtr& RouteCache::get(const format::Stream& stream) {
  const Artifact& artifact = table_->artifact();
  RoutePtr& cached = streams_[&stream - artifact.streams.data()];
  if (cached) return cached;
  LiveRoute copy = copy_route(stream.origin, stream.backend);
  copy.label.host = artifact.text(stream.host);
  if (artifact.details)
    add_stream_details(artifact.details->streams[&stream - artifact.streams.data()], copy);
  return cached = std::make_shared<const LiveRoute>(std::move(copy));
}

// Routes of one policy share an action, whatever their backends: LiveRoute::backend says where to.
std::shared_ptr<const Action> RouteCache::action_of(const format::Route& route) {
  const auto decode = [&] {
    return std::make_shared<const Action>(decode_action(table_->artifact(), route));
  };
  if (route.status != 0) return decode();
  auto& cached = forwards_[route.policy];
  return cached ? cached : cached = decode();
}

LiveRoute RouteCache::copy_route(uint32_t origin, uint32_t backend) {
  const Artifact& artifact = table_->artifact();
  const GatewayLimits& limits = context_.settings.limits;
  LiveRoute route{.timeouts = {.connect = limits.connect_timeout,
                               .write = limits.body_timeout,
                               .response = limits.response_timeout,
                               .read = limits.body_timeout},
                  .label = {.object = object_label(artifact, origin)}};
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
  LiveBackend backend{.id = hash_of_parts({backend_label(artifact, record)}),
                      .name = std::string(artifact.text(record.name))};
  if (record.protocol == Protocol::kH2c) backend.version = http::Version::kHttp2;
  for (const format::Endpoint& entry : slice(artifact.endpoints, record.endpoints)) {
    const Endpoint::Key key = key_of(record, entry);
    const auto address = net::Address::parse(key.where.host);
    if (address && address->is_local() && !key.allow_local) continue;
    auto& endpoint = endpoints_[key];
    if (!endpoint) endpoint = std::make_shared<Endpoint>(context_, resolver_, key);
    backend.endpoints.push_back(endpoint);
  }
  return cached = std::make_shared<const LiveBackend>(std::move(backend));
}

Endpoint::Key RouteCache::key_of(const format::Backend& backend,
                                 const format::Endpoint& endpoint) const {
  const size_t index = &backend - table_->artifact().backends.data();
  return {backend_label(table_->artifact(), backend),
          {std::string(table_->artifact().text(endpoint.host)), endpoint.port},
          may_be_local(backend, context_.settings),
          table_->artifact().details ? keyring_->backends[index] : nullptr};
}

}  // namespace minke::proxy
