// The little of a controller that a table cannot say as routes: how a request is read before any
// route is tried, and the words for its order. Each controller's folder supplies one of these.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"

namespace minke {

class HostIndex;
struct Route;
struct Set;
struct Table;

struct ReadTarget {
  std::string normal_path;  // What routes match.
  std::string spelt_path;   // What is forwarded.
  std::string query;        // With its "?", or empty.
};

struct HostChoice {
  std::vector<const Set*> sets;  // In the order of trying.
  std::string unknown;           // Why other sets might be tried instead.
};

// One part of the key by which a set's routes are sorted.
struct OrderStep {
  std::string_view label;  // "comes first by priority"

  // Why `first` comes before `second`, if this step decides between them.
  std::string (*reason)(const Table& table, const Route& first, const Route& second);
};

// As minke's gateway does these.
Result<ReadTarget> read_target(std::string_view target);
HostChoice widening_sets(const HostIndex& index, uint32_t listener, std::string_view host);
std::span<const OrderStep> own_order();

// The precedence of Gateway API's matches.
std::span<const OrderStep> gateway_order();

// What is left at its default is as in minke's gateway.
struct Semantics {
  std::string_view name;  // The profile, in reports.
  uint16_t no_route_status = 404;

  // A failure is the reason for a 400.
  Result<ReadTarget> (*read_target)(std::string_view target) = minke::read_target;
  bool decodes_every_escape = false;  // Also %2F and %25.
  bool refuses_empty_labels = false;  // In a host, as in "a..b".

  // `host` comes from normalize_host().
  HostChoice (*choose_sets)(const HostIndex&, uint32_t listener,
                            std::string_view host) = widening_sets;

  // The weightiest step comes first. Route::after is an index into these.
  std::span<const OrderStep> (*order)() = own_order;

  // Reports also give Route::location, regexes of hosts, and refusals.
  bool has_locations = false;

  // A written path is in a set for each of its listeners and hosts.
  bool has_listeners = false;
};

// Those that an artifact can have.
inline constexpr Semantics kMinkeSemantics{.name = "minke", .no_route_status = 502};
inline constexpr Semantics kKubernetesSemantics{.name = "kubernetes"};
inline constexpr Semantics kGatewaySemantics{
    .name = "gateway-api", .order = gateway_order, .has_listeners = true};

// The spelling in a URL of a path that is already normal under these semantics.
std::string spell_path(bool decodes_every_escape, std::string_view normal);

}  // namespace minke
