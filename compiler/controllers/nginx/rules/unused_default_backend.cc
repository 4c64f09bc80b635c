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

void check_unused_default_backend(const Routing& routing, Report& report) {
  std::set<const routes::BackendRef*> reported;
  for_each_server(routing, [&](const std::string& host, const Server& server) {
    // Beside a written / it is idle under every controller, and harmless.
    if (std::ranges::all_of(server.entries,
                            [](const ServerPath& entry) { return entry.bid.rule != nullptr; }))
      return;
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
requests that match no path get 404, whatever the later ones say.

A Prefix `/` works from any Ingress.)",
    .check_routing = check_unused_default_backend,
};

}  // namespace minke::nginx
