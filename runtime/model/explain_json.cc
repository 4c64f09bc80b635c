#include "runtime/model/explain_json.h"

#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

Json backend_or_null(const Backend* backend) {
  return backend != nullptr ? backend_json(*backend) : Json();
}

Json status_or_null(uint16_t status) { return status != 0 ? Json(status) : Json(); }

Json headers_json(const Headers& headers) {
  Json json = Json::object();
  for (const auto& [name, value] : HeaderEdits().applied_to(headers)) json[name] = value;
  return json;
}

// The headers that the edits write go under one key, and those that they only remove under another.
void add_edits(const HeaderEdits& edits, const char* written, const char* removed, Json& json) {
  for (const auto& [name, edit] : edits.edits()) {
    if (edit.added.empty()) {
      json[removed].push_back(name);
    } else {
      json[written][name] = join(edit.added, ",");
    }
  }
}

Json share_json(uint32_t weight, const Backend* backend, uint16_t status) {
  return {{"weight", weight},
          {"backend", backend_or_null(backend)},
          {"status", status_or_null(status)}};
}

void add_extras(const Table& table, const Extras& extras, Json& json) {
  for (const auto& [backend, numerator, denominator] : extras.mirrors) {
    json["mirrors"].push_back({{"backend", backend_json(table.backends[backend])},
                               {"percent", 100.0 * numerator / denominator}});
  }
  if (extras.cors) json["cors"] = describe(*extras.cors);
  for (const std::string& text : extras.not_understood) json["not_understood"].push_back(text);
}

void add_timeouts(const Timeouts& timeouts, Json& json) {
  if (timeouts.request_ms) json["timeouts"]["request_ms"] = *timeouts.request_ms;
  if (timeouts.call_ms) json["timeouts"]["backend_request_ms"] = *timeouts.call_ms;
}

void add_forward(const Table& table, const Forward& forward, Json& json) {
  json["upstream_host"] = text_or_null(forward.edits.host.written);
  add_edits(forward.edits.request, "request_headers", "removed_request_headers", json);
  add_edits(forward.edits.response, "response_headers", "removed_response_headers", json);
  add_extras(table, forward.edits.extras, json);
  add_timeouts(forward.timeouts, json);
  if (forward.shares.size() == 1) return add_extras(table, forward.shares[0].edits.extras, json);
  for (const auto& [weight, to, edits] : forward.shares) {
    const auto* id = std::get_if<BackendId>(&to);
    json["shares"].push_back(id != nullptr
                                 ? share_json(weight, &table.backends[*id], 0)
                                 : share_json(weight, nullptr, std::get<Respond>(to).status));
  }
}

void add_upstream(const Outcome& outcome, Json& json) {
  const auto& [host, path, query, headers] = *outcome.upstream;
  json = {{"host", host}, {"path", path}};
  if (!query.empty()) json["query"] = query.substr(1);
  if (!headers.empty() || outcome.request_edits != HeaderEdits())
    json["headers"] = headers_json(headers);
  for (const auto& [name, edit] : outcome.request_edits.edits()) {
    if (edit.added.empty()) json["removed_headers"].push_back(name);
  }
}

Json candidate_json(const Table& table, const Candidate& candidate) {
  const Route& route = candidate.route();
  Json json = route_json(table, route);
  json["set"] = candidate.set->host;
  json["set_kind"] = name_of(candidate.set->kind);
  if (candidate.number == 0 && !candidate.set->note.empty()) json["set_note"] = candidate.set->note;
  json["position"] = candidate.number + 1;
  json["backend"] = backend_or_null(table.backend_of(route));
  json["verdict"] = name_of(candidate.verdict);
  json["reason"] = text_or_null(candidate.reason);
  return json;
}

// These keys are absent where they do not apply.
void add_rare_keys(const Table& table, const Outcome& outcome, Json& json) {
  if (!outcome.location.empty()) json["location"] = outcome.location;
  if (outcome.upstream && outcome.route != nullptr && outcome.route->canary)
    json["canary"] = *outcome.route->canary;
  add_edits(outcome.response_edits, "response_headers", "removed_response_headers", json);
  add_extras(table, outcome.extras, json);
  add_timeouts(outcome.timeouts, json);
  if (outcome.clients != nullptr) json["client_certificate"] = describe(*outcome.clients);
  for (const Outcome& share : outcome.shares) {
    Json& entry =
        json["shares"].emplace_back(share_json(share.weight, share.backend, share.status));
    // A backend may have filters of its own.
    if (!table.semantics->has_listeners) continue;
    if (share.upstream) add_upstream(share, entry["upstream"]);
    add_edits(share.response_edits, "response_headers", "removed_response_headers", entry);
    add_extras(table, share.extras, entry);
  }
  if (outcome.is(Outcome::Kind::kClosed)) json["closed"] = true;
  if (outcome.is(Outcome::Kind::kRefused)) json["refused"] = true;
  if (outcome.is_unknown()) json["unknown"] = true;
  if (!outcome.caveat.empty()) json["caveat"] = outcome.caveat;
}

}  // namespace

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json request_json(const Request& request) {
  Json json = {{"method", request.method}, {"url", request.url()}};
  if (!request.headers.empty()) json["headers"] = headers_json(request.headers);
  if (!request.server_name.empty()) json["sni"] = request.server_name;
  return json;
}

