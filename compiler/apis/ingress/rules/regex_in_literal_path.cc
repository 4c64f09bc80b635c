#include <set>

#include "compiler/lint/routing/odd_paths.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/vendors.h"

namespace minke::lint {
namespace {

// Under some controllers, one annotation makes regexes of all the paths of its hosts.
std::set<std::string_view> hosts_with_regexes(const Routing& routing) {
  std::set<std::string_view> hosts;

  for (const routes::Declaration* declaration : routing.declarations) {
    if (!routes::has_foreign_annotation(*declaration->object, routing.controller.regex_annotations))
      continue;
    for (const routes::HostRule& host : declaration->hosts) hosts.insert(host.name.value);
  }
  return hosts;
}

std::string literal_path_fix(const Routing& routing, const routes::PathRule& rule) {
  const std::string_view path = rule.path.value;
  for (const std::string_view tail : {"/*", "/.*", "/(.*)", "/**"}) {
    if (!path.ends_with(tail)) continue;
    const std::string_view stem = path.substr(0, path.size() - tail.size());
    if (!looks_like_pattern(stem))
      return fmt::format("write path: {} with pathType: Prefix", stem.empty() ? "/" : stem);
  }
  if (rule.pattern.kind == MatchKind::kStringPrefix)
    return "for a regex, remove the annotation minke.org/path-match";
  return fmt::format(
      "for a regex, write pathType: ImplementationSpecific{}",
      routing.controller.is_own() ? "" : ", and see that the controller reads it as one");
}

void check_regex_in_literal_path(const Routing& routing, Report& report) {
  const std::set<std::string_view> regex_hosts = hosts_with_regexes(routing);
  for (const routes::Declaration* declaration : routing.declarations) {
    if (declaration->object->kind != "Ingress" || !declaration->passed_limit.empty()) continue;
    if (routing.controller.model == routes::Controller::Model::kSpecOnly &&
        !routing.is_understood(*declaration))
      continue;
    for (const routes::PathRule& rule : declaration->paths) {
      const MatchKind kind = rule.pattern.kind;
      if (kind == MatchKind::kRegex ||
          (kind == MatchKind::kStringPrefix && !routing.is_ours(*declaration)))
        continue;
      if (!looks_like_pattern(rule.path.value) ||
          regex_hosts.contains(declaration->hosts[rule.host].name.value))
        continue;
      report
          .add(*declaration->object, rule.path,
               fmt::format("{} looks like a pattern, but {} path is plain text",
                           quote(rule.path.value),
                           kind == MatchKind::kExact ? "an Exact" : "a Prefix"))
          .fix = literal_path_fix(routing, rule);
    }
  }
}

}  // namespace

extern const Rule kRegexInLiteralPath{
    .name = "regex-in-literal-path",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "an Exact or Prefix path holds regex or glob characters",
    .help =
        R"(Exact and Prefix paths are plain text: `/api/*` matches only a request with a real star in it.
A Prefix already matches all below it. For a regex, use `pathType: ImplementationSpecific`.

Characters that are at home in URLs, as in `/v1.0`, `/c++` and `/$metadata`, get no finding.)",
    .check_routing = check_regex_in_literal_path,
};

}  // namespace minke::lint
