#include <algorithm>
#include <map>
#include <utility>

#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/lint/rule.h"

namespace minke::nginx {
namespace {

void check_refused_configuration(const Routing& routing, Report& report) {
  if (routing.table().refusals.empty()) return;
  std::map<std::string_view, std::vector<const manifest::Object*>> sharers;
  std::map<std::pair<const routes::Declaration*, std::string_view>, std::string_view> host_of_field;
  for (const routes::Declaration* declaration : routing.declarations) {
    for (const routes::PathRule& rule : declaration->paths)
      host_of_field[{declaration, rule.path.path}] = declaration->hosts[rule.host].name.value;
    for (const routes::HostRule& host : declaration->hosts)
      sharers[host.name.value].push_back(declaration->object);
  }
  for (const Refusal& refusal : routing.table().refusals) {
    const routes::Written path{
        "", {refusal.place.line, refusal.place.column, refusal.place.length}, refusal.field};
    Problem& problem = report.add(*routing.origin(refusal.origin).object, path,
                                  "nginx refuses the whole configuration because of this path");
    problem.notes = {refusal.reason};
    problem.fix = refusal.fix;
    // Any Ingress of the host may have brought it about. One finding for the host shows that.
    problem.involved =
        std::exchange(sharers[host_of_field[{&routing.origin(refusal.origin), refusal.field}]], {});
  }
}

}  // namespace

extern const Rule kRefusedConfiguration{
    .name = "nginx-refused-configuration",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .summary = "ingress-nginx would write a configuration that nginx refuses",
    .help =
        R"(nginx refuses a configuration with two equal locations in one server, or with a broken regex.
The controller then applies no change to any host, and a new pod does not become ready.

Prefix `/a` and Prefix `/a/` both become the location `/a/`. So do two Prefix `/a` that come after
an Exact `/a`, since the controller compares a path only with the first of its text. Remove one.
A path such as `/a(` breaks once any Ingress makes its host's paths regexes.)",
    .check_routing = check_refused_configuration,
};

}  // namespace minke::nginx
