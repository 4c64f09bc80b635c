#include <unordered_set>

#include "compiler/lint/routing/classless_hosts.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

std::vector<bool> hosts_with_paths(const routes::Declaration& declaration) {
  std::vector<bool> served(declaration.hosts.size(), declaration.default_backend ||
                                                         !declaration.object->type->vendor.empty());
  for (const routes::PathRule& rule : declaration.paths) served[rule.host] = true;
  return served;
}

void report_bare_host(const routes::Declaration& declaration, size_t index, Report& report) {
  const routes::Written& host = declaration.hosts[index].name;
  Problem& problem =
      report.add(*declaration.object, host,
                 fmt::format("the host {} has no paths and no default backend", host.value));
  const bool is_split =
      index + 1 < declaration.hosts.size() && declaration.hosts[index + 1].kind == HostKind::kAny;
  if (is_split) problem.notes = {"the next rule has no host, so its paths serve every host"};
  problem.fix = is_split ? "remove the - before http:, to make one rule of the two"
                         : "add http.paths, or remove the rule";
}

void check_host_without_paths(const Routing& routing, Report& report) {
  if (routing.controller.semantics->has_listeners) return;  // Its declarations hold no paths.
  std::unordered_set<std::string_view> served;
  std::vector<std::pair<const routes::Declaration*, size_t>> bare;
  for (const routes::Declaration* declaration : routing.declarations) {
    const std::vector<bool> has_paths = hosts_with_paths(*declaration);
    for (size_t i = 0; i < has_paths.size(); ++i) {
      if (has_paths[i]) {
        served.insert(declaration->hosts[i].name.value);
      } else if (declaration->hosts[i].kind != HostKind::kAny &&
                 routing.is_understood(*declaration)) {
        bare.emplace_back(declaration, i);
      }
    }
  }
  if (bare.empty()) return;
  for (const std::string_view host : classless_hosts(routing)) served.insert(host);
  for (const auto& [declaration, index] : bare) {
    if (!served.contains(declaration->hosts[index].name.value))
      report_bare_host(*declaration, index, report);
  }
}

}  // namespace

extern const Rule kHostWithoutPaths{
    .name = "host-without-paths",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a rule names a host, and nothing serves it",
    .help =
        R"(The rule has a host but no `http.paths`, and no object gives that host a path or a default
backend. The usual cause is a `-` too many, which makes two rules of one, and leaves the paths
open to every host:

    - host: shop.example.com
    - http:)",
    .check_routing = check_host_without_paths,
};

}  // namespace minke::lint
