// HTTPRoute, GRPCRoute, TLSRoute and TCPRoute.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/apis/gateway/read/fields.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

// "1h30m": the parts add up.
std::optional<uint32_t> read_duration(const Field& field) {
  if (!field) return std::nullopt;
  uint64_t total = 0;
  for (std::string_view text = field.view(); !text.empty();) {
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const size_t end = std::min(text.find_first_of("0123456789", digits), text.size());
    const std::string_view unit = text.substr(digits, end - digits);
    const uint64_t scale = unit == "h" ? 3'600'000 : unit == "m" ? 60'000 : unit == "s" ? 1000 : 1;
    total += scale * parse_integer<uint32_t>(text.substr(0, digits)).value_or(0);
    text.remove_prefix(end);
  }
  return std::min<uint64_t>(total, UINT32_MAX - 1);
}

// Of a name that is listed twice, only the first entry counts.
std::vector<ValueMatch> read_value_matches(const Field& list, bool ignores_case) {
  std::vector<ValueMatch> matches;
  for (const Field& field : list.elements()) {
    std::string name = ignores_case ? to_lower(field["name"].view()) : field["name"].string();
    if (std::ranges::count(matches, name, &ValueMatch::name) > 0) continue;
    matches.push_back(
        {std::move(name), field["value"].text(), field["type"].view() == "RegularExpression"});
  }
  return matches;
}

Match read_match(const Field& field, bool is_grpc) {
  const Field target = field[is_grpc ? "method" : "path"];
  const std::string_view type = target["type"].view();
  Match match{.span = field.span(),
              .type = type == "RegularExpression"  ? Match::Type::kRegex
                      : type == "Exact" || is_grpc ? Match::Type::kExact
                                                   : Match::Type::kPrefix,
              .headers = read_value_matches(field["headers"], /*ignores_case=*/true),
              .query = read_value_matches(field["queryParams"], /*ignores_case=*/false)};
  if (is_grpc) {
    match.grpc_service = target["service"].string();
    match.grpc_method = target["method"].string();
    match.path.span = target[target["service"] ? "service" : "method"].span();
    return match;
  }
  const Field value = target["value"];
  match.path = {value ? value.string() : "/", value.span()};
  match.method = field["method"].string();
  return match;
}

HeaderFilter read_header_filter(const Field& field, bool on_response) {
  HeaderFilter filter{.on_response = on_response};
  const auto name_in = [&](const Field& name) {
    if (filter.edits.edits().contains(to_lower(name.view()))) filter.repeated = name.string();
    return name.view();
  };
  for (const Field& header : field["set"].elements())
    filter.edits.set(name_in(header["name"]), header["value"].string());
  for (const Field& header : field["add"].elements())
    filter.edits.add(name_in(header["name"]), header["value"].string());
  for (const Field& name : field["remove"].elements()) filter.edits.remove(name_in(name));
  return filter;
}

std::optional<PathChange> read_path_change(const Field& path) {
  if (!path) return std::nullopt;
  const bool is_prefix = path["type"].view() == "ReplacePrefixMatch";
  return PathChange{is_prefix, path[is_prefix ? "replacePrefixMatch" : "replaceFullPath"].string()};
}

MirrorFilter read_mirror(const Field& field, const AnyRoute& route) {
  const Field fraction = field["fraction"];
  return {.backend = read_reference(field["backendRef"], route, "", manifest::Service::kKind),
          .numerator = fraction ? fraction["numerator"].int32() : field["percent"].int32(100),
          .denominator = fraction["denominator"].int32(100)};
}

Cors read_cors(const Field& field) {
  return {.origins = read_strings(field["allowOrigins"]),
          .methods = read_strings(field["allowMethods"]),
          .headers = read_strings(field["allowHeaders"]),
          .exposed = read_strings(field["exposeHeaders"]),
          .credentials = field["allowCredentials"].boolean(false),
          .max_age = static_cast<uint32_t>(field["maxAge"].int32(5))};
}

decltype(Filter::does) read_filter(const Field& filter, const AnyRoute& route) {
  if (const Field field = filter["requestHeaderModifier"]) return read_header_filter(field, false);
  if (const Field field = filter["responseHeaderModifier"]) return read_header_filter(field, true);
  if (const Field field = filter["requestRedirect"]) {
    return RedirectFilter{field["scheme"].string(), field["hostname"].string(),
                          read_path_change(field["path"]), field["port"].int32(),
                          field["statusCode"].int32(302)};
  }
  if (const Field field = filter["urlRewrite"])
    return RewriteFilter{field["hostname"].string(), read_path_change(field["path"])};
  if (const Field field = filter["requestMirror"]) return read_mirror(field, route);
  if (const Field field = filter["cors"]) return read_cors(field);
  if (const Field field = filter["extensionRef"]) {
    const Reference to = read_reference(field, route);
    return ForeignFilter{
        fmt::format("{}{}{} {}", to.kind, to.group.empty() ? "" : ".", to.group, to.short_name()),
        to};
  }
  return ForeignFilter{};
}

std::vector<Filter> read_filters(const Field& list, const AnyRoute& route) {
  std::vector<Filter> filters;
  for (const Field& filter : list.elements())
    filters.push_back({filter["type"].span(), read_filter(filter, route)});
  return filters;
}

RouteRule read_rule(const Field& field, const AnyRoute& route) {
  const bool is_grpc = route.kind == GrpcRoute::kKind;
  const Field timeouts = field["timeouts"];
  RouteRule rule{.span = field.span(),
                 .name = field["name"].string(),
                 .filters = read_filters(field["filters"], route),
                 .request_ms = read_duration(timeouts["request"]),
                 .backend_request_ms = read_duration(timeouts["backendRequest"])};
  for (const Field& match : field["matches"].elements())
    rule.matches.push_back(read_match(match, is_grpc));
  rule.has_written_matches = !rule.matches.empty();
  if (rule.matches.empty()) rule.matches.push_back(read_match(field["matches"], is_grpc));
  for (const Field& backend : field["backendRefs"].elements()) {
    const Field weight = backend["weight"];
    rule.backends.push_back({read_reference(backend, route, "", manifest::Service::kKind),
                             {weight.int32(1), weight.span()},
                             read_filters(backend["filters"], route)});
  }
  return rule;
}

}  // namespace

void read_route(const Field& root, AnyRoute& route) {
  const Field spec = root["spec"], rules = spec["rules"];
  route.parents = read_references(spec["parentRefs"], route, kGroup, Gateway::kKind);
  route.wants_default_gateways = spec["useDefaultGateways"].view() == "All";
  for (const Field& hostname : spec["hostnames"].elements())
    route.hostnames.push_back(hostname.text());
  for (const Field& rule : rules.elements()) route.rules.push_back(read_rule(rule, route));
  if (!rules && route.kind == HttpRoute::kKind) route.rules.push_back(read_rule(rules, route));
}

}  // namespace minke::gateway
