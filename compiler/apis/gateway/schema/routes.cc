// HTTPRoute, GRPCRoute, TLSRoute and TCPRoute.
#include <arpa/inet.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "compiler/apis/gateway/schema/kinds.h"
#include "runtime/base/text.h"

namespace minke::gateway::schema {
namespace {

using manifest::kConflictingFields;
using manifest::kInvalidValue;

constexpr size_t kMostMatches = 128;

std::span<const Node> elements_at(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  return node ? node->children : std::span<const Node>();
}

// A namespace that is left out differs here from the route's own, written out.
auto parent_of(const Node& reference) {
  return std::tuple(reference.string_at("name"), reference.string_at("namespace"),
                    value_or(reference, "kind", "Gateway"),
                    value_or(reference, "group", kApiGroup));
}

void compare_parents(const Field& references, const Node& earlier, const Field& later) {
  if (parent_of(earlier) != parent_of(later.node())) return;
  const std::string_view first = earlier.string_at("sectionName");
  const std::string_view second = later.node().string_at("sectionName");
  if (first != second && !first.empty() && !second.empty()) return;
  const std::string parent = in_quotes(earlier.string_at("name"));
  if (first == second && has(earlier, "port") && later["port"] &&
      earlier.find("port")->integer != later["port"].node().integer) {
    blame(references, later["port"], manifest::kExperimentalField,
          fmt::format("only Gateway API's experimental channel lets two references to {} differ in "
                      "their port alone",
                      parent),
          "name each listener with sectionName");
  } else {
    blame(references, later["name"], kConflictingFields,
          fmt::format("parent {} is named twice", parent),
          "remove one, or give each a sectionName of its own");
  }
}

void parents_differ(const Field& references) {
  const std::span<const Node> nodes = references.node().children;
  for (uint32_t i = 1; i < nodes.size(); ++i) {
    const Field later = references.elements()[i];
    for (const Node& earlier : nodes.first(i)) compare_parents(references, earlier, later);
  }
}

Fault literal_path_fault(std::string_view path) {
  if (!path.starts_with('/')) return "must start with /";
  for (const std::string_view part : {"//", "/./", "/../", "%2f", "%2F", "#"}) {
    if (path.contains(part)) return fmt::format("may not hold \"{}\"", part);
  }
  if (path.ends_with("/.") || path.ends_with("/..")) return "may not end with a . or .. segment";
  if (path.contains('?')) return "may not have a query, which queryParams matches";
  const auto is_hex = [&](size_t at) {
    return at < path.size() && std::string_view("0123456789abcdefABCDEF").contains(path[at]);
  };
  for (size_t i = 0; i < path.size(); ++i) {
    if (is_alnum(path[i]) || std::string_view("/-._~!$&'()*+,;=:@").contains(path[i])) continue;
    if (path[i] != '%') return "holds a character that a URL's path must percent-encode";
    if (!is_hex(i + 1) || !is_hex(i + 2)) return "has a % without two hexadecimal digits after it";
  }
  return std::nullopt;
}

void literal_path_is_clean(const Field& path) {
  if (path.node().string_at("type") == "RegularExpression") return;
  const std::string_view value = value_or(path.node(), "value", "/");
  const Fault fault = literal_path_fault(value);
  if (!fault) return;
  const bool is_like_regex = value.find_first_of("^[\\|{") != std::string_view::npos;
  blame(path, path["value"], kInvalidValue, fmt::format("path {} {}", in_quotes(value), *fault),
        is_like_regex ? "for a regex, write type: RegularExpression" : "");
}

void method_is_named(const Field& match) {
  static const RE2 kService(R"((?i)\.?[a-z_]\w*(\.[a-z_]\w*)*)"), kMethod(R"([A-Za-z_]\w*)");
  const Field service = match["service"], method = match["method"];
  if (!service && !method)
    match.report(manifest::kMissingField, "method needs a service, a method or both");
  if (match["type"].view() == "RegularExpression") return;
  if (service && !RE2::FullMatch(service.view(), kService)) {
    blame(match, service, kInvalidValue,
          fmt::format("service {} must be a name such as shop.v1.Cart", in_quotes(service.view())));
  }
  if (method && !RE2::FullMatch(method.view(), kMethod)) {
    blame(match, method, kInvalidValue,
          fmt::format("method {} must be a name such as AddItem", in_quotes(method.view())));
  }
}

// Nothing unless the text is one to four pairs of a number and a unit.
std::optional<int64_t> milliseconds_of(std::string_view text) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, int64_t>>(
      {{"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}});
  int64_t total = 0;
  for (int pair = 0; pair < 4; ++pair) {
    const size_t digits = text.find_first_not_of("0123456789");
    if (digits == 0 || digits > 5) break;
    const int64_t count = parse_integer<int64_t>(text.substr(0, digits)).value_or(0);
    text.remove_prefix(digits);
    const auto unit =
        std::ranges::find_if(kUnits, [&](const auto& u) { return text.starts_with(u.first); });
    if (unit == kUnits.end()) break;
    total += count * unit->second;
    text.remove_prefix(unit->first.size());
    if (text.empty()) return total;
  }
  return std::nullopt;
}

Fault duration_pattern(std::string_view text) {
  if (milliseconds_of(text)) return std::nullopt;
  return "must be up to four whole numbers below 100000, each with h, m, s or ms, as in 1m30s";
}

void backend_timeout_fits(const Field& timeouts) {
  const Field request = timeouts["request"], backend = timeouts["backendRequest"];
  const int64_t whole = milliseconds_of(request.view()).value_or(0);
  if (whole == 0 || milliseconds_of(backend.view()).value_or(0) <= whole) return;
  blame(timeouts, backend, kConflictingFields,
        fmt::format("backendRequest {} is longer than request {}, which includes it",
                    backend.view(), request.view()));
}

// Whether exactly one filter of a rule or a backend replaces the prefix: the server asks no more.
bool replaces_prefix(const Node& owner, std::string_view filter_key) {
  return std::ranges::count_if(elements_at(owner, "filters"), [&](const Node& filter) {
           const Node* body = filter.find(filter_key);
           const Node* path = body ? body->find("path") : nullptr;
           return path && path->string_at("type") == "ReplacePrefixMatch" &&
                  has(*path, "replacePrefixMatch");
         }) == 1;
}

// A rule without matches has one, and a match without a path has the prefix "/".
bool has_one_prefix(const Node& rule) {
  if (!has(rule, "matches")) return true;
  const std::span<const Node> matches = elements_at(rule, "matches");
  if (matches.size() != 1) return false;
  const Node* path = matches[0].find("path");
  return !path || value_or(*path, "type", "PathPrefix") == "PathPrefix";
}

void filters_fit_the_rule(const Field& rule) {
  const Node& node = rule.node();
  const std::span<const Node> backends = elements_at(node, "backendRefs");
  const auto redirects = [](const Node& filter) { return has(filter, "requestRedirect"); };
  if (!backends.empty() && std::ranges::any_of(elements_at(node, "filters"), redirects)) {
    blame(rule, rule["backendRefs"], kConflictingFields,
          "a rule that redirects may not have backendRefs", "remove them, or the redirect");
  }
  if (has_one_prefix(node)) return;
  for (const std::string_view key : {"requestRedirect", "urlRewrite"}) {
    const auto replaces = [&](const Node& owner) { return replaces_prefix(owner, key); };
    if (!replaces(node) && std::ranges::count_if(backends, replaces) != 1) continue;
    blame(rule, rule["matches"], kConflictingFields,
          fmt::format(
              "{} replaces a prefix, so its rule needs exactly one match, of type PathPrefix", key),
          "give each prefix a rule of its own, or use ReplaceFullPath");
  }
}

template <size_t kMatchesByDefault>
void matches_are_few(const Field& rules) {
  size_t total = 0;
  for (const Node& rule : rules.node().children)
    total += has(rule, "matches") ? size_of(rule, "matches") : kMatchesByDefault;
  if (total <= kMostMatches) return;
  blame(rules, rules, kInvalidValue,
        fmt::format("the rules have {} matches in all, and may have {}", total, kMostMatches),
        "split the route in two");
}

void hostnames_are_not_addresses(const Field& hostnames) {
  for (const Field& host : hostnames.elements()) {
    in_addr parsed{};
    if (inet_pton(AF_INET, host.string().c_str(), &parsed) != 1) continue;
    blame(hostnames, host, kInvalidValue,
          fmt::format("hostname {} must be a DNS name, not an IP address", in_quotes(host.view())));
  }
}

Schema value_matches(int32_t longest_value) {
  const Schema match = object({{"name", header_name(), kRequired},
                               {"value", text(1, longest_value), kRequired},
                               {"type", one_of({"Exact", "RegularExpression"})}});
  return list(match, 0, 16).unique("name");
}

Schema weighted_backend() { return backend_reference().with({{"weight", number(0, 1'000'000)}}); }

Schema rule_with(const Schema& match, const Schema& filters) {
  return object({{"matches", list(match, 0, 64)},
                 {"backendRefs", list(weighted_backend().with({{"filters", filters}}), 0, 16)},
                 {"filters", filters},
                 {"name", section_name()},
                 {"sessionPersistence", experimental()}});
}

Schema stream_rules(Release release) {
  const Schema rule = object(
      {{"backendRefs", list(weighted_backend(), 1, 16), kRequired}, {"name", section_name()}});
  return list(rule, 1, release == Release::kV1 ? 1 : 16);
}

KindSchema route_with(std::initializer_list<Schema::Member> members) {
  const Schema parent =
      defaulted_reference().with({{"sectionName", section_name()}, {"port", port_number()}});
  return {object(members).with({{"parentRefs", list(parent, 0, 32).where(parents_differ)},
                                {"useDefaultGateways", experimental()}}),
          status_by_parent("parents", "parentRef")};
}

}  // namespace

KindSchema http_route() {
  const Schema path = object({{"type", one_of({"Exact", "PathPrefix", "RegularExpression"})},
                              {"value", text(0, 1024)}})
                          .where(literal_path_is_clean);
  const Schema match = object({{"path", path},
                               {"headers", value_matches(4096)},
                               {"queryParams", value_matches(1024)},
                               {"method", http_method()}});
  const Schema duration = text(0, INT32_MAX, duration_pattern);
  const Schema timeouts =
      object({{"request", duration}, {"backendRequest", duration}}).where(backend_timeout_fits);
  const Schema rule = rule_with(match, http_filters())
                          .with({{"timeouts", timeouts}, {"retry", experimental()}})
                          .where(filters_fit_the_rule);
  return route_with({{"hostnames", list(hostname(), 0, 16)},
                     {"rules", list(rule, 1, 16).where(matches_are_few<1>)}});
}

KindSchema grpc_route() {
  const Schema method = object({{"type", one_of({"Exact", "RegularExpression"})},
                                {"service", text(0, 1024)},
                                {"method", text(0, 1024)}})
                            .where(method_is_named);
  const Schema match = object({{"method", method}, {"headers", value_matches(4096)}});
  return route_with(
      {{"hostnames", list(hostname(), 0, 16)},
       {"rules", list(rule_with(match, grpc_filters()), 0, 16).where(matches_are_few<0>)}});
}

KindSchema tls_route(Release release) {
  const Schema::Member rules{"rules", stream_rules(release), kRequired};
  if (release != Release::kV1) return route_with({{"hostnames", list(hostname(), 0, 1024)}, rules});
  return route_with(
      {{"hostnames", list(hostname(), 1, 1024).where(hostnames_are_not_addresses), kRequired},
       rules});
}

KindSchema tcp_route(Release release) {
  return route_with({{"rules", stream_rules(release), kRequired}});
}

}  // namespace minke::gateway::schema