Json listener_json(const Table& table, const Listener& listener) {
  const Origin& origin = table.origins[listener.origin];
  Json json = {{"name", listener.name},
               {"port", listener.port},
               {"protocol", name_of(listener.transport)},
               {"hostname", text_or_null(listener.host)},
               {"object", origin.id()},
               {"file", text_or_null(origin.file)},
               {"line", origin.file.empty() ? Json() : Json(listener.place.line)}};
  if (listener.clients) json["client_certificate"] = describe(*listener.clients);
  return json;
}

Json absentee_json(const Table& table, const Absentee& absentee) {
  const Origin& origin = table.origins[absentee.origin];
  return {{"object", origin.id()},
          {"file", origin.file},
          {"line", absentee.place.line != 0 ? absentee.place.line : origin.line},
          {"reason", absentee.reason}};
}

Json action_json(const Table& table, const Route& route) {
  const Action& action = table.actions[route.action];
  const auto [status, reason] = answer_of(action);
  const PathEdit& edit = path_edit_of(action);
  const auto* replace = std::get_if<ReplacePrefix>(&edit);
  Json json = {{"backend", backend_or_null(table.backend_of(route))},
               {"status", status_or_null(status)},
               {"reason", text_or_null(std::string(reason))},
               {"https_only", table.is_https_only(route)},
               {"strip_path", replace != nullptr && replace->strips_match},
               {"path_prefix", replace != nullptr ? text_or_null(replace->prefix) : Json()},
               {"upstream_host", nullptr}};
  if (const auto* redirect = std::get_if<Redirect>(&action);
      redirect && !redirect->location.empty())
    json["redirect"] = redirect->location.written;
  if (const auto* build = std::get_if<BuildPath>(&edit)) json["rewrite_target"] = build->written;
  if (const auto* redirect = std::get_if<Redirect>(&action)) {
    add_edits(redirect->response, "response_headers", "removed_response_headers", json);
    add_extras(table, redirect->extras, json);
  }
  if (const auto* whole = std::get_if<ReplacePath>(&edit)) json["rewrite_target"] = whole->path;
  if (const auto* forward = std::get_if<Forward>(&action)) add_forward(table, *forward, json);
  if (route.canary) json["canary"] = *route.canary;
  if (const auto* unknown = std::get_if<Unknown>(&action)) json["unknown"] = unknown->reason;
  if (!route.unknown.empty()) json["unknown"] = route.unknown;
  if (!route.caveat.empty()) json["caveat"] = route.caveat;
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
  json["methods"] = nullptr;
  for (const std::string& method : methods_of(route.conditions)) json["methods"].push_back(method);
  json["priority"] = origin.priority ? Json(*origin.priority) : Json();
  for (const Condition& condition : route.conditions) {
    if (condition.on.source != Attribute::Source::kMethod)
      json["conditions"].push_back(describe(condition));
  }
  if (table.semantics->has_locations) json["nginx_location"] = text_or_null(route.location);
  if (table.semantics->has_locations || (route.implicit && !table.semantics->has_listeners))
    json["implicit"] = route.implicit;
  if (route.is_built_in()) json["object"] = json["file"] = json["line"] = json["column"] = nullptr;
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
  if (const std::optional<BackendTls>& tls = backend.tls) {
    json["tls"] = {{"sni", tls->server_name},
                   {"subject_alt_names", tls->alternative_names},
                   {"authorities", tls->authorities},
                   {"client_certificate", text_or_null(tls->client_certificate)}};
  }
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
  for (const auto& [weight, backend] : stream.shares)
    json["shares"].push_back(share_json(weight, backend ? &table.backends[*backend] : nullptr, 0));
  if (table.semantics->has_listeners)
    json["listener"] = listener_json(table, table.listeners[stream.listener]);
  return json;
}

Json outcome_json(const Table& table, const Outcome& outcome) {
  Json json;
  json["route"] = outcome.route != nullptr ? route_json(table, *outcome.route) : Json();
  json["backend"] = backend_or_null(outcome.backend);
  json["upstream"] = nullptr;
  if (outcome.upstream) add_upstream(outcome, json["upstream"]);
  json["status"] = status_or_null(outcome.status);
  json["reason"] = text_or_null(outcome.reason);
  if (outcome.stream != nullptr) json["stream"] = stream_json(table, *outcome.stream);
  add_rare_keys(table, outcome, json);
  return json;
}

Json explanation_json(const Table& table, const Request& request, const Explanation& explanation) {
  Json json = outcome_json(table, explanation.outcome);
  json["profile"] = table.semantics->name;
  if (explanation.listener != nullptr && !explanation.listener->name.empty())
    json["listener"] = listener_json(table, *explanation.listener);
  json["request"] = request_json(request);
  json["request"]["matched_path"] = text_or_null(explanation.matched_path);
  for (const Absentee* absentee : explanation.absentees)
    json["unattached"].push_back(absentee_json(table, *absentee));
  Json& candidates = json["candidates"] = Json::array();
  for (const Candidate& candidate : explanation.candidates)
    candidates.push_back(candidate_json(table, candidate));
  return json;
}

}  // namespace minke
