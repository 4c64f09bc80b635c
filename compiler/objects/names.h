// Kubernetes' rules for names. Each says what is wrong with a text, or nothing.
#pragma once

#include <string_view>

#include "compiler/objects/field.h"

namespace minke::manifest {

Fault dns_label(std::string_view text);      // A namespace.
Fault dns_subdomain(std::string_view text);  // Most objects' names.
Fault service_name(std::string_view text);
Fault port_name(std::string_view text);
Fault path_segment(std::string_view text);
Fault qualified_name(std::string_view text);  // A label's key: "example.com/Name".
Fault label_value(std::string_view text);

// A subdomain, perhaps after "*.".
Fault host_pattern(std::string_view text);
// The same, but no IP address.
Fault rule_host(std::string_view text);
Fault absolute_path(std::string_view text);

// Some servers let a Service's name start with a digit, so a stored object may name such a one.
void require_service_name(const Field& name);

}  // namespace minke::manifest
