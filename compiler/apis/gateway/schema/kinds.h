// The schema of each kind, and the parts that several of them share.
#pragma once

#include "compiler/apis/gateway/schema/language.h"

namespace minke::gateway::schema {

inline constexpr std::string_view kApiGroup = "gateway.networking.k8s.io";

struct KindSchema {
  Schema spec;
  Shape status;  // The server drops it from a manifest, and checks only the names of its fields.
};

enum class Release { kV1Alpha2, kV1 };

// gateways.cc
KindSchema gateway_class();
KindSchema gateway();
KindSchema listener_set();

// routes.cc
KindSchema http_route();
KindSchema grpc_route();
KindSchema tls_route(Release release);
KindSchema tcp_route(Release release);

// filters.cc
Schema http_filters();
Schema grpc_filters();

// policies.cc
KindSchema reference_grant();
KindSchema backend_tls_policy();

// parts.cc
Schema group_name();
Schema kind_name();
Schema object_name();
Schema namespace_name();
Schema section_name();
Schema hostname();  // It may start with "*.".
Schema precise_hostname();
Schema port_number();
Schema header_name();
Schema http_method();
Schema tls_options();
Schema local_reference();      // A group, a kind and a name, all required.
Schema defaulted_reference();  // Only its name is required, and it may have a namespace.
Schema backend_reference();

Shape any_values(std::initializer_list<std::string_view> keys);
Shape conditions_status();
// What each controller says of the object, for one of its parents.
Shape status_by_parent(std::string_view list_key, std::string_view reference_key);

}  // namespace minke::gateway::schema
