#include "compiler/cases/generate.h"

#include <algorithm>

#include "compiler/cases/case.h"
#include "compiler/yaml/yaml_text.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain.h"

namespace minke::cases {
namespace {

std::string case_name(const Table& table, const Route& route) {
  const std::string what = route.implicit
                               ? std::string(answer_of(table.actions[route.action]).second)
                           : route.pattern.kind == MatchKind::kDefault ? "default backend"
                                                                       : route.path;
  return printable(trim(table.origins[route.origin].short_name() + " " + what));
}

// The path is always there, so that a rewrite that comes or goes fails the case.
Json upstream_json(const Request& request, const Upstream& upstream) {
  Json json;
  if (upstream.host != request.authority) json["host"] = upstream.host;
  json["path"] = upstream.path;
  if (!upstream.query.empty()) json["query"] = upstream.query.substr(1);
  return json;
}

// The headers that the route's edits leave. One that they remove is null.
void add_edited(const Outcome& outcome, Json& expect) {
  for (const auto& [name, edit] : outcome.request_edits.edits()) {
    const Headers& sent = outcome.upstream->headers;
    const auto found = std::ranges::find(sent, name, &Header::name);
    expect["upstream"]["headers"][name] = found != sent.end() ? Json(found->value) : Json();
  }
  for (const auto& [name, value] : outcome.response_edits.applied_to({}))
    expect["response_headers"][name] = value;
}

Json case_json(const Table& table, const Route& route, const Request& request,
               const Outcome& outcome) {
  Json json = {{"name", case_name(table, route)}, {"url", request.url()}};
  if (request.method != "GET") json["method"] = request.method;
  for (const auto& [name, value] : request.headers) json["headers"][name] = value;
  Json& expect = json["expect"];
  if (outcome.backend != nullptr) expect["backend"] = outcome.backend->id();
  if (const Backend* canary = canary_of(table, outcome)) expect["canary"] = canary->id();
  if (outcome.status != 0) expect["status"] = outcome.status;
  if (!outcome.location.empty()) expect["location"] = outcome.location;
  if (outcome.upstream) expect["upstream"] = upstream_json(request, *outcome.upstream);
  add_edited(outcome, expect);
  if (!outcome.shares.empty() && !route.canary) expect["shares"] = weights_of(outcome);
  return json;
}

}  // namespace

Generated generate_cases(const Table& table, const prove::Reachability& reach) {
  const Explainer explainer(table);
  Generated generated;
  Json list = Json::array();
  for (size_t s = 0; s < table.sets.size(); ++s) {
    for (size_t r = 0; r < reach[s].size(); ++r) {
      const Route& route = table.sets[s].routes[r];
      if (reach[s][r].state != prove::Reach::State::kReachable) {
        if (reach[s][r].state == prove::Reach::State::kUnproven && !route.implicit)
          ++generated.unproven;
        continue;
      }
      const Outcome outcome = explainer.decide_by(route, reach[s][r].example);
      if (outcome.is_unknown()) ++generated.unproven;
      if (outcome.is_unknown() || outcome.route == nullptr) continue;
      list.push_back(case_json(table, route, reach[s][r].example, outcome));
      ++generated.count;
    }
  }
  generated.yaml = manifest::yaml_text({{"cases", std::move(list)}});
  return generated;
}

}  // namespace minke::cases
