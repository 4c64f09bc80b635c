#include "compiler/cluster/listing.h"

#include <fmt/core.h>

#include "compiler/objects/names.h"
#include "runtime/base/percent.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

// An Opaque Secret may hold a certificate too, so this names the types that never do.
constexpr std::string_view kSecretSelector =
    "type!=helm.sh/release.v1,type!=kubernetes.io/service-account-token,"
    "type!=kubernetes.io/dockerconfigjson,type!=kubernetes.io/dockercfg,"
    "type!=kubernetes.io/basic-auth,type!=kubernetes.io/ssh-auth,"
    "type!=bootstrap.kubernetes.io/token";

}  // namespace

std::string Listing::url(std::string_view query) const {
  std::vector<std::string> selectors;
  if (resource->role == Role::kSecret) selectors.emplace_back(kSecretSelector);
  if (!name.empty()) selectors.push_back("metadata.name=" + name);
  return fmt::format(
      "{}?{}{}{}{}{}", resource->path(name_space), query,
      labels.empty() ? "" : "&labelSelector=", percent_encode(labels),
      selectors.empty() ? "" : "&fieldSelector=", percent_encode(join(selectors, ",")));
}

bool Listing::keeps(const std::string& other) const { return only.empty() || only.contains(other); }

std::string Listing::describe() const {
  if (resource->role == Role::kSetting) return resource->full_name();
  return resource->full_name() + (name.empty() ? "" : " named " + name) +
         (name_space.empty() ? " in all namespaces" : " in namespace " + name_space);
}

std::vector<Listing> listings_for(const Scope& scope) {
  std::vector<Listing> listings;
  for (const Resource& resource : resources()) {
    if (resource.is_followed && (resource.role != Role::kSecret || scope.secrets))
      add_listings_of(resource, scope, listings);
  }
  return listings;
}

std::vector<Listing> listings_for_gateway(const Scope& scope) {
  std::vector<Listing> listings;
  for (const Resource& resource : resources()) {
    const bool is_needed = resource.is_gateway_api() || resource.is_guard ||
                           resource.plural == "namespaces" || resource.plural == "configmaps" ||
                           resource.role == Role::kBackend ||
                           (resource.role == Role::kSecret && scope.secrets);
    if (is_needed && resource.versions()[0] == &resource)
      add_listings_of(resource, scope, listings);
  }
  return listings;
}

void add_listings_of(const Resource& resource, const Scope& scope, std::vector<Listing>& listings) {
  const std::set<std::string> namespaces(scope.namespaces.begin(), scope.namespaces.end());
  if (namespaces.empty() || resource.role == Role::kSetting ||
      (resource.role == Role::kBackend && scope.backends_everywhere)) {
    listings.push_back({&resource});
  } else {
    for (const std::string& name_space : namespaces) listings.push_back({&resource, name_space});
  }
}

bool is_object_name(std::string_view text) { return !manifest::dns_subdomain(text); }

bool is_namespace_name(std::string_view text) { return !manifest::dns_label(text); }

}  // namespace minke::cluster
