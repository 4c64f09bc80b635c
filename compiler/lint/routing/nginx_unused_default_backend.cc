#include <algorithm>
#include <set>

#include "compiler/lint/routing/nginx_servers.h"

namespace minke::lint {
namespace {

void report_unheard(const routes::nginx::Wish& bid, const routes::nginx::Wish& root,
                    const std::string& host, Report& report) {
  const manifest::Object& owner = root.ingress->object();
  Problem& problem = report.add(bid.ingress->object(), bid.backend->name,
                                "this default backend is not used for " + nginx_server_name(host));
  problem.involved = {&owner};
  problem.notes = {fmt::format("{} comes first, and has {}", cite(owner),
                               root.backend != nullptr ? "another" : "none")};
  if (is_order_open(*bid.ingress, *root.ingress))
    problem.notes.emplace_back("undated objects decide this: the oldest comes first");
  problem.fix = root.backend != nullptr ? "keep one default backend for the host"
                                        : "write it as the path / with pathType: Prefix";
}

void check_nginx_unused_default_backend(const Gateway& gateway, Report& report) {
  std::set<const routes::BackendRef*> reported;
  for_each_nginx_server(gateway, [&](const std::string& host, const routes::nginx::Server& server) {
    // Beside a written / it is idle under every controller, and harmless.
    if (std::ranges::all_of(server.entries, [](const routes::nginx::Entry& entry) {
          return entry.wish.rule != nullptr;
        }))
      return;
    for (const routes::nginx::Wish& bid : server.roots) {
      const bool loses =
          bid.backend != nullptr && routes::nginx::upstream_name(bid.backend) !=
                                        routes::nginx::upstream_name(server.roots[0].backend);
      if (loses && reported.insert(bid.backend).second)
        report_unheard(bid, server.roots[0], host, report);
    }
  });
}

}  // namespace

extern const Rule kNginxUnusedDefaultBackend{
    .name = "nginx-unused-default-backend",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "ingress-nginx takes a host's default backend from another Ingress",
    .help =
        R"(ingress-nginx asks only the oldest Ingress of a host for its default backend. If that has none,
requests that match no path get 404, whatever the later ones say.

A Prefix `/` works from any Ingress.)",
    .check_gateway = check_nginx_unused_default_backend,
};

}  // namespace minke::lint
