// Where the Explainer differs under ingress-nginx: the choice of a server, and what a location
// does.
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "runtime/artifact/format.h"
#include "runtime/base/text.h"
#include "runtime/match/explain.h"
#include "runtime/match/nginx_request.h"

namespace minke {
namespace {

// $1 to $9.
std::vector<std::string> captured_groups(const Regex* regex, std::string_view path) {
  if (regex == nullptr) return {};
  std::array<re2::StringPiece, 10> found;
  if (!regex->re2().Match(path, 0, path.size(), RE2::UNANCHORED, found.data(), found.size()))
    return {};
  std::vector<std::string> groups;
  for (const re2::StringPiece& group : std::span(found).subspan(1))
    groups.emplace_back(group.begin(), group.end());
  return groups;
}

// The path and the query, with its "?". A target's own query comes before the request's, and a
// final "?" drops the request's.
std::pair<std::string, std::string> rewrite(std::string_view target,
                                            const NginxVariables& variables) {
  const bool keeps_query = !target.ends_with('?');
  if (!keeps_query) target.remove_suffix(1);
  const size_t mark = target.find('?');
  std::string query = mark == std::string_view::npos ? "" : variables.expand(target.substr(mark));
  if (const std::string own = variables.expand("$args"); keeps_query && !own.empty()) {
    query += (query.empty() ? "?" : "&") + own;
  }
  return {nginx_escape(variables.expand(target.substr(0, mark))), query};
}

// nginx takes these steps in this order.
Outcome act(const Table& table, const Route& route, NginxVariables variables) {
  const Effects& effects = table.effects[route.effects];
  const Policy& policy = table.policies[route.policy];
  const Request& request = variables.request;
  const Backend* backend = route.backend ? &table.backends[*route.backend] : nullptr;
  if (!effects.unknown.empty()) return {.reason = effects.unknown, .unknown = true};
  if (!effects.redirect.empty()) {
    const std::string path = nginx_escape(variables.path);
    variables.path = path;
    return {.status = route.status,
            .reason = route.note,
            .location = variables.expand(effects.redirect)};
  }

  const size_t mark = std::min(request.target.find('?'), request.target.size());
  Upstream upstream{policy.host.empty() ? request.authority : variables.expand(policy.host),
                    request.target.substr(0, mark), request.target.substr(mark)};
  if (!effects.rewrite_target.empty()) {
    std::tie(upstream.path, upstream.query) = rewrite(effects.rewrite_target, variables);
    if (route.status == 302)
      return {.status = 302, .reason = route.note, .location = upstream.path + upstream.query};
    if (upstream.path.empty())
      return {.backend = backend, .status = 500, .reason = "rewrite-target leaves an empty path"};
  }
  if (policy.https_only && !request.https) {
    return {.backend = backend,
            .status = 308,
            .reason = "ssl-redirect",
            .location = variables.expand("https://$host$request_uri")};
  }
  if (route.status != 0 || backend == nullptr)
    return {.status = route.status, .reason = route.note};
  if (backend->endpoints.empty())
    return {.backend = backend, .status = 503, .reason = "the backend has no address"};
  return {.backend = backend,
          .upstream = std::move(upstream),
          .canary = effects.canary ? &*effects.canary : nullptr};
}

bool is_word(std::string_view label) {
  return !label.empty() &&
         std::ranges::all_of(label, [](char c) { return is_alnum(c) || c == '_' || c == '-'; });
}

}  // namespace

Explanation Explainer::run_nginx(const Request& request, std::string_view host,
                                 bool list_candidates) const {
  if (!table_.refusals.empty()) return {{.reason = table_.refusals[0].reason, .refused = true}};
  if (request.authority.contains("..")) return {{.status = 400, .reason = "the host is not valid"}};
  const auto path = nginx_path(request.target);
  if (!path) return {{.status = 400, .reason = path.error()}};
  const HostRegex* unreadable = nullptr;
  nginx_server(host, &unreadable);
  if (unreadable != nullptr) {
    return {{.reason = fmt::format("the alias ~{} of {} may match, and RE2 cannot read it",
                                   unreadable->regex, unreadable->server),
             .unknown = true}};
  }

  Explanation result{.outcome = {.status = 404, .reason = "no route matches"},
                     .matched_path = *path};
  const Route* winner =
      search(host, *path, request.method, list_candidates ? &result.candidates : nullptr);
  if (winner != nullptr) result.outcome = nginx_outcome(*winner, request, host, *path);
  return result;
}

Outcome Explainer::nginx_outcome(const Route& route, const Request& request, std::string_view host,
                                 std::string_view path) const {
  const Effects& effects = table_.effects[route.effects];
  const auto groups =
      captured_groups(effects.rewrite_regex.empty() ? nullptr : regex(effects.rewrite_regex), path);
  Outcome outcome = act(table_, route, {request, host, path, effects.drops_slash, groups});
  outcome.caveat = effects.caveat;
  // The controller's own default backend is its way to say that no route matches.
  if (route.place.line != 0 && outcome.status != 404) outcome.route = &route;
  return outcome;
}

const Set* Explainer::nginx_server(std::string_view host, const HostRegex** unreadable) const {
  constexpr size_t kNone = std::string_view::npos;
  if (const Set* set = find_set(HostKind::kExact, host)) return set;
  for (size_t dot = host.find('.', 1); dot != kNone; dot = host.find('.', dot + 1)) {
    if (const Set* set = find_set(HostKind::kSuffix, host.substr(dot))) return set;
  }
  for (size_t dot = host.rfind('.'); dot != kNone && dot > 0; dot = host.rfind('.', dot - 1)) {
    if (const Set* set = find_set(HostKind::kPrefix, host.substr(0, dot + 1))) return set;
  }

  // A wildcard host is a regex too, and nginx tries them in the order of their servers' names.
  const size_t dot = host.find('.');
  const Set* wildcard = dot != kNone && is_word(host.substr(0, dot))
                            ? find_set(HostKind::kOneLabel, host.substr(dot))
                            : nullptr;
  for (const HostRegex& alias : table_.host_regexes) {
    if (wildcard != nullptr && wildcard->host <= (alias.server.empty() ? "_" : alias.server)) break;
    const Regex* compiled = regex("(?i).*(?:" + alias.regex + ")");
    if (compiled == nullptr && *unreadable == nullptr) *unreadable = &alias;
    if (compiled == nullptr || !compiled->matches(host)) continue;
    const HostKind kind = alias.server.empty()            ? HostKind::kAny
                          : alias.server.starts_with('*') ? HostKind::kOneLabel
                                                          : HostKind::kExact;
    return find_set(kind, format::host_key(alias.server));
  }
  return wildcard != nullptr ? wildcard : find_set(HostKind::kAny, "");
}

}  // namespace minke
