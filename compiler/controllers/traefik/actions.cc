#include "compiler/controllers/traefik/actions.h"

#include <algorithm>

#include "compiler/controllers/traefik/layout.h"
#include "compiler/controllers/traefik/step_actions.h"
#include "runtime/base/text.h"

namespace minke::traefik {

// The router decides the protocol, and the Service's appProtocol does not.
BackendId Actions::backend_for(const Server& server) {
  using enum Server::Scheme;
  const BackendId id = lowering_.parts.backend(server.ref).index;
  if (server.scheme == kHttp && table_.backends[id].protocol == Protocol::kHttp1) return id;
  const auto [entry, is_new] = by_scheme_.try_emplace({id, server.scheme}, table_.backends.size());
  if (!is_new) return entry->second;
  Backend& backend = table_.backends.emplace_back(Backend(table_.backends[id]));
  const bool is_h2 = server.scheme == kH2c || server.scheme == kUncheckedGrpcs;
  backend.protocol = is_h2 ? Protocol::kH2c : Protocol::kHttp1;
  if (server.scheme == kHttps) backend.tls = {.server_name = "its address"};
  if (server.scheme > kHttps)
    backend.tls = {.server_name = "any name", .authorities = {"any certificate"}};
  return entry->second;
}

Action Actions::last_action_of(const Router& router) {
  if (router.object == nullptr)
    return Respond{.status = 404, .reason = "no route matches", .means_no_route = true};
  if (router.servers.empty()) return Respond{503, "none of its services has a weight"};
  Forward forward;
  for (const Server& server : router.servers) {
    Share& share = forward.shares.emplace_back();
    share.weight = static_cast<uint32_t>(server.weight);
    share.to = backend_for(server);
    share.edits.extras.not_understood = router.not_understood;
    if (!server.passes_host) share.edits.host = Template::literal("(the endpoint's address)");
  }
  return forward;
}

void Actions::add(const Router& router, bool is_usual_port, Route& route, Procedure& procedure) {
  const auto closed = lowering_.closures.find(router.object);
  if (closed != lowering_.closures.end()) {
    route.action = table_.add(Respond{closed->second.status, closed->second.reason});
    return;
  }
  const Action last = last_action_of(router);
  std::vector<Step> all = router.steps;
  if (entry_redirect_ && is_usual_port) all.insert(all.begin(), *entry_redirect_);
  if (all.empty()) {
    route.action = table_.add(last);
    return;
  }
  std::vector<std::string> steps, backends;
  steps.reserve(all.size());
  for (const Step& step : all) steps.push_back(step.written);
  if (const auto* forward = std::get_if<Forward>(&last)) {
    for (const Share& share : forward->shares) {
      const Backend& backend = table_.backends[std::get<BackendId>(share.to)];
      backends.push_back(backend.id() + (backend.endpoints.empty() ? " (no address)" : ""));
    }
  }
  const std::string end =
      backends.empty() ? "" : "; requests that pass go to " + join(backends, " or ");
  procedure.key += behaviour_of(router) + end;

  const bool has_redirect = std::ranges::count(all, Step::Kind::kRedirectScheme, &Step::kind) > 0;
  auto made = is_usual_port || !has_redirect ? as_actions(all, last, route, end) : std::nullopt;
  const bool is_data = made.has_value();
  if (made) {
    route.action = table_.add(std::move(made->action));
    route.groups = std::move(made->groups);
    for (auto& [when, action] : made->branches)
      route.branches.push_back({std::move(when), table_.add(std::move(action))});
  } else {
    route.action = table_.add(Unknown{"it depends on the URL: " + join(steps, ", then ") + end});
    procedure.forward = table_.add(last);
  }
  procedure.action_for = [all, last, is_data](const Request& request, const ReadTarget& target) {
    return is_data && is_plain_request(request, target)
               ? std::nullopt
               : std::optional(run_steps(all, last, request, target));
  };
}

}  // namespace minke::traefik
