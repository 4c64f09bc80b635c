#include "compiler/apis/gateway/api.h"

#include "compiler/apis/gateway/declare.h"
#include "compiler/apis/gateway/needs.h"
#include "compiler/apis/gateway/ownership.h"
#include "compiler/apis/gateway/schema/schema.h"
#include "compiler/apis/gateway/status/report.h"

namespace minke::lint {
// Each is defined in the file of its name, under rules/.
extern const Rule kAssumedGateway, kConflictingHeaderEdits, kInvalidMatchRegex, kListenerConflict,
    kMissingGrant, kNotAccepted, kPatternInLiteralMatch, kRedirectLoop, kUnattachedRoute,
    kUnenforcedGuard, kUnreachableStream, kUnresolvedReference, kUnservedFilter, kZeroWeights;
}  // namespace minke::lint

namespace minke::gateway {
namespace {

using manifest::Kind;
using manifest::Role;

constexpr std::string_view kV1 = "gateway.networking.k8s.io/v1";
constexpr std::string_view kV1Beta1 = "gateway.networking.k8s.io/v1beta1";
constexpr std::string_view kV1Alpha2 = "gateway.networking.k8s.io/v1alpha2";
constexpr std::string_view kV1Alpha3 = "gateway.networking.k8s.io/v1alpha3";

template <typename T>
manifest::Shape shape_of() {
  return schema_shape(T::kKind);
}

template <typename T, auto kRead>
void read_resource(const manifest::Field& root, T& object) {
  validate(T::kKind, root);
  const manifest::Field generation = root["metadata"]["generation"];
  if (generation.is(manifest::NodeType::kInteger)) object.generation = generation.node().integer;
  kRead(root, object);
}

// Every kind has v1. Of the `older` versions, the CRDs still serve only v1beta1.
template <typename T, auto kRead>
Kind crd(std::string_view plural, std::initializer_list<std::string_view> older,
         Role role = Role::kRouting) {
  const auto version = manifest::version<shape_of<T>, read_resource<T, kRead>>;
  Kind kind{.plural = plural,
            .role = role,
            .is_crd = true,
            .is_standard = true,
            .versions = {version(kV1, {}).only_in_files()}};
  for (const std::string_view name : older) {
    kind.versions.push_back(
        version(name, name == kV1Beta1 ? "" : "the standard channel of Gateway API 1.6")
            .only_in_files());
  }
  if constexpr (std::derived_from<T, AnyRoute>) kind.declare = routes::declare_as<T, declare_route>;
  if constexpr (std::derived_from<T, ListenerOwner>)
    kind.declare = routes::declare_as<T, declare_listeners>;
  return manifest::kind_for<T>(std::move(kind));
}

manifest::Shape any_fields() { return manifest::fields({}); }

void read_namespace(const manifest::Field& /*root*/, Namespace& /*object*/) {}

Kind namespace_kind() {
  return manifest::kind_for<Namespace>(
      {.plural = "namespaces",
       .role = Role::kSetting,
       .coverage = manifest::Coverage::kPartial,
       .is_incidental = true,
       .versions = {manifest::version<any_fields, read_namespace>("v1").only_in_files()}});
}

}  // namespace

routes::Api api() {
  return {.kinds =
              {
                  crd<GatewayClass, read_class>("gatewayclasses", {kV1Beta1, kV1Alpha2},
                                                Role::kSetting),
                  crd<Gateway, read_gateway>("gateways", {kV1Beta1, kV1Alpha2}),
                  crd<ListenerSet, read_listener_set>("listenersets", {}),
                  crd<HttpRoute, read_route>("httproutes", {kV1Beta1, kV1Alpha2}),
                  crd<GrpcRoute, read_route>("grpcroutes", {kV1Alpha2}),
                  crd<TlsRoute, read_route>("tlsroutes", {kV1Alpha3, kV1Alpha2}),
                  crd<TcpRoute, read_route>("tcproutes", {kV1Alpha2}),
                  crd<ReferenceGrant, read_grant>("referencegrants", {kV1Beta1, kV1Alpha2}),
                  crd<BackendTlsPolicy, read_backend_tls_policy>("backendtlspolicies", {kV1Alpha3}),
                  namespace_kind(),
              },
          .rules = {&lint::kAssumedGateway, &lint::kConflictingHeaderEdits,
                    &lint::kInvalidMatchRegex, &lint::kListenerConflict, &lint::kMissingGrant,
                    &lint::kNotAccepted, &lint::kPatternInLiteralMatch, &lint::kRedirectLoop,
                    &lint::kUnattachedRoute, &lint::kUnenforcedGuard, &lint::kUnreachableStream,
                    &lint::kUnresolvedReference, &lint::kUnservedFilter, &lint::kZeroWeights},
          .report_status = report_status,
          .add_needs = add_needs,
          .why_not_own = why_not_own};
}

}  // namespace minke::gateway
