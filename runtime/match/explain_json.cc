#include "runtime/match/explain_json.h"

#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

Json candidate_json(const Table& table, const Candidate& candidate) {
  const Route& route = candidate.route();
  Json json = route_json(table, route);
  json["set"] = candidate.set->host;
  json["set_kind"] = name_of(candidate.set->kind);
  if (candidate.number == 0 && !candidate.set->note.empty()) json["set_note"] = candidate.set->note;
  json["position"] = candidate.number + 1;
  json["backend"] = route.backend ? backend_json(table.backends[*route.backend]) : Json();
  json["verdict"] = name_of(candidate.verdict);
  json["reason"] = text_or_null(candidate.reason);
  return json;
}

// What only ingress-nginx gives. The keys are absent where they do not apply.
void add_nginx_keys(const Table& table, const Outcome& outcome, Json& json) {
  if (!outcome.location.empty()) json["location"] = outcome.location;
  if (outcome.canary != nullptr) json["canary"] = canary_json(table, *outcome.canary);
  if (outcome.refused) json["refused"] = true;
  if (outcome.unknown) json["unknown"] = true;
  if (!outcome.caveat.empty()) json["caveat"] = outcome.caveat;
}

}  // namespace

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json request_json(const Request& request) {
  return {{"method", request.method}, {"url", request.url()}};
}

Json canary_json(const Table& table, const Canary& canary) {
  Json json;
  json["object"] = table.origins[canary.origin].id();
  json["backend"] = backend_json(table.backends[canary.backend]);
  json["header"] = text_or_null(canary.header);
  json["header_value"] = text_or_null(canary.header_value);
  json["header_pattern"] = text_or_null(canary.header_pattern);
  json["cookie"] = text_or_null(canary.cookie);
  json["weight"] = canary.weight;
  json["weight_total"] = canary.weight_total;
  json["summary"] = table.describe(canary);
  return json;
}

Json route_json(const Table& table, const Route& route) {
  const Origin& origin = table.origins[route.origin];
  Json json;
  json["object"] = origin.id();
  json["path"] = route.pattern.kind == MatchKind::kDefault ? Json() : Json(route.path);
  json["file"] = origin.file;
  json["line"] = route.place.line;
  json["column"] = route.place.column;
  json["field"] = route.field;
  json["type"] = name_of(route.pattern.kind);
  json["methods"] = route.methods.empty() ? Json() : Json(route.methods);
  json["priority"] = origin.priority ? Json(*origin.priority) : Json();
  if (table.profile != Profile::kIngressNginx) return json;
  json["nginx_location"] = text_or_null(table.effects[route.effects].location);
  json["implicit"] = route.implicit;
  if (route.place.line == 0)
    json["object"] = json["file"] = json["line"] = json["column"] = nullptr;
  return json;
}

Json backend_json(const Backend& backend) {
  const auto number = parse_integer<int>(backend.port);
  Json json;
  json["namespace"] = backend.name_space;
  json["name"] = backend.name;
  json["port"] = number ? Json(*number) : text_or_null(backend.port);
  json["protocol"] = name_of(backend.protocol);
  json["address_source"] = name_of(backend.source);
  json["address_count"] = backend.endpoints.size();
  return json;
}

Json stream_json(const Table& table, const Stream& stream) {
  const Origin& origin = table.origins[stream.origin];
  Json json;
  json["object"] = origin.id();
  json["file"] = origin.file;
  json["line"] = stream.place.line;
  json["mode"] = name_of(stream.mode);
  json["host"] = text_or_null(stream.host);
  json["port"] = stream.port != 0 ? Json(stream.port) : Json();
  json["backend"] = stream.backend ? backend_json(table.backends[*stream.backend]) : Json();
  return json;
}

Json outcome_json(const Table& table, const Outcome& outcome) {
  Json json;
  json["route"] = outcome.route != nullptr ? route_json(table, *outcome.route) : Json();
  json["backend"] = outcome.backend != nullptr ? backend_json(*outcome.backend) : Json();
  json["upstream"] = nullptr;
  if (outcome.upstream) {
    json["upstream"]["host"] = outcome.upstream->host;
    json["upstream"]["path"] = outcome.upstream->path;
    if (!outcome.upstream->query.empty())
      json["upstream"]["query"] = outcome.upstream->query.substr(1);
  }
  json["status"] = outcome.status != 0 ? Json(outcome.status) : Json();
  json["reason"] = text_or_null(outcome.reason);
  if (outcome.stream != nullptr) json["stream"] = stream_json(table, *outcome.stream);
  add_nginx_keys(table, outcome, json);
  return json;
}

Json explanation_json(const Table& table, const Request& request, const Explanation& explanation) {
  Json json = outcome_json(table, explanation.outcome);
  json["profile"] = name_of(table.profile);
  json["request"] = request_json(request);
  json["request"]["matched_path"] = text_or_null(explanation.matched_path);
  Json& candidates = json["candidates"] = Json::array();
  for (const Candidate& candidate : explanation.candidates)
    candidates.push_back(candidate_json(table, candidate));
  return json;
}

}  // namespace minke
