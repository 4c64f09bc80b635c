// A worker's copy of a route or a stream in a table with listeners. Each share becomes a route of
// its own, so whatever follows the draw deals with one backend.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/proxy/labels.h"
#include "runtime/proxy/random.h"
#include "runtime/proxy/route_cache.h"

namespace minke::proxy {
namespace {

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

// Empty if the client's is sent on. A share's replaces its rule's.
std::string_view host_of(const Edits& rule, const Edits& share) {
  const Template& host = (share.host.empty() ? rule : share).host;
  return host.empty() ? std::string_view() : host.pieces[0].text;
}

bool has_mirrors(const Action& action) {
  const auto mirrors = [](const auto& part) { return !part.edits.extras.mirrors.empty(); };
  const auto* forward = std::get_if<Forward>(&action);
  return forward != nullptr && (mirrors(*forward) || std::ranges::any_of(forward->shares, mirrors));
}

SettingsPtr unless_empty(FilterSettings filters) {
  const bool is_empty = filters.request.edits().empty() && filters.response.edits().empty() &&
                        !filters.cors && filters.mirrors.empty() &&
                        filters.request_timeout + filters.call_timeout == net::Duration();
  return is_empty ? nullptr : std::make_shared<const FilterSettings>(std::move(filters));
}

}  // namespace

const RoutePtr& draw(const RoutePtr& route) {
  const std::vector<RoutePtr>& shares = route->shares;
  // A copy would cost each request an atomic count.
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter)
  if (shares.empty()) return route;
  return *std::ranges::upper_bound(
      shares, random_below(shares.back()->weights_so_far), {},
      [](const RoutePtr& share) -> size_t { return share->weights_so_far; });
}

const RoutePtr& RouteCache::unrouted(uint32_t listener) {
  RoutePtr& cached = unrouted_[listener];
  if (!cached)
    cached = std::make_shared<const LiveRoute>(
        LiveRoute{.label = {.listener = listener_label(listener)}});
  return cached;
}

LiveRoute RouteCache::copy_action(const format::Route& route, uint32_t listener) {
  const Artifact& artifact = table_->artifact();
  const RouteDetail& detail = detail_of(artifact, route);
  std::shared_ptr<const Action>& action = forwards_[detail.action];
  if (!action) action = std::make_shared<const Action>(decode_action(artifact, route));

  LiveRoute copy = copy_route(route.origin, format::kAbsent);
  copy.action = action;
  copy.label.listener = listener_label(listener);
  std::vector<SettingsPtr>& filters =
      filters_[{detail.action, has_mirrors(*action) ? route.origin : format::kAbsent}];
  if (filters.empty()) filters = filters_of(*action, route.origin);
  const auto* forward = std::get_if<Forward>(action.get());
  if (forward == nullptr) {
    copy.filters = filters[0];
    return copy;
  }
  if (forward->shares.size() == 1) return copy_share(std::move(copy), 0, filters[0]);
  add_shares(forward->shares, copy, [&](uint32_t i) { return copy_share(copy, i, filters[i]); });
  return copy;
}

LiveRoute RouteCache::copy_share(LiveRoute whole, uint32_t number, SettingsPtr filters) {
  const Forward& forward = std::get<Forward>(*whole.action);
  const Share& share = forward.shares[number];
  LiveRoute route = std::move(whole);
  route.share = number;
  route.retries = forward.retries;
  if (const auto* backend = std::get_if<BackendId>(&share.to)) {
    route.backend = backend_at(*backend);
    route.label.backend = backend_label(table_->artifact(), table_->artifact().backends[*backend]);
  }
  route.host = host_of(forward.edits, share.edits);
  route.filters = std::move(filters);
  // A route that sets its own timeouts may wait longer than the gateway would, or for ever.
  if (forward.timeouts.request_ms || forward.timeouts.call_ms)
    route.timeouts.response = route.timeouts.read = {};
  return route;
}

std::vector<SettingsPtr> RouteCache::filters_of(const Action& action, uint32_t origin) {
  if (const auto* redirect = std::get_if<Redirect>(&action))
    return {unless_empty({.response = redirect->response, .cors = redirect->extras.cors})};
  const auto* forward = std::get_if<Forward>(&action);
  if (forward == nullptr) return {nullptr};

  using std::chrono::milliseconds;
  FilterSettings rule{.request_timeout = milliseconds(forward->timeouts.request_ms.value_or(0)),
                      .call_timeout = milliseconds(forward->timeouts.call_ms.value_or(0))};
  // In this order, the rule's mirrors never see a header that is meant for one backend.
  add_edits(forward->edits, host_of(forward->edits, {}), origin, rule);
  std::vector<SettingsPtr> all(forward->shares.size(), unless_empty(rule));
  for (size_t i = 0; i < all.size(); ++i) {
    const Edits& own = forward->shares[i].edits;
    if (own == Edits()) continue;
    FilterSettings share = rule;
    add_edits(own, host_of(forward->edits, own), origin, share);
    all[i] = unless_empty(std::move(share));
  }
  return all;
}

void RouteCache::add_edits(const Edits& edits, std::string_view host, uint32_t origin,
                           FilterSettings& filters) {
  filters.request.append(edits.request);
  filters.response.append(edits.response);
  if (edits.extras.cors) filters.cors = edits.extras.cors;
  if (edits.extras.mirrors.empty()) return;
  const SettingsPtr of_copies = unless_empty({.request = filters.request});
  for (const auto& [backend, numerator, denominator] : edits.extras.mirrors) {
    LiveRoute mirror = copy_route(origin, backend);
    mirror.host = host;
    mirror.filters = of_copies;
    filters.mirrors.push_back(
        {std::make_shared<const LiveRoute>(std::move(mirror)), numerator, denominator});
  }
}

void RouteCache::add_stream_details(const Stream& stream, LiveRoute& copy) {
  copy.label.listener = listener_label(stream.listener);
  add_shares(stream.shares, copy, [&](uint32_t i) {
    LiveRoute share = copy_route(stream.origin, stream.shares[i].backend.value_or(format::kAbsent));
    share.label.host = copy.label.host;
    share.label.listener = copy.label.listener;
    return share;
  });
}

}  // namespace minke::proxy
