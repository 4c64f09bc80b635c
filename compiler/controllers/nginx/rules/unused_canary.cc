#include <set>

#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/lint/routing/classless_hosts.h"

namespace minke::nginx {
namespace {

using HostPaths = std::set<std::pair<std::string_view, std::string_view>>;

// A primary needs no annotation. If it has no class either, lint has put it in minke's table.
HostPaths paths_of_plain_ingresses(const Routing& routing) {
  HostPaths paths;

  std::set<const manifest::Object*> own;
  for (const routes::Declaration* declaration : routing.declarations)
    own.insert(declaration->object);
  for (const routes::Declaration& other : routing.input.declarations) {
    if (!is_classless(other) || own.contains(other.object)) continue;
    for (const routes::PathRule& rule : other.paths)
      paths.emplace(other.hosts[rule.host].name.value, rule.path.value);
  }
  return paths;
}

void check_unused_canary(const Routing& routing, Report& report) {
  std::optional<HostPaths> elsewhere;
  for_each_server(routing, [&](const std::string& host, const Server& server) {
    // With no path of this host in the input, the primary is likely in other files.
    if (server.entries.size() == 1 && server.entries[0].bid.rule == nullptr) return;
    for (const Bid& canary : server.idle_canaries) {
      if (!elsewhere) elsewhere = paths_of_plain_ingresses(routing);
      if (elsewhere->contains({host, canary.rule->path.value})) continue;
      Problem& problem =
          report.add(canary.ingress->object(), canary.rule->path, "this canary gets no requests");
      problem.notes = {fmt::format("no other Ingress has this path on {} with the same pathType",
                                   server_name(host))};
      problem.fix = "write the path and its pathType exactly as the primary Ingress does";
    }
  });
}

}  // namespace

extern const Rule kUnusedCanary{
    .name = "nginx-unused-canary",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "a canary's path has no primary to take requests from",
    .help =
        R"(Under ingress-nginx a canary makes no route of its own. It takes a share of the requests of the
path with the same host, text and type, and without such a path it does nothing.)",
    .check_routing = check_unused_canary,
};

}  // namespace minke::nginx
