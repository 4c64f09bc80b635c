#include "compiler/convert/rule_json.h"

#include <algorithm>

#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

Json match_json(const Rule& rule, bool is_grpc) {
  constexpr auto kTypes = enum_names("Exact", "PathPrefix", "RegularExpression");
  Json match = Json::object();
  if (!is_grpc) {
    Json& path = match["path"];
    path["type"] = kTypes[static_cast<size_t>(rule.path.type)];
    path["value"] = rule.path.value.empty() ? "/" : rule.path.value;
  } else if (const auto parts = split(rule.path.value, '/'); parts.size() > 1) {
    match["method"]["service"] = parts[1];
    if (parts.size() > 2) match["method"]["method"] = parts[2];
  }
  for (const auto& [on, test] : rule.conditions) {
    const auto* regex = std::get_if<RegexText>(&test);
    const std::string& value = regex != nullptr ? regex->text : std::get<OneOf>(test).values[0];
    if (on.source == Attribute::Source::kMethod) {
      match["method"] = value;
      continue;
    }
    Json& entry =
        match[on.source == Attribute::Source::kHeader ? "headers" : "queryParams"].emplace_back(
            Json::object());
    if (regex != nullptr) entry["type"] = "RegularExpression";
    entry["name"] = on.name;
    entry["value"] = value;
  }
  return match;
}

Json& add_filter(Json& rule, const char* type, const char* key) {
  Json& filter = rule["filters"].emplace_back();
  filter["type"] = type;
  return filter[key] = Json::object();
}

void add_header_edits(const HeaderEdits& edits, Json& filter) {
  for (const auto& [key, edit] : edits.edits()) {
    if (edit.added.empty()) {
      filter["remove"].push_back(edit.name);
      continue;
    }
    Json& header = filter[edit.removes ? "set" : "add"].emplace_back();
    header["name"] = edit.name;
    header["value"] = edit.added[0];
  }
}

void add_host_and_path(const Handling& does, Json& filter) {
  if (!does.host.empty()) filter["hostname"] = does.host;
  if (does.path.type == PathChange::Type::kNone) return;
  const bool is_prefix = does.path.type == PathChange::Type::kPrefix;
  filter["path"]["type"] = is_prefix ? "ReplacePrefixMatch" : "ReplaceFullPath";
  filter["path"][is_prefix ? "replacePrefixMatch" : "replaceFullPath"] =
      does.path.value.empty() ? "/" : does.path.value;
}

void add_cors(const Cors& cors, Json& filter) {
  filter["allowOrigins"] = cors.origins;
  if (!cors.methods.empty()) filter["allowMethods"] = cors.methods;
  if (!cors.headers.empty()) filter["allowHeaders"] = cors.headers;
  if (!cors.exposed.empty()) filter["exposeHeaders"] = cors.exposed;
  if (cors.credentials) filter["allowCredentials"] = true;
  filter["maxAge"] = std::max(cors.max_age, 1U);
}

// Each number of a duration has at most five digits.
std::string duration_text(uint32_t milliseconds) {
  if (milliseconds % 1000 == 0 && milliseconds < 100'000'000)
    return fmt::format("{}s", milliseconds / 1000);
  if (milliseconds < 100'000) return fmt::format("{}ms", milliseconds);
  return fmt::format("{}m{}ms", milliseconds / 60'000, milliseconds % 60'000);
}

Json backend_reference(const Backend& backend, const PlannedRoute& route) {
  Json reference;
  reference["name"] = backend.name;
  if (backend.name_space != route.name_space) reference["namespace"] = backend.name_space;
  reference["port"] = parse_integer<int>(backend.port).value_or(0);
  return reference;
}

void add_handling(const Handling& does, const PlannedRoute& route, const Table& table, Json& rule) {
  if (does.kind == Handling::Kind::kRedirect) {
    Json& filter = add_filter(rule, "RequestRedirect", "requestRedirect");
    if (!does.scheme.empty()) filter["scheme"] = does.scheme;
    add_host_and_path(does, filter);
    if (does.port != 0) filter["port"] = does.port;
    filter["statusCode"] = does.status;
  } else if (!does.host.empty() || does.path != PathChange()) {
    add_host_and_path(does, add_filter(rule, "URLRewrite", "urlRewrite"));
  }
  if (!does.request.edits().empty())
    add_header_edits(does.request,
                     add_filter(rule, "RequestHeaderModifier", "requestHeaderModifier"));
  if (!does.response.edits().empty()) {
    add_header_edits(does.response,
                     add_filter(rule, "ResponseHeaderModifier", "responseHeaderModifier"));
  }
  if (does.extras.cors) add_cors(*does.extras.cors, add_filter(rule, "CORS", "cors"));
  for (const auto& [backend, numerator, denominator] : does.extras.mirrors) {
    Json& filter = add_filter(rule, "RequestMirror", "requestMirror");
    filter["backendRef"] = backend_reference(table.backends[backend], route);
    if (numerator != denominator)
      filter["fraction"] = {{"numerator", numerator}, {"denominator", denominator}};
  }
  constexpr uint64_t kMostWeight = 1'000'000;
  uint64_t heaviest = kMostWeight;
  for (const auto& [backend, weight] : does.backends)
    heaviest = std::max<uint64_t>(heaviest, weight);
  for (const auto& [backend, weight] : does.backends) {
    Json& reference =
        rule["backendRefs"].emplace_back(backend_reference(table.backends[backend], route));
    if (does.backends.size() > 1) reference["weight"] = weight * kMostWeight / heaviest;
  }
  if (does.request_ms) rule["timeouts"]["request"] = duration_text(*does.request_ms);
  if (does.call_ms) rule["timeouts"]["backendRequest"] = duration_text(*does.call_ms);
}

}  // namespace

Json rules_json(const PlannedRoute& route, const Table& table) {
  const bool is_grpc = route.kind == PlannedRoute::Kind::kGrpc;
  Json rules = Json::array();
  const Rule* last = nullptr;
  for (const Rule& rule : route.rules) {
    // A rule that replaces a prefix may have only one match.
    const bool joins = !is_grpc && last != nullptr && last->does == rule.does &&
                       rule.does.path.type != PathChange::Type::kPrefix;
    Json& written = joins ? rules.back() : rules.emplace_back(Json::object());
    if (route.kind == PlannedRoute::Kind::kHttp || is_grpc) {
      if (Json match = match_json(rule, is_grpc); !match.empty())
        written["matches"].push_back(std::move(match));
    }
    if (!joins) add_handling(rule.does, route, table, written);
    last = &rule;
  }
  return rules;
}

}  // namespace minke::convert
