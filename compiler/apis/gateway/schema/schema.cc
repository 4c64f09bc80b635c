#include "compiler/apis/gateway/schema/schema.h"

#include <map>

#include "compiler/apis/gateway/schema/kinds.h"
#include "compiler/objects/metadata.h"

namespace minke::gateway {
namespace schema {
namespace {

using Kinds = std::map<std::string_view, KindSchema>;

const KindSchema& schema_of(std::string_view kind) {
  static const Kinds kKinds = {{"GatewayClass", gateway_class()},
                               {"Gateway", gateway()},
                               {"ListenerSet", listener_set()},
                               {"HTTPRoute", http_route()},
                               {"GRPCRoute", grpc_route()},
                               {"TLSRoute", tls_route(Release::kV1)},
                               {"TCPRoute", tcp_route(Release::kV1)},
                               {"ReferenceGrant", reference_grant()},
                               {"BackendTLSPolicy", backend_tls_policy()}};
  return kKinds.at(kind);
}

// Two kinds allowed more in v1alpha2. What was stored then is still served, in any version.
const KindSchema& schema_of(std::string_view kind, const Field& root) {
  if (!root.is_stored() && !root.node().string_at("apiVersion").ends_with("/v1alpha2"))
    return schema_of(kind);
  static const Kinds kEarly = {{"TLSRoute", tls_route(Release::kV1Alpha2)},
                               {"TCPRoute", tcp_route(Release::kV1Alpha2)}};
  return kEarly.contains(kind) ? kEarly.at(kind) : schema_of(kind);
}

}  // namespace
}  // namespace schema

manifest::Shape schema_shape(std::string_view kind) {
  const auto& [spec, status] = schema::schema_of(kind);
  return manifest::object_shape(spec.shape(), status);
}

void validate(std::string_view kind, const manifest::Field& root) {
  if (const manifest::Field spec = root["spec"]) {
    schema::check(spec, schema::schema_of(kind, root).spec);
  } else {
    root["spec"].report(manifest::kMissingField, "this object has no spec");
  }
}

}  // namespace minke::gateway
