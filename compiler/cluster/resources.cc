#include "compiler/cluster/resources.h"

#include <fmt/core.h>

#include <algorithm>

namespace minke::cluster {
namespace {

// minke enforces none of these, so it must see them in order to close what they guard.
Resource guard(std::string_view kind, std::string_view group, std::string_view version,
               std::string_view plural) {
  return {kind,
          group,
          version,
          plural,
          Role::kRouting,
          /*is_crd=*/true,
          /*is_followed=*/false,
          /*is_guard=*/true};
}

}  // namespace

std::string Resource::api_version() const {
  return group.empty() ? std::string(version) : fmt::format("{}/{}", group, version);
}

std::string Resource::full_name() const {
  return group.empty() ? std::string(plural) : fmt::format("{}.{}", plural, group);
}

std::string Resource::group_path() const {
  return (group.empty() ? "/api/" : "/apis/") + api_version();
}

const std::vector<Resource>& resources() {
  static const std::vector<Resource> kAll = [] {
    std::vector<Resource> all;
    for (const manifest::Kind& kind : manifest::kinds()) {
      const bool is_followed = std::ranges::any_of(kind.versions, &manifest::Version::is_listed);
      for (const manifest::Version& version : kind.versions) {
        const std::string_view name = version.api_version;
        const size_t after_slash = name.find('/') + 1;
        if (is_followed && !version.is_listed) continue;
        all.push_back({kind.name, name.substr(0, after_slash == 0 ? 0 : after_slash - 1),
                       name.substr(after_slash), kind.plural, kind.role, kind.is_crd, is_followed,
                       /*is_guard=*/false, kind.vendor});
      }
    }
    all.push_back(guard("AuthorizationPolicy", "security.istio.io", "v1", "authorizationpolicies"));
    all.push_back(
        guard("AuthorizationPolicy", "security.istio.io", "v1beta1", "authorizationpolicies"));
    all.push_back(guard("AuthPolicy", "kuadrant.io", "v1", "authpolicies"));
    all.push_back(guard("SecurityPolicy", "gateway.envoyproxy.io", "v1alpha1", "securitypolicies"));
    all.push_back(guard("TrafficPolicy", "gateway.kgateway.dev", "v1alpha1", "trafficpolicies"));
    std::ranges::stable_sort(all, {}, &Resource::role);
    return all;
  }();
  return kAll;
}

std::vector<const Resource*> Resource::versions() const {
  std::vector<const Resource*> found;
  for (const Resource& other : resources()) {
    if (other.plural == plural && other.group == group) found.push_back(&other);
  }
  return found;
}

const Resource* find_resource(std::string_view api_version, std::string_view kind) {
  const auto found = std::ranges::find_if(resources(), [&](const Resource& resource) {
    return resource.kind == kind && resource.api_version() == api_version;
  });
  return found != resources().end() ? &*found : nullptr;
}

std::string Resource::path(std::string_view name_space) const {
  return fmt::format("{}{}{}/{}", group_path(), name_space.empty() ? "" : "/namespaces/",
                     name_space, plural);
}

}  // namespace minke::cluster
