// A worker's copy of a route or a stream in a table with listeners. Each share becomes a route of
// its own, so whatever follows the draw deals with one backend.
#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/proxy/labels.h"
#include "runtime/proxy/random.h"
#include "runtime/proxy/route_cache.h"

namespace minke::proxy {
namespace {

std::string conditions_label(const Conditions& conditions) {
  std::vector<std::string> texts;
  for (const Condition& condition : conditions) texts.push_back(describe(condition));
  return join(texts, ", ");
}

// `copy(i)` makes the route of share i.
void add_shares(const auto& shares, LiveRoute& whole, auto copy) {
  uint32_t total = 0, so_far = 0;
  for (const auto& share : shares) total += share.weight;
  std::vector<RoutePtr> routes;
  for (uint32_t i = 0; i < shares.size(); ++i) {
    LiveRoute route = copy(i);
    route.weights_so_far = so_far += shares[i].weight;
    route.label.share = fmt::format("{}/{}", shares[i].weight, total);
    routes.push_back(std::make_shared<const LiveRoute>(std::move(route)));
  }
  whole.shares = std::move(routes);
}

// A route that sets its own timeouts may wait longer than the gateway would, or for ever.
void apply_timeouts(const minke::Timeouts& timeouts, LiveRoute& route, FilterSettings& filters) {
  if (!timeouts.request_ms && !timeouts.call_ms) return;
  filters.request_timeout = std::chrono::milliseconds(timeouts.request_ms.value_or(0));
  filters.call_timeout = std::chrono::milliseconds(timeouts.call_ms.value_or(0));
  route.timeouts.response = route.timeouts.read = {};
}

void apply_edits(const Edits& edits, LiveRoute& route, FilterSettings& filters) {
  if (!edits.host.empty()) route.host = edits.host.pieces[0].text;
  filters.request.append(edits.request);
  filters.response.append(edits.response);
  if (edits.extras.cors) filters.cors = edits.extras.cors;
}

std::shared_ptr<const FilterSettings> unless_empty(FilterSettings filters) {
  const bool is_empty = filters.request.edits().empty() && filters.response.edits().empty() &&
                        !filters.cors && filters.mirrors.empty() &&
                        filters.request_timeout + filters.call_timeout == net::Duration();
  return is_empty ? nullptr : std::make_shared<const FilterSettings>(std::move(filters));
}

}  // namespace

const RoutePtr& draw(const RoutePtr& route) {
  const std::vector<RoutePtr>& shares = route->shares;
  if (shares.empty()) return route;
  return *std::ranges::upper_bound(
      shares, random_below(shares.back()->weights_so_far), {},
      [](const RoutePtr& share) -> size_t { return share->weights_so_far; });
}

const RoutePtr& RouteCache::unrouted(uint32_t listener) {
  RoutePtr& cached = unrouted_[listener];
  if (!cached)
    cached = std::make_shared<const LiveRoute>(
        LiveRoute{.label = {.listener = listener_labels_[listener]}});
  return cached;
}

LiveRoute RouteCache::copy_action(const format::Route& route, uint32_t listener, uint64_t id) {
  const Artifact& artifact = table_->artifact();
  const RouteDetail& detail = detail_of(artifact, route);
  std::shared_ptr<const Action>& action = forwards_[detail.action];
  if (!action) action = std::make_shared<const Action>(decode_action(artifact, route));

  LiveRoute copy = copy_route(route.origin, format::kAbsent);
  copy.action = action;
  copy.label.listener = listener_labels_[listener];
  copy.label.id = route_id_on(copy.label.listener, id);
  copy.label.path = artifact.text(route.path);
  copy.label.conditions = conditions_label(detail.conditions);
  if (const auto* redirect = std::get_if<Redirect>(action.get()))
    copy.filters = unless_empty({.response = redirect->response, .cors = redirect->extras.cors});
  const auto* forward = std::get_if<Forward>(action.get());
  if (forward == nullptr) return copy;
  if (forward->shares.size() == 1) return copy_share(std::move(copy), route.origin, 0);
  add_shares(forward->shares, copy, [&](uint32_t i) { return copy_share(copy, route.origin, i); });
  return copy;
}

LiveRoute RouteCache::copy_share(LiveRoute whole, uint32_t origin, uint32_t number) {
  const Forward& forward = std::get<Forward>(*whole.action);
  const Share& share = forward.shares[number];
  LiveRoute route = std::move(whole);
  route.share = number;
  route.retries = forward.retries;
  if (const auto* backend = std::get_if<BackendId>(&share.to)) {
    route.backend = backend_at(*backend);
    route.label.backend = backend_label(table_->artifact(), table_->artifact().backends[*backend]);
  }
  FilterSettings filters;
  apply_timeouts(forward.timeouts, route, filters);
  // In this order, the rule's mirrors never see a header that is meant for one backend.
  for (const Edits* edits : {&forward.edits, &share.edits}) {
    apply_edits(*edits, route, filters);
    add_mirrors(*edits, origin, route, filters);
  }
  route.filters = unless_empty(std::move(filters));
  return route;
}

void RouteCache::add_mirrors(const Edits& edits, uint32_t origin, const LiveRoute& as,
                             FilterSettings& filters) {
  for (const auto& [backend, numerator, denominator] : edits.extras.mirrors) {
    LiveRoute mirror = copy_route(origin, backend);
    mirror.host = as.host;
    mirror.filters = unless_empty({.request = filters.request});
    filters.mirrors.push_back(
        {std::make_shared<const LiveRoute>(std::move(mirror)), numerator, denominator});
  }
}

void RouteCache::add_stream_details(const Stream& stream, LiveRoute& copy) {
  copy.label.listener = listener_labels_[stream.listener];
  add_shares(stream.shares, copy, [&](uint32_t i) {
    LiveRoute share = copy_route(stream.origin, stream.shares[i].backend.value_or(format::kAbsent));
    share.label.host = copy.label.host;
    share.label.listener = copy.label.listener;
    return share;
  });
}

}  // namespace minke::proxy
