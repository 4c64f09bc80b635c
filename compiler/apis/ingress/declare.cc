#include <fmt/compile.h>

#include "compiler/apis/ingress/objects.h"
#include "compiler/routes/front_ends.h"
#include "runtime/model/request_path.h"

namespace minke::routes {
namespace {

using manifest::Ingress;

// In one allocation, where + takes two. Each path has four of these.
std::string field_under(std::string_view parent, std::string_view rest) {
  std::string path;
  path.reserve(parent.size() + rest.size());
  path.append(parent).append(rest);
  return path;
}

BackendRef ingress_backend(const Ingress& ingress, const manifest::IngressBackend& backend,
                           const std::string& at) {
  BackendRef ref{.holder = &ingress,
                 .name_space = ingress.name_space,
                 .port = backend.port,
                 .resource = backend.resource};
  if (!backend.resource.empty()) {
    ref.name = {"", backend.span, field_under(at, ".resource")};
  } else if (ingress.legacy) {
    ref.name = written_as(backend.service, field_under(at, ".serviceName"));
    ref.port_field = field_under(at, ".servicePort");
  } else {
    ref.name = written_as(backend.service, field_under(at, ".service.name"));
    ref.port_field =
        field_under(at, backend.port.name.empty() ? ".service.port.number" : ".service.port.name");
  }
  if (ref.name.span.line == 0) ref.name.span = backend.span;
  return ref;
}

PathRule ingress_path(const Ingress& ingress, uint32_t rule_index, size_t path_index) {
  const manifest::IngressPath& path = ingress.rules[rule_index].paths[path_index];
  const std::string at =
      fmt::format(FMT_COMPILE("spec.rules[{}].http.paths[{}]"), rule_index, path_index);
  PathRule rule{.host = rule_index,
                .path = written_as(path.path, field_under(at, ".path")),
                .backend = ingress_backend(ingress, path.backend, field_under(at, ".backend"))};
  if (path.type == manifest::PathType::kImplementationSpecific) {
    set_regex(rule, path.path.value, ingress);
  } else if (path.type == manifest::PathType::kExact || path.path.value.empty()) {
    // A Prefix without its path is an error, and must not close its whole host.
    rule.pattern = {MatchKind::kExact, decode_rule_path(path.path.value)};
  } else {
    rule.pattern = {MatchKind::kPrefix, decode_rule_path(path.path.value)};
    rule.pattern.text.erase(rule.pattern.text.find_last_not_of('/') + 1);
  }
  return rule;
}

TlsRule ingress_tls(const manifest::IngressTls& tls, size_t index) {
  TlsRule rule{.secret = written_as(tls.secret, fmt::format("spec.tls[{}].secretName", index))};
  for (size_t i = 0; i < tls.hosts.size(); ++i) {
    rule.hosts.push_back(written_as(tls.hosts[i], fmt::format("spec.tls[{}].hosts[{}]", index, i)));
  }
  return rule;
}

}  // namespace

Declaration declare_ingress(const Ingress& ingress, const Catalog& /*catalog*/,
                            const Controller& controller) {
  Declaration declaration = declare_common(ingress);
  const bool field_wins = !declaration.written_class || controller.class_field_wins;
  if (field_wins && ingress.class_name && !ingress.class_name->value.empty()) {
    declaration.written_class = written_as(*ingress.class_name, "spec.ingressClassName");
  }
  size_t path_count = 0;
  for (const manifest::IngressRule& rule : ingress.rules) path_count += rule.paths.size();
  declaration.paths.reserve(path_count);
  for (uint32_t r = 0; r < ingress.rules.size(); ++r) {
    declaration.hosts.push_back(
        host_rule(written_as(ingress.rules[r].host, fmt::format("spec.rules[{}].host", r))));
    for (size_t p = 0; p < ingress.rules[r].paths.size(); ++p)
      declaration.paths.push_back(ingress_path(ingress, r, p));
  }
  if (ingress.rules.empty()) declaration.hosts.push_back(host_rule({"", ingress.span, "spec"}));
  if (ingress.default_backend) {
    declaration.default_backend = ingress_backend(
        ingress, *ingress.default_backend, ingress.legacy ? "spec.backend" : "spec.defaultBackend");
  }
  for (size_t i = 0; i < ingress.tls.size(); ++i)
    declaration.tls.push_back(ingress_tls(ingress.tls[i], i));
  return declaration;
}

}  // namespace minke::routes
