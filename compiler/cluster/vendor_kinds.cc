#include "compiler/cluster/vendor_kinds.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/cluster/api.h"
#include "compiler/objects/foreign.h"

namespace minke::cluster {
namespace {

// A kind that minke reads of the vendor whose group this is, or once was. Null if there is none.
const Resource* vendors_resource_like(const std::string& group) {
  const auto found = std::ranges::find_if(resources(), [&](const Resource& resource) {
    return !resource.vendor.empty() &&
           (group == resource.group || (group.starts_with(fmt::format("{}.", resource.vendor)) &&
                                        manifest::foreign_role({group, resource.kind})));
  });
  return found != resources().end() ? &*found : nullptr;
}

}  // namespace

Answer<std::vector<Listing>> VendorKinds::discover(ApiClient& client, const Scope& scope) {
  const auto groups = list_groups(client);
  if (!groups) return std::unexpected(groups.error());
  std::vector<Listing> listings;
  for (const std::string& group : *groups) {
    const Resource* like = vendors_resource_like(group);
    if (like == nullptr) continue;
    Resource served = *like;
    served.group = group;
    const auto kinds = list_kinds(client, served);
    if (!kinds) return std::unexpected(kinds.error());
    if (kinds->empty())
      return api_failure(fmt::format("it has {}, but not in version {}", group, served.version));
    for (const auto& [plural, kind] : *kinds) {
      served.plural = plural;
      served.kind = kind;
      const Resource* resource = resource_for(served);
      if (resource == nullptr) continue;
      // A guard may lie in any namespace, and some hold for routes that do not name them.
      const bool makes_routes =
          manifest::foreign_role({group, kind}) == manifest::Unread::Role::kRoutes;
      add_listings_of(*resource, makes_routes ? scope : Scope(), listings);
    }
  }
  return listings;
}

// Null if the kind has no bearing on routes.
const Resource* VendorKinds::resource_for(Resource served) {
  const std::string api_version = served.api_version();
  if (const Resource* known = find_resource(api_version, served.kind)) return known;
  if (!manifest::foreign_role({api_version, served.kind})) return nullptr;
  for (std::string_view* name : {&served.kind, &served.group, &served.plural})
    *name = *names_.emplace(*name).first;
  served.is_discovered = true;
  return &unread_.emplace_back(served);
}

}  // namespace minke::cluster
