#include <algorithm>

#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/routes/vendors.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

void check_path_types(const routes::Declaration& declaration, Report& report) {
  for (const PathRule& rule : declaration.paths) {
    const bool is_typed =
        rule.pattern.kind == MatchKind::kExact || rule.pattern.kind == MatchKind::kPrefix;
    if (!is_typed || std::ranges::all_of(rule.path.value, [](char c) {
          return is_alnum(c) || std::string_view("/_-.").contains(c);
        }))
      continue;
    Problem& problem =
        report.add(*declaration.object, rule.path,
                   fmt::format("ingress-nginx's admission webhook refuses {} as {} path",
                               quote(rule.path.value),
                               rule.pattern.kind == MatchKind::kExact ? "an Exact" : "a Prefix"));
    problem.notes = {"such a path may hold only letters, digits and / _ - ."};
    problem.fix = "write pathType: ImplementationSpecific";
  }
}

// The webhook looks only at an Ingress's first path, and wants a location of that text to be the
// Ingress's own. A Prefix gets none beside an Exact. An equal path is unreachable-route's business.
void check_overlaps(const Server& server, Report& report) {
  if (server.regex_cause != nullptr) return;
  const auto has_canary_key = [](const Bid& bid) {
    return bid.ingress->object().annotation(fmt::format("{}canary", kKeyPrefix)) != nullptr;
  };
  for (size_t i = 0; i + 1 < server.entries.size(); ++i) {
    const ServerPath &a = server.entries[i], &b = server.entries[i + 1];
    if (a.text != b.text || a.text.ends_with('/') || a.exact == b.exact) continue;
    const Bid &exact = (a.exact ? a : b).bid, &prefix = (a.exact ? b : a).bid;
    if (exact.ingress == prefix.ingress ||
        prefix.rule != prefix.ingress->declaration->paths.data() || has_canary_key(exact) ||
        has_canary_key(prefix))
      continue;
    Problem& problem =
        report.add(prefix.ingress->object(), prefix.rule->path,
                   "ingress-nginx's admission webhook refuses this path as already defined");
    problem.involved = {&exact.ingress->object()};
    problem.notes = {cite(exact.ingress->object(), exact.rule->path.span) +
                     " has it as an Exact path"};
    problem.fix = "put both paths into one Ingress";
  }
}

void check_refused_by_webhook(const Routing& routing, Report& report) {
  for_each_ingress(routing, [&](const routes::Declaration& declaration,
                                const Settings& /*settings*/, const GlobalSettings& global) {
    // path-regex is an annotation of F5's controller, whose class is often nginx too.
    if (global.strict_path_types &&
        !routes::has_foreign_annotation(*declaration.object, "path-regex"))
      check_path_types(declaration, report);
  });
  for_each_server(
      routing, [&](const std::string&, const Server& server) { check_overlaps(server, report); });
}

}  // namespace

extern const Rule kRefusedByWebhook{
    .name = "nginx-refused-by-webhook",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "ingress-nginx's admission webhook refuses a path",
    .help =
        R"(Since release 1.12 the webhook refuses a regex, or any other unusual character, in an Exact or a
Prefix path, even with `use-regex`. Write `pathType: ImplementationSpecific`, or set
`strict-validate-path-type: "false"` in the controller's ConfigMap. It also refuses a Prefix that
another Ingress has as an Exact path.

An Ingress that is already stored goes on being served, and its next update fails.)",
    .check_routing = check_refused_by_webhook,
};

}  // namespace minke::nginx
