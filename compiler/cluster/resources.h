// The kinds that minke reads from a cluster, as its API names them.
#pragma once

#include <array>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minke::cluster {

enum class Role {
  kSetting,  // Belongs to no namespace, and may change any object's class.
  kRouting,
  kBackend,  // Matters only while a route leads to its Service.
  kSecret,
};

struct Resource {
  std::string_view kind;
  std::string_view group;
  std::string_view version;
  std::string_view plural;
  Role role;

  // Whether it needs a CRD, which may be absent or come later. Some groups under k8s.io do too.
  bool is_custom() const {
    return !group.empty() && group != "networking.k8s.io" && group != "discovery.k8s.io";
  }
  std::string api_version() const;
  std::string full_name() const;                        // "ingresses.networking.k8s.io"
  std::string group_path() const;                       // "/apis/networking.k8s.io/v1"
  std::string path(std::string_view name_space) const;  // Of its objects there, or everywhere.
};

// In the order of a dump.
inline constexpr std::array<Resource, 12> kResources = {{
    {"IngressClass", "networking.k8s.io", "v1", "ingressclasses", Role::kSetting},
    {"Claim", "minke.org", "v1alpha1", "claims", Role::kSetting},
    {"Ingress", "networking.k8s.io", "v1", "ingresses", Role::kRouting},
    {"IngressPoint", "minke.org", "v1alpha1", "ingresspoints", Role::kRouting},
    {"KongRoute", "k8s.cdiscount.com", "v1alpha1", "kongroutes", Role::kRouting},
    {"KongRoute", "apim.cdiscount.com", "v1alpha1", "kongroutes", Role::kRouting},
    {"KongService", "k8s.cdiscount.com", "v1alpha1", "kongservices", Role::kRouting},
    {"KongService", "apim.cdiscount.com", "v1alpha1", "kongservices", Role::kRouting},
    {"Service", "", "v1", "services", Role::kBackend},
    {"EndpointSlice", "discovery.k8s.io", "v1", "endpointslices", Role::kBackend},
    {"Endpoints", "", "v1", "endpoints", Role::kBackend},
    {"Secret", "", "v1", "secrets", Role::kSecret},
}};

// Null if no cluster serves it.
const Resource* find_resource(std::string_view api_version, std::string_view kind);

// What one list or watch covers.
struct Listing {
  const Resource* resource = nullptr;
  std::string name_space;      // Empty: all.
  std::set<std::string> only;  // If any, what the server sends of other namespaces is dropped.

  bool keeps(const std::string& name) const;
  // `query` must be percent-encoded.
  std::string url(std::string_view query) const;
  // "services in namespace shop"
  std::string describe() const;
};

// The part of a cluster to read.
struct Scope {
  std::vector<std::string> namespaces;  // Empty: all.
  bool secrets = true;
  bool backends_everywhere = false;
};

std::vector<Listing> listings_for(const Scope& scope);

// Whether the text can stand in a URL as a namespace.
bool is_namespace_name(std::string_view text);

}  // namespace minke::cluster
