#include "compiler/controllers/nginx/pcre.h"
#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/controllers/nginx/variables.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

void check_missing_group(const Routing& routing, Report& report) {
  for_each_ingress(routing, [&](const routes::Declaration& declaration, const Settings& settings,
                                const GlobalSettings& /*global*/) {
    if (settings.canary || settings.redirect != nullptr) return;
    const size_t wanted = highest_group(value_of(settings.rewrite));
    for (const PathRule& rule : declaration.paths) {
      const size_t groups = count_groups(rule.path.value);
      if (groups >= wanted) continue;
      Problem& problem = report.add(
          *declaration.object, rule.path,
          fmt::format("rewrite-target uses ${}, and {} has {}", wanted, quote(rule.path.value),
                      groups == 0 ? "no group" : "only " + plural(groups, "group")));
      problem.notes = {fmt::format("${} is empty for every request", wanted)};
      problem.fix =
          "capture the rest of the path, as in /api(/|$)(.*) for /$2, or move this path "
          "to an Ingress with no rewrite-target";
    }
  });
}

}  // namespace

extern const Rule kMissingGroup{
    .name = "nginx-missing-group",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "a rewrite-target uses a group that a path does not have",
    .help =
        R"(`rewrite-target` holds for every path of its Ingress, and replaces the whole path. A group that the
path lacks is empty. So with the target `/$2`, the path `/static` sends every request to the
backend as `/`.)",
    .check_routing = check_missing_group,
};

}  // namespace minke::nginx
