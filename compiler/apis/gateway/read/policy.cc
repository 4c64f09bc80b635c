// ReferenceGrant and BackendTLSPolicy.
#include "compiler/apis/gateway/read/fields.h"

namespace minke::gateway {

void read_grant(const Field& root, ReferenceGrant& grant) {
  grant.from = read_references(root["spec"]["from"], grant);
  grant.to = read_references(root["spec"]["to"], grant);
}

void read_backend_tls_policy(const Field& root, BackendTlsPolicy& policy) {
  const Field validation = root["spec"]["validation"];
  policy.targets = read_references(root["spec"]["targetRefs"], policy);
  policy.hostname = validation["hostname"].string();
  policy.authorities = read_references(validation["caCertificateRefs"], policy);
  policy.well_known = validation["wellKnownCACertificates"].string();
  for (const Field& name : validation["subjectAltNames"].elements())
    policy.alternative_names.push_back(name[name["uri"] ? "uri" : "hostname"].string());
  keep_opaque(root["spec"]["options"], policy);
}

}  // namespace minke::gateway
