#include "compiler/routes/https_only.h"

#include <algorithm>
#include <array>

#include "compiler/automaton/regex_dfa.h"
#include "compiler/routes/go_values.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"
#include "runtime/model/acme.h"
#include "runtime/model/apply.h"

namespace minke::routes {
namespace {

// Each test gets the value in lower case.
bool is_true(std::string_view value) { return parse_go_bool(value) == true; }
bool is_false(std::string_view value) { return parse_go_bool(value) == false; }
bool is_set(std::string_view value) { return !value.empty(); }
bool is_enabled(std::string_view value) { return value == "enabled" || is_true(value); }
bool is_not_allow(std::string_view value) { return value == "redirect" || value == "disallow"; }
bool lists_only_https(std::string_view value) {
  return value.contains("\"https\"") && !value.contains("\"http\"");
}
bool lists_only_tls_protocols(std::string_view value) {
  return std::ranges::all_of(split(value, ','), [](std::string_view word) {
    return trim(word) == "https" || trim(word) == "grpcs" || trim(word) == "wss";
  });
}

struct HttpsAnnotation {
  std::string_view key;
  bool (*forbids)(std::string_view value);
  bool needs_tls = false;  // Its controller heeds it only on an Ingress with a tls section.
};

constexpr auto kHttpsAnnotations = std::to_array<HttpsAnnotation>({
    {"alb.ingress.kubernetes.io/listen-ports", lists_only_https},
    {"alb.ingress.kubernetes.io/ssl-redirect", is_set},
    {"appgw.ingress.kubernetes.io/ssl-redirect", is_true},
    {"haproxy-ingress.github.io/ssl-redirect", is_true, true},
    {"haproxy.com/ssl-redirect", is_true},
    {"haproxy.org/ssl-redirect", is_true},
    {"ingress.cilium.io/force-https", is_enabled},
    {"ingress.citrix.com/insecure-termination", is_not_allow},
    {"ingress.kubernetes.io/force-ssl-redirect", is_true},
    {"ingress.kubernetes.io/ssl-redirect", is_true, true},
    {"ingress.kubernetes.io/ssl-temporary-redirect", is_true},
    {"k8s.apisix.apache.org/http-to-https", is_true},
    {"konghq.com/protocols", lists_only_tls_protocols},
    {"kubernetes.io/ingress.allow-http", is_false},
    {"nginx.ingress.kubernetes.io/force-ssl-redirect", is_true},
    {"nginx.ingress.kubernetes.io/ssl-redirect", is_true, true},
    {"nginx.org/redirect-to-https", is_true},
    {"nginx.org/ssl-redirect", is_true, true},
    {"traefik.ingress.kubernetes.io/redirect-entry-point", is_set},
    {"traefik.ingress.kubernetes.io/router.tls", is_true},
    {"zalando.org/skipper-ingress-redirect", is_true},
});

bool takes_only_challenges(const Pattern& pattern) {
  const std::string_view folder = kAcmeFolder.substr(0, kAcmeFolder.size() - 1);
  if (pattern.kind != MatchKind::kRegex)
    return pattern.text.starts_with(kAcmeFolder) || pattern.text == folder;
  return is_acme_challenge(pattern) || pattern.text == kAcmeFolder || pattern.text == folder;
}

bool takes_every_challenge(const Pattern& pattern) {
  if (pattern.kind == MatchKind::kExact) return false;
  if (pattern.kind == MatchKind::kPrefix) return kAcmeFolder.starts_with(pattern.text + "/");
  if (pattern.kind != MatchKind::kRegex || !has_regex_syntax(pattern.text))
    return kAcmeFolder.starts_with(pattern.text);
  const auto dfa = automaton::regex_dfa(pattern.text);
  if (!dfa) return false;
  const automaton::StateId state = dfa->walk(kAcmeFolder);
  return dfa->is_settled(state) && dfa->answer(state) != kNoMatch;
}

}  // namespace

bool forbids_plain_http(const manifest::Entry& annotation, const Declaration& declaration) {
  const auto* known =
      std::ranges::find(kHttpsAnnotations, annotation.key.value, &HttpsAnnotation::key);
  return known != kHttpsAnnotations.end() && (!known->needs_tls || !declaration.tls.empty()) &&
         known->forbids(to_lower(trim(annotation.value.value)));
}

bool forbids_plain_http(const Declaration& declaration, std::span<const std::string> ignored) {
  return std::ranges::any_of(declaration.object->annotations, [&](const manifest::Entry& entry) {
    return forbids_plain_http(entry, declaration) &&
           std::ranges::count(ignored, entry.key.value) == 0;
  });
}

void require_https(Set& set, const std::function<bool(uint32_t)>& https_only, const Table& table,
                   TableParts& parts) {
  const auto changes = [&](const Route& route) {
    return https_only(route.origin) && table.backend_of(route) != nullptr &&
           !takes_only_challenges(route.pattern);
  };
  if (std::ranges::none_of(set.routes, changes)) return;
  std::vector<Route> routes;
  bool challenges_are_open = false;
  for (Route& route : set.routes) {
    if (changes(route)) {
      // Right before the route, the copy gets only what the route would have got.
      if (!challenges_are_open && !strips_match(table.actions[route.action]) &&
          takes_every_challenge(route.pattern)) {
        routes.emplace_back(route).pattern = {MatchKind::kStringPrefix, std::string(kAcmeFolder)};
        route.after = static_cast<uint8_t>(Criterion::kWritten);
        challenges_are_open = route.conditions.empty();
      }
      route.branches = {parts.https_only()};
    }
    routes.push_back(std::move(route));
  }
  set.routes = std::move(routes);
}

}  // namespace minke::routes
