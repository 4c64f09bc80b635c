#include <algorithm>

#include "compiler/apis/gateway/schema/kinds.h"
#include "compiler/objects/names.h"
#include "runtime/base/text.h"

namespace minke::gateway::schema {
namespace {

Fault group_pattern(std::string_view group) {
  if (group.contains('/')) return "may not have a version";
  return group.empty() ? Fault() : manifest::dns_subdomain(group);
}

Fault kind_pattern(std::string_view kind) {
  if (!std::ranges::all_of(kind, [](char c) { return is_alnum(c) || c == '-'; }))
    return "may hold only letters, digits and '-'";
  if (is_digit(kind.front()) || kind.front() == '-') return "must start with a letter";
  return kind.back() == '-' ? "must end with a letter or a digit" : Fault();
}

Fault precise_host_pattern(std::string_view host) {
  return host.contains('*') ? "may not have a wildcard" : manifest::host_pattern(host);
}

Fault token_pattern(std::string_view name) {
  constexpr std::string_view kMarks = "!#$%&'*+-.^_`|~";
  if (std::ranges::all_of(name, [&](char c) { return is_alnum(c) || kMarks.contains(c); }))
    return std::nullopt;
  return "may hold only letters, digits and " + std::string(kMarks);
}

void service_has_port(const Field& backend) {
  const Node& node = backend.node();
  if (has(node, "port") || !node.string_at("group").empty() ||
      value_or(node, "kind", "Service") != "Service")
    return;
  blame(backend, backend["name"], manifest::kMissingField,
        "the reference to Service " + in_quotes(node.string_at("name")) + " has no port",
        "add the number of the Service's port, as in port: 80");
}

}  // namespace

Schema group_name() { return text(0, 253, group_pattern); }
Schema kind_name() { return text(1, 63, kind_pattern); }
Schema object_name() { return text(1, 253); }
Schema namespace_name() { return text(1, 63, manifest::dns_label); }
Schema section_name() { return text(1, 253, manifest::dns_subdomain); }
Schema hostname() { return text(1, 253, manifest::host_pattern); }
Schema precise_hostname() { return text(1, 253, precise_host_pattern); }
Schema port_number() { return number(1, 65535); }
Schema header_name() { return text(1, 256, token_pattern); }
Schema tls_options() { return map(text(0, 4096), 16); }

Schema http_method() {
  return one_of({"GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH"});
}

Schema local_reference() {
  return object({{"group", group_name(), kRequired},
                 {"kind", kind_name(), kRequired},
                 {"name", object_name(), kRequired}});
}

Schema defaulted_reference() {
  return object({{"name", object_name(), kRequired},
                 {"namespace", namespace_name()},
                 {"group", group_name()},
                 {"kind", kind_name()}});
}

Schema backend_reference() {
  return defaulted_reference().with({{"port", port_number()}}).where(service_has_port);
}

Shape any_values(std::initializer_list<std::string_view> keys) {
  Shape shape{Shape::Type::kStruct};
  for (const std::string_view key : keys) shape.members.push_back({key, manifest::kAny});
  return shape;
}

Shape conditions_status() {
  return manifest::list_of(any_values(
      {"type", "status", "reason", "message", "observedGeneration", "lastTransitionTime"}));
}

Shape status_by_parent(std::string_view list_key, std::string_view reference_key) {
  const Shape parent = manifest::fields(
      {{reference_key, any_values({"group", "kind", "namespace", "name", "sectionName", "port"})},
       {"controllerName", manifest::kAny},
       {"conditions", conditions_status()}});
  return manifest::fields({{list_key, manifest::list_of(parent)}});
}

}  // namespace minke::gateway::schema
