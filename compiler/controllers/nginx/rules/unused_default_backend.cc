#include <algorithm>
#include <set>

#include "compiler/controllers/nginx/rules/each_server.h"

namespace minke::nginx {
namespace {

void report_unheard(const Bid& bid, const Bid& root, const std::string& host, Report& report) {
  const manifest::Object& owner = root.ingress->object();
  Problem& problem = report.add(bid.ingress->object(), bid.backend->name,
                                "this default backend is not used for " + server_name(host));
  problem.involved = {&owner};
  problem.notes = {fmt::format("{} comes first, and has {}", cite(owner),
                               root.backend != nullptr ? "another" : "none")};
  if (is_order_open(*bid.ingress, *root.ingress))
    problem.notes.emplace_back("undated objects decide this: the oldest comes first");
  problem.fix = root.backend != nullptr ? "keep one default backend for the host"
                                        : "write it as the path / with pathType: Prefix";
}

// Only an Ingress with no rules at all gives the catch-all server its default backend.
void check_hostless_rules(const Server& catch_all, Report& report) {
  std::set<const Ingress*> seen;
  const std::string heard =
      catch_all.roots.empty() ? "" : upstream_name(catch_all.roots[0].backend);
  for (const ServerPath& entry : catch_all.entries) {
    const Ingress* ingress = entry.bid.ingress;
    if (entry.bid.rule == nullptr || !seen.insert(ingress).second) continue;
    const auto& backend = ingress->declaration->default_backend;
    const auto has_no_name = [](const HostRule& host) { return host.kind == HostKind::kAny; };
    if (!backend || !backend->resource.empty() || upstream_name(&*backend) == heard ||
        !std::ranges::all_of(ingress->declaration->hosts, has_no_name))
      continue;
    Problem& problem =
        report.add(ingress->object(), backend->name, "this default backend is not used");
    problem.notes = {
        "ingress-nginx takes the default for all hosts only from an Ingress with no rules"};
    problem.fix = "write it as the path / with pathType: Prefix";
  }
}

void check_unused_default_backend(const Routing& routing, Report& report) {
  std::set<const routes::BackendRef*> reported;
  for_each_server(routing, [&](const std::string& host, const Server& server) {
    // Beside a written / it is idle under every controller, and harmless.
    if (std::ranges::all_of(server.entries,
                            [](const ServerPath& entry) { return entry.bid.rule != nullptr; }))
      return;
    if (host.empty()) check_hostless_rules(server, report);
    for (const Bid& bid : server.roots) {
      const bool loses = bid.backend != nullptr &&
                         upstream_name(bid.backend) != upstream_name(server.roots[0].backend);
      if (loses && reported.insert(bid.backend).second)
        report_unheard(bid, server.roots[0], host, report);
    }
  });
}

}  // namespace

extern const Rule kUnusedDefaultBackend{
    .name = "nginx-unused-default-backend",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "ingress-nginx takes a host's default backend from another Ingress",
    .help =
        R"(ingress-nginx asks only the oldest Ingress of a host for its default backend. If that has none,
requests that match no path get 404, whatever the later ones say. It ignores the default backend
of an Ingress whose rules name no host.

A Prefix `/` works from any Ingress.)",
    .check_routing = check_unused_default_backend,
};

}  // namespace minke::nginx
