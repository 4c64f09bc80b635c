#include "compiler/lint/annotation/controllers.h"
#include "compiler/lint/routing/nginx_servers.h"
#include "compiler/lint/routing/odd_paths.h"

namespace minke::lint {
namespace {

void check_nginx_missing_use_regex(const Gateway& gateway, Report& report) {
  for_each_nginx_server(gateway, [&](const std::string&, const routes::nginx::Server& server) {
    if (server.regex_cause != nullptr) return;
    for (const routes::nginx::Entry& entry : server.entries) {
      // regex-in-literal-path speaks of Exact and Prefix paths.
      const routes::PathRule* rule = entry.wish.rule;
      if (rule == nullptr || entry.exact || rule->pattern.kind == MatchKind::kPrefix) continue;
      // path-regex is an annotation of F5's controller, whose class is often nginx too.
      if (!looks_like_pattern(entry.text) ||
          has_foreign_annotation(entry.wish.ingress->object(), "path-regex"))
        continue;
      report
          .add(entry.wish.ingress->object(), rule->path,
               fmt::format("{} looks like a pattern, but without use-regex it is plain text",
                           quote(entry.text)))
          .fix = entry.text.ends_with("/*") ? "remove the *: the path matches all below it"
                                            : "set nginx.ingress.kubernetes.io/use-regex: \"true\"";
    }
  });
}

}  // namespace

extern const Rule kNginxMissingUseRegex{
    .name = "nginx-missing-use-regex",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "ingress-nginx reads a path that looks like a regex as plain text",
    .help =
        R"(ingress-nginx reads an ImplementationSpecific path as a Prefix, unless an Ingress of its host has
`use-regex` or `rewrite-target`. So `/api/.*` matches only requests with a real dot and star.

Set `nginx.ingress.kubernetes.io/use-regex: "true"`, or write the plain prefix.)",
    .check_gateway = check_nginx_missing_use_regex,
};

}  // namespace minke::lint
