#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/lint/routing/odd_paths.h"
#include "compiler/routes/vendors.h"

namespace minke::nginx {
namespace {

void check_missing_use_regex(const Routing& routing, Report& report) {
  for_each_server(routing, [&](const std::string&, const Server& server) {
    if (server.regex_cause != nullptr) return;
    for (const ServerPath& entry : server.entries) {
      // regex-in-literal-path speaks of Exact and Prefix paths.
      const routes::PathRule* rule = entry.bid.rule;
      if (rule == nullptr || entry.exact || rule->pattern.kind == MatchKind::kPrefix) continue;
      // path-regex is an annotation of F5's controller, whose class is often nginx too.
      if (!looks_like_pattern(entry.text) ||
          routes::has_foreign_annotation(entry.bid.ingress->object(), "path-regex"))
        continue;
      report
          .add(entry.bid.ingress->object(), rule->path,
               fmt::format("{} looks like a pattern, but without use-regex it is plain text",
                           quote(entry.text)))
          .fix = entry.text.ends_with("/*") ? "remove the *: the path matches all below it"
                                            : "set nginx.ingress.kubernetes.io/use-regex: \"true\"";
    }
  });
}

}  // namespace

extern const Rule kMissingUseRegex{
    .name = "nginx-missing-use-regex",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "ingress-nginx reads a path that looks like a regex as plain text",
    .help =
        R"(ingress-nginx reads an ImplementationSpecific path as a Prefix, unless an Ingress of its host has
`use-regex` or `rewrite-target`. So `/api/.*` matches only requests with a real dot and star.

Set `nginx.ingress.kubernetes.io/use-regex: "true"`, or write the plain prefix.)",
    .check_routing = check_missing_use_regex,
};

}  // namespace minke::nginx
