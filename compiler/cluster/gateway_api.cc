#include "compiler/cluster/gateway_api.h"

#include <algorithm>
#include <array>

#include "compiler/cluster/api.h"
#include "compiler/routes/api.h"

namespace minke::cluster {
namespace {

// These make routes that minke does not read. They are listed so that every report can name them.
constexpr auto kUnreadResources = std::to_array<Resource>({
    {"UDPRoute", "gateway.networking.k8s.io", "v1", "udproutes", Role::kRouting, true, false},
    {"UDPRoute", "gateway.networking.k8s.io", "v1alpha2", "udproutes", Role::kRouting, true, false},
    {"XListenerSet", "gateway.networking.x-k8s.io", "v1alpha1", "xlistenersets", Role::kRouting,
     true, false},
});

// Each kind's newest version comes first.
std::vector<const Resource*> gateway_api_resources() {
  std::vector<const Resource*> all;
  for (const Resource& resource : resources()) {
    if (resource.is_gateway_api() || resource.is_guard) all.push_back(&resource);
  }
  for (const Resource& resource : kUnreadResources) all.push_back(&resource);
  return all;
}

}  // namespace

Answer<GatewayApiListings> GatewayApiListings::discover(ApiClient& client, const Scope& scope) {
  GatewayApiListings found(scope);
  if (!scope.gateway_api) return found;
  std::map<std::string, std::set<std::string>> plurals;  // By group and version.
  for (const Resource* resource : gateway_api_resources()) {
    if (found.served_.contains(resource->kind)) continue;
    if (resource->is_guard && found.served_.empty()) continue;  // There is nothing to guard.
    const auto [known, is_new] = plurals.try_emplace(resource->api_version());
    if (is_new) {
      auto served = list_plurals(client, *resource);
      if (!served) return std::unexpected(served.error());
      known->second = std::move(*served);
    }
    if (known->second.contains(std::string(resource->plural)))
      found.served_[resource->kind] = resource;
  }
  return found;
}

std::vector<Listing> GatewayApiListings::first() const {
  std::vector<Listing> listings;
  if (served_.empty()) return listings;
  for (const auto& [kind, resource] : served_) add_listings_of(*resource, *scope_, listings);
  add_listings_of(*find_resource("v1", "Namespace"), *scope_, listings);
  return listings;
}

std::vector<Listing> GatewayApiListings::next(const manifest::Store& objects) {
  std::set<manifest::Need> needs;
  for (const routes::Api& api : routes::apis()) {
    if (api.add_needs != nullptr && scope_->gateway_api) api.add_needs(objects, needs);
  }
  std::vector<Listing> listings;
  for (const manifest::Need& need : needs) {
    const Resource* resource = resource_for(need);
    if (resource != nullptr && asked_.insert(need).second)
      listings.push_back({.resource = resource, .name_space = need.name_space, .name = need.name});
  }
  return listings;
}

// Null if there is nothing to ask for.
const Resource* GatewayApiListings::resource_for(const manifest::Need& need) const {
  const bool is_everywhere = need.name_space.empty() && need.name.empty();
  if (!is_everywhere && !is_namespace_name(need.name_space)) return nullptr;
  if (!need.name.empty() && !is_object_name(need.name)) return nullptr;
  if (need.kind == "ConfigMap") return find_resource("v1", need.kind);
  if (scope_->namespaces.empty() || std::ranges::count(scope_->namespaces, need.name_space) > 0)
    return nullptr;
  if (need.kind == "Secret" && !scope_->secrets) return nullptr;
  if (served_.contains(need.kind)) return served_.at(need.kind);
  const auto found = std::ranges::find(resources(), need.kind, &Resource::kind);
  return found->is_followed ? &*found : nullptr;
}

}  // namespace minke::cluster
