#include "compiler/controllers/nginx/rules/each_server.h"

namespace minke::nginx {
namespace {

void check_dropped_path(const Routing& routing, Report& report) {
  with_configuration(routing, [&](const Configuration& configuration) {
    for (const auto& [bid, canary] : configuration.lost_to_canaries) {
      Problem& problem = report.add(
          bid.ingress->object(), bid.rule->path,
          "ingress-nginx makes no location for this path, since its Service is a canary's");
      problem.involved = {&canary->object()};
      problem.notes = {cite(canary->object()) +
                       " comes first, and names the same Service and port"};
      if (is_order_open(*bid.ingress, *canary))
        problem.notes.emplace_back("undated objects decide this: the oldest comes first");
      problem.fix = "give this path a Service of its own, with the same selector";
    }
  });
}

}  // namespace

extern const Rule kDroppedPath{
    .name = "nginx-dropped-path",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "a path gets no requests, because an older canary names its Service",
    .help =
        R"(Under ingress-nginx, the oldest Ingress that names a Service's port decides whether that port is
a canary. If it is, the paths of ordinary Ingresses that lead to it get no location, on any host.

Make a second Service for the same pods.)",
    .check_routing = check_dropped_path,
};

}  // namespace minke::nginx
