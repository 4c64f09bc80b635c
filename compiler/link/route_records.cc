#include "compiler/link/route_records.h"

#include <algorithm>

#include "runtime/model/apply.h"
#include "runtime/model/sendable.h"

namespace minke::link {
namespace {

// Each of these names what the gateway lacks, or gives an empty text.

std::string_view lacking(const Forward& forward) {
  if (forward.shares.size() > 1 || !std::holds_alternative<BackendId>(forward.shares[0].to))
    return "weights";
  if (forward.shares[0].edits != Edits()) return "edits for one backend";
  const auto& [host, path, request, response, extras] = forward.edits;
  if (extras != Extras()) return "mirrors, CORS or a vendor's filter";
  if (forward.timeouts.request_ms || forward.timeouts.call_ms)
    return "a timeout of the whole request";
  if (request != HeaderEdits() || response != HeaderEdits()) return "edits of headers";
  if (host.pieces.size() > (host.uses(Template::Part::kText) ? 1U : 0U))
    return "a Host that is made from the request";
  const bool is_known =
      std::holds_alternative<KeepPath>(path) || std::holds_alternative<ReplacePrefix>(path);
  return is_known ? "" : "a rewrite of the whole path";
}

std::string_view lacking_with_listeners(const Route& route, const Action& action) {
  if (!route.branches.empty() || route.procedure) return "actions that depend on the request";
  if (route.pattern.kind == MatchKind::kRegex && strips_match(action))
    return "a rewrite of what a regex matches";
  return why_unsendable(action);
}

std::string_view lacking(const Table& table, const Route& route) {
  const Action& action = table.actions[route.action];
  if (!route.unknown.empty() || std::holds_alternative<Unknown>(action))
    return "an outcome that is not known";
  if (table.semantics->has_listeners) return lacking_with_listeners(route, action);
  if (route.is_conditional()) return "conditions on headers, cookies or the query";
  for (const Branch& branch : route.branches) {
    if (!table.is_https_only(route) || table.actions[branch.action] != Action(upgrade_required()))
      return "actions that depend on the request";
  }
  if (const auto* forward = std::get_if<Forward>(&action)) return lacking(*forward);
  const auto* respond = std::get_if<Respond>(&action);
  if (respond == nullptr) return "a redirect";
  return respond->status < 400 || respond->response != HeaderEdits() ? "an answer of its own" : "";
}

}  // namespace

Result<> check_features(const Table& table) {
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes) {
      if (const std::string_view feature = lacking(table, route); !feature.empty())
        return fail("{}: the route needs {}, which minke's gateway lacks", table.where(route),
                    feature);
    }
  }
  if (!table.semantics->has_listeners && table.listeners != Table().listeners)
    return fail("the table has listeners of its own, which its profile lacks");
  if (std::ranges::count(format::kSemantics, table.semantics) == 0)
    return fail("minke's gateway does not read requests as {} does", table.semantics->name);
  return {};
}

PolicyValues policy_of(const Table& table, const Route& route) {
  const auto* forward = std::get_if<Forward>(&table.actions[route.action]);
  if (forward == nullptr || table.semantics->has_listeners) return {};
  const auto* replace = std::get_if<ReplacePrefix>(&forward->edits.path);
  const Template& host = forward->edits.host;
  return {.path_prefix = replace != nullptr ? std::string_view(replace->prefix) : "",
          .host = host.empty() ? "" : std::string_view(host.pieces[0].text),
          .retries = forward->retries.value_or(format::kAbsent),
          .connect_timeout_ms = forward->timeouts.connect_ms.value_or(format::kAbsent),
          .write_timeout_ms = forward->timeouts.write_ms.value_or(format::kAbsent),
          .read_timeout_ms = forward->timeouts.read_ms.value_or(format::kAbsent),
          .strip_path = replace != nullptr && replace->strips_match,
          .https_only = table.is_https_only(route)};
}

}  // namespace minke::link
