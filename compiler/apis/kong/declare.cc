#include <algorithm>
#include <set>

#include "compiler/apis/kong/objects.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/hosts.h"
#include "runtime/base/text.h"
#include "runtime/model/request_path.h"

namespace minke::routes {
namespace {

// Any other character makes a path a regex.
bool is_plain_kong_path(std::string_view path) {
  return std::ranges::all_of(
      path, [](char c) { return is_alnum(c) || std::string_view(".-_~/%").contains(c); });
}

bool has_shipped_spelling(const manifest::KongRoute& route) {
  return route.api_version.value.starts_with("apim.");
}

// Where leaving a list out is an error it does not mean "any": the bad route would close hosts and
// paths that it never named.
bool names_its_requests(const manifest::KongRoute& route) {
  if (!has_shipped_spelling(route)) return !route.hosts.empty() && !route.paths.empty();
  return !route.hosts.empty() || !route.paths.empty() || !route.methods.empty();
}

// A host that is written twice counts once.
std::vector<HostRule> kong_hosts(const manifest::KongRoute& route) {
  if (route.hosts.empty()) return {host_rule({"", route.span, "spec.hosts"})};
  std::vector<HostRule> rules;
  std::set<std::string_view> seen;
  for (size_t i = 0; i < route.hosts.size(); ++i) {
    if (!seen.insert(route.hosts[i].value).second) continue;
    rules.push_back({wide_host_kind(route.hosts[i].value),
                     written_as(route.hosts[i], fmt::format("spec.hosts[{}]", i))});
  }
  return rules;
}

Forward kong_forward(const manifest::KongRoute& route, const manifest::KongService& service) {
  Forward forward{
      .timeouts = {service.connect_timeout_ms, service.write_timeout_ms, service.read_timeout_ms},
      .retries = service.retries};
  const ReplacePrefix edit{route.strip_path && !route.paths.empty(),
                           service.path.value == "/" ? "" : service.path.value};
  if (edit != ReplacePrefix()) forward.edits.path = edit;
  return forward;
}

std::vector<PathRule> kong_paths(const manifest::KongRoute& route) {
  if (route.paths.empty())
    return {{.path = {"", route.span, "spec.paths"}, .pattern = {MatchKind::kStringPrefix, ""}}};
  std::vector<PathRule> rules;
  for (const manifest::Text& path : route.paths) {
    PathRule rule{.path = written_as(path, fmt::format("spec.paths[{}]", rules.size()))};
    if (path.value.empty()) {  // An error, which must not close the whole host.
      rule.pattern = {MatchKind::kExact, ""};
    } else if (is_plain_kong_path(path.value)) {
      rule.pattern = {MatchKind::kStringPrefix, decode_rule_path(path.value)};
    } else {
      set_regex(rule, path.value, route);
    }
    rules.push_back(std::move(rule));
  }
  return rules;
}

}  // namespace

BackendRef backend_of(const manifest::KongService& service) {
  BackendRef ref{.holder = &service, .name_space = service.name_space};
  ref.external = service.service_name.value.empty() && !service.host.value.empty();
  if (ref.external) {
    ref.name = written_as(service.host, "spec.host");
    ref.port = {.number = service.port.value, .span = service.port.span};
    ref.port_field = "spec.port";
  } else {
    ref.name = written_as(service.service_name, "spec.serviceName");
  }
  return ref;
}

Declaration declare_kong_route(const manifest::KongRoute& route, const Catalog& catalog,
                               const Controller& /*controller*/) {
  Declaration declaration = declare_common(route);
  declaration.ordering = Ordering::kRegexesFirst;
  declaration.needs_backend = true;
  declaration.host_of_backend = !route.preserve_host;
  if (!route.methods.empty()) declaration.conditions = {method_is(route.methods)};

  BackendRef backend{.holder = &route};
  if (const manifest::KongService* service =
          catalog.find<manifest::KongService>(route.name_space, route.kong_service.value)) {
    backend = backend_of(*service);
    declaration.forward = std::make_shared<const Forward>(kong_forward(route, *service));
    declaration.https_only = route.https_only;
  } else {
    declaration.missing_holder = written_as(
        route.kong_service, has_shipped_spelling(route) ? "spec.service" : "spec.kongServiceName");
  }

  declaration.hosts = kong_hosts(route);
  if (!names_its_requests(route)) return declaration;
  for (PathRule& rule : kong_paths(route)) {
    rule.backend = backend;
    for (rule.host = 0; rule.host < declaration.hosts.size(); ++rule.host)
      declaration.paths.push_back(rule);
  }
  return declaration;
}

}  // namespace minke::routes
