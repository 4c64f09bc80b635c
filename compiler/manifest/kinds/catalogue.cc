#include "compiler/manifest/kinds/catalogue.h"

#include <algorithm>
#include <array>

#include "compiler/manifest/files/encoding.h"
#include "compiler/manifest/kinds/readers.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

template <auto kList, auto kMakeShape, auto kRead>
constexpr Kind make_kind(TypeName name, Coverage coverage = Coverage::kComplete,
                         std::string_view removed_in = {}) {
  using Pointer = typename std::remove_cvref_t<decltype(Manifests().*kList)>::value_type;
  using Typed = std::remove_const_t<typename Pointer::element_type>;
  return {
      .name = name,
      .shape = []() -> const Shape& {
        static const Shape shape = kMakeShape();
        return shape;
      },
      .add = [](Manifests& into) -> Object& {
        const auto object = std::make_shared<Typed>();
        (into.*kList).push_back(object);
        return *object;
      },
      .read = [](const Field& root, Object& object) { kRead(root, static_cast<Typed&>(object)); },
      .coverage = coverage,
      .removed_in = removed_in};
}

using M = Manifests;
constexpr Coverage kComplete = Coverage::kComplete, kPartial = Coverage::kPartial;

// Of a kind's versions, the one to recommend comes first.
constexpr std::array kKinds = {
    make_kind<&M::ingresses, ingress_shape, read_ingress>({"networking.k8s.io/v1", "Ingress"}),
    make_kind<&M::ingresses, legacy_ingress_shape, read_ingress>(
        {"networking.k8s.io/v1beta1", "Ingress"}, kComplete, "1.22"),
    make_kind<&M::ingresses, legacy_ingress_shape, read_ingress>({"extensions/v1beta1", "Ingress"},
                                                                 kComplete, "1.22"),
    make_kind<&M::classes, ingress_class_shape, read_ingress_class>(
        {"networking.k8s.io/v1", "IngressClass"}),
    make_kind<&M::classes, ingress_class_shape, read_ingress_class>(
        {"networking.k8s.io/v1beta1", "IngressClass"}, kComplete, "1.22"),
    make_kind<&M::services, service_shape, read_service>({"v1", "Service"}, kPartial),
    make_kind<&M::slices, endpoint_slice_shape, read_endpoint_slice>(
        {"discovery.k8s.io/v1", "EndpointSlice"}, kPartial),
    make_kind<&M::slices, endpoint_slice_shape, read_endpoint_slice>(
        {"discovery.k8s.io/v1beta1", "EndpointSlice"}, kPartial, "1.25"),
    make_kind<&M::endpoints, endpoints_shape, read_endpoints>({"v1", "Endpoints"}, kPartial),
    make_kind<&M::secrets, secret_shape, read_secret>({"v1", "Secret"}, kPartial),
    make_kind<&M::kong_services, kong_service_shape, read_kong_service>(
        {"k8s.cdiscount.com/v1alpha1", "KongService"}),
    make_kind<&M::kong_services, apim_service_shape, read_apim_service>(
        {"apim.cdiscount.com/v1alpha1", "KongService"}),
    make_kind<&M::kong_routes, kong_route_shape, read_kong_route>(
        {"k8s.cdiscount.com/v1alpha1", "KongRoute"}),
    make_kind<&M::kong_routes, apim_route_shape, read_apim_route>(
        {"apim.cdiscount.com/v1alpha1", "KongRoute"}),
    make_kind<&M::points, ingress_point_shape, read_ingress_point>(
        {"minke.org/v1alpha1", "IngressPoint"}),
    make_kind<&M::points, ingress_point_shape, read_ingress_point>({"v1", "IngressPoint"}),
    make_kind<&M::claims, claim_shape, read_claim>({"minke.org/v1alpha1", "Claim"}),
};

template <typename Predicate>
const Kind* find_kind_if(Predicate fits) {
  const auto found = std::ranges::find_if(kKinds, fits, &Kind::name);
  return found == kKinds.end() ? nullptr : &*found;
}

std::string_view group_of(std::string_view api_version) {
  return api_version.substr(0, api_version.contains('/') ? api_version.find('/') : 0);
}

bool resembles(std::string_view word, std::string_view ours) {
  return closest(word, std::span(&ours, 1)).has_value();
}

// Kubernetes keeps these domains for itself.
bool is_reserved(std::string_view group) {
  return group == "k8s.io" || group.ends_with(".k8s.io") || group.ends_with(".kubernetes.io");
}

bool is_like_group(std::string_view group, std::string_view ours) {
  return resembles(group, ours) || (is_reserved(group) && is_reserved(ours));
}

}  // namespace

const Kind* find_kind(TypeName type) {
  return find_kind_if([&](const TypeName& ours) {
    return ours.kind == type.kind && ours.api_version == type.api_version;
  });
}

const Kind* find_current_version(std::string_view kind) {
  return find_kind_if([&](const TypeName& ours) { return ours.kind == kind; });
}

// A group of somebody else's has a dot, and is not like ours.
const Kind* find_near_miss(TypeName type) {
  const std::string_view group = group_of(type.api_version);
  const auto same_name = [&](const TypeName& ours) {
    return equals_ignoring_case(type.kind, ours.kind) &&
           (!group.contains('.') || is_like_group(group, group_of(ours.api_version)));
  };
  const auto same_version = [&](const TypeName& ours) {
    if (type.api_version != ours.api_version) return false;
    const bool names_a_kind = !type.kind.empty() && is_ascii(type.kind);
    return resembles(type.kind, ours.kind) || (!names_a_kind && !group.empty());
  };
  const Kind* meant = find_kind_if(same_name);
  return meant ? meant : find_kind_if(same_version);
}

}  // namespace minke::manifest
