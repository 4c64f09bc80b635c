#include <set>

#include "compiler/lint/annotation/controllers.h"
#include "compiler/lint/routing/odd_paths.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

// Under ingress-nginx, one such annotation makes regexes of all the paths of its hosts. path-regex
// is that of F5's controller, whose class is often nginx too.
std::set<std::string_view> hosts_with_regexes(const Gateway& gateway) {
  std::set<std::string_view> hosts;
  if (gateway.controller != Controller::kIngressNginx) return hosts;
  for (const routes::Declaration* declaration : gateway.declarations) {
    if (!has_foreign_annotation(*declaration->object, "use-regex rewrite-target path-regex"))
      continue;
    for (const routes::HostRule& host : declaration->hosts) hosts.insert(host.name.value);
  }
  return hosts;
}

std::string literal_path_fix(const Gateway& gateway, const routes::PathRule& rule) {
  const std::string_view path = rule.path.value;
  for (const std::string_view tail : {"/*", "/.*", "/(.*)", "/**"}) {
    if (!path.ends_with(tail)) continue;
    const std::string_view stem = path.substr(0, path.size() - tail.size());
    if (!looks_like_pattern(stem))
      return fmt::format("write path: {} with pathType: Prefix", stem.empty() ? "/" : stem);
  }
  if (rule.pattern.kind == MatchKind::kStringPrefix)
    return "for a regex, remove the annotation minke.org/path-match";
  return fmt::format("for a regex, write pathType: ImplementationSpecific{}",
                     gateway.controller == Controller::kMinke
                         ? ""
                         : ", and see that the controller reads it as one");
}

void check_regex_in_literal_path(const Gateway& gateway, Report& report) {
  const std::set<std::string_view> regex_hosts = hosts_with_regexes(gateway);
  for (const routes::Declaration* declaration : gateway.declarations) {
    if (declaration->object->kind != "Ingress") continue;
    if (gateway.controller == Controller::kOther && !gateway.is_understood(*declaration)) continue;
    for (const routes::PathRule& rule : declaration->paths) {
      const MatchKind kind = rule.pattern.kind;
      if (kind == MatchKind::kRegex ||
          (kind == MatchKind::kStringPrefix && !gateway.is_ours(*declaration)))
        continue;
      if (!looks_like_pattern(rule.path.value) ||
          regex_hosts.contains(declaration->hosts[rule.host].name.value))
        continue;
      report
          .add(*declaration->object, rule.path,
               fmt::format("{} looks like a pattern, but {} path is plain text",
                           quote(rule.path.value),
                           kind == MatchKind::kExact ? "an Exact" : "a Prefix"))
          .fix = literal_path_fix(gateway, rule);
    }
  }
}

}  // namespace

extern const Rule kRegexInLiteralPath{
    .name = "regex-in-literal-path",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .reach = Reach::kServing,
    .summary = "an Exact or Prefix path holds regex or glob characters",
    .help =
        R"(Exact and Prefix paths are plain text: `/api/*` matches only a request with a real star in it.
A Prefix already matches all below it. For a regex, use `pathType: ImplementationSpecific`.

Characters that are at home in URLs, as in `/v1.0`, `/c++` and `/$metadata`, get no finding.)",
    .check_gateway = check_regex_in_literal_path,
};

}  // namespace minke::lint
