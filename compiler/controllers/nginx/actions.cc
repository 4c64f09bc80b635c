#include "compiler/controllers/nginx/actions.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/controllers/nginx/canary.h"
#include "compiler/controllers/nginx/variables.h"
#include "compiler/routes/annotations.h"
#include "runtime/base/json.h"

namespace minke::nginx {
namespace {

// Its origin and place, and nothing of what it does.
Route route_written_as(const Bid& bid) {
  if (bid.ingress == nullptr) return {.implicit = true};
  Route route{.origin = bid.ingress->origin};
  if (bid.rule != nullptr) {
    route.path = bid.rule->path.value;
    route.field = bid.rule->path.path;
    route.place = routes::place_of(bid.rule->path.span);
  } else if (bid.backend != nullptr) {
    route.field = bid.ingress->object().legacy ? "spec.backend" : "spec.defaultBackend";
    route.place = routes::place_of(bid.backend->name.span);
  } else {
    route.field = "spec.rules";
    route.place = routes::place_of(bid.ingress->object().span);
    route.implicit = true;
  }
  return route;
}

bool is_url(std::string_view target) {
  return target.starts_with("http://") || target.starts_with("https://") ||
         target.starts_with("$scheme");
}

// Whether the rewrite gives an empty path if its groups capture nothing.
bool may_leave_nothing(const PathEdit& edit) {
  const auto* build = std::get_if<BuildPath>(&edit);
  return build != nullptr && std::ranges::all_of(build->path.pieces, [](const auto& piece) {
           return piece.part == Template::Part::kGroup;
         });
}

bool wants_https(const Settings& settings, const GlobalSettings& global, const Location& location,
                 bool has_certificate) {
  const auto is_spared = [&](const std::string& prefix) {
    return location.text.starts_with(prefix);
  };
  return std::ranges::none_of(global.plain_prefixes, is_spared) &&
         (settings.force_ssl_redirect || (settings.ssl_redirect && has_certificate));
}

// The answer that stands for having no route is left bare, so that it equals any other's.
void edit_response(Action& action, const HeaderEdits& edits) {
  if (auto* forward = std::get_if<Forward>(&action)) forward->edits.response.append(edits);
  if (auto* redirect = std::get_if<Redirect>(&action)) redirect->response.append(edits);
  if (auto* respond = std::get_if<Respond>(&action); respond != nullptr && !respond->means_no_route)
    respond->response.append(edits);
}

}  // namespace

Actions::Actions(const Configuration& configuration, const GlobalSettings& global,
                 routes::Lowering& lowering)
    : global_(global), configuration_(configuration), lowering_(lowering), table_(lowering.table) {
  follow_in_location(global.value("location-snippet"), "the ConfigMap's location-snippet",
                     global_snippet_);
}

Route Actions::route_for(const Bid& bid, const Location& location, bool has_certificate) {
  Route route = route_written_as(bid);
  const routes::Closures& closures = lowering_.closures;
  const auto closed = route.implicit ? closures.end() : closures.find(&bid.ingress->object());
  if (closed != closures.end()) {
    route.action = table_.add(Respond{closed->second.status, closed->second.reason});
    return route;
  }
  const Settings* settings = bid.ingress != nullptr ? &bid.ingress->settings : nullptr;
  if (settings != nullptr && !settings->denial.empty()) {
    route.action = table_.add(Respond{503, settings->denial});
    return route;
  }
  const LocationSnippet& snippet = settings != nullptr ? settings->snippet : global_snippet_;
  Action own = own_action(bid, location, has_certificate, route);
  route.action = table_.add(with_snippet(snippet, std::move(own), route));

  HeaderEdits everywhere = global_.response_headers;
  everywhere.append(snippet.response);
  std::set<ActionId> used = {route.action};
  for (const Branch& branch : route.branches) used.insert(branch.action);
  for (const ActionId id : used) edit_response(table_.actions[id], everywhere);
  if (has_certificate) add_hsts(route);
  return route;
}

void Actions::add_hsts(Route& route) {
  if (global_.hsts.empty()) return;
  HeaderEdits hsts;
  hsts.set("Strict-Transport-Security", global_.hsts);
  const auto secured = [&](ActionId id) {
    Action action = table_.actions[id];
    edit_response(action, hsts);
    return action == table_.actions[id] ? id : table_.add(std::move(action));
  };
  if (table_.is_https_only(route)) {
    for (Branch& branch : std::span(route.branches).subspan(1))
      branch.action = secured(branch.action);
    route.action = secured(route.action);
    return;
  }
  std::vector<Branch> over_https = route.branches;
  over_https.push_back({.action = route.action});
  bool differs = false;
  for (Branch& branch : over_https) {
    branch.when.push_back(scheme_is("https"));
    const ActionId plain = std::exchange(branch.action, secured(branch.action));
    differs |= branch.action != plain;
  }
  std::erase_if(over_https,
                [](const Branch& branch) { return branch.when[0] == scheme_is("http"); });
  if (differs) route.branches.insert(route.branches.begin(), over_https.begin(), over_https.end());
}

// A snippet's answers come before all that annotations ask for, and its check of access after the
// redirect to https.
Action Actions::with_snippet(const LocationSnippet& snippet, Action action, Route& route) {
  const std::string otherwise = doubt_about(snippet).empty() ? "" : summary_of(action, route);
  const auto explained = [&](Action answer) {
    if (auto* unknown = std::get_if<Unknown>(&answer)) unknown->reason += otherwise;
    return answer;
  };
  const bool is_answered = !snippet.answers.empty() && snippet.answers.back().when.empty();
  if (is_answered) {
    route.branches.clear();
    route.canary.reset();
    action = explained(snippet.answers.back().action);
  } else if (snippet.access && !std::holds_alternative<Redirect>(action)) {
    std::erase_if(route.branches,
                  [](const Branch& branch) { return branch.when != for_plain_http(0).when; });
    route.canary.reset();
    action = explained(*snippet.access);
  }
  std::vector<Branch> early;
  for (const auto& [when, answer] : snippet.answers) {
    if (!when.empty()) early.push_back({when, table_.add(explained(answer))});
  }
  route.branches.insert(route.branches.begin(), early.begin(), early.end());
  return action;
}

// Two unknown outcomes with one reason count as the same, so the reason holds all that is known.
std::string Actions::summary_of(const Action& action, const Route& route) const {
  std::string text = "; without it, requests ";
  if (const auto* forward = std::get_if<Forward>(&action)) {
    const Backend& backend = table_.backends[*backend_of(action)];
    text += "go to " + backend.id();
    if (backend.protocol != Protocol::kHttp1) text += " by gRPC";
    if (!forward->edits.host.empty()) text += " for the host " + forward->edits.host.written;
    if (route.canary) text += ", and " + route.canary->at("summary").get<std::string>();
  } else {
    text += fmt::format("get {}", answer_of(action).first);
    if (const auto* redirect = std::get_if<Redirect>(&action);
        redirect && !redirect->location.empty())
      text += " to " + redirect->location.written;
  }
  if (const auto* build = std::get_if<BuildPath>(&path_edit_of(action)))
    text += ", as " + build->written;
  const bool is_redirected =
      !route.branches.empty() && route.branches[0].when == for_plain_http(0).when;
  return is_redirected ? text + ", over https only" : text;
}

// nginx takes the steps in this order. It adds the route's branches.
Action Actions::own_action(const Bid& bid, const Location& location, bool has_certificate,
                           Route& route) {
  const Settings& settings = bid.settings();
  if (settings.redirect != nullptr) {
    return Redirect{.status = settings.redirect_status,
                    .location = location_template(value_of(settings.redirect)),
                    .reason = std::string(short_key(*settings.redirect))};
  }

  PathEdit edit;
  if (const std::string target = value_of(settings.rewrite); settings.rewrites(location.text)) {
    edit = rewrite_to(target);
    const std::string variable = foreign_variable(target);
    if (!variable.empty() && (bid.backend != nullptr || !target.starts_with('/')))
      route.unknown = fmt::format("rewrite-target uses {}, which the URL does not give", variable);
    if (is_url(target)) return Redirect{.path = edit, .reason = "rewrite-target is a URL"};
    // The root has no groups.
    if (bid.backend == nullptr && may_leave_nothing(edit))
      return Respond{500, std::get<BuildPath>(edit).when_empty};
  }
  if (wants_https(settings, global_, location, has_certificate)) {
    route.branches.push_back(for_plain_http(table_.add(
        Redirect{.status = global_.redirect_status,
                 .location = same_request_at("https://$host", settings.preserve_trailing_slash),
                 .reason = "ssl-redirect"})));
    route.branches[0].after_path_edit = may_leave_nothing(edit);
  }
  if (bid.backend != nullptr) return forwarding(bid, edit, route);
  // The controller's default backend answers 404 to any path.
  return Respond{.status = 404, .reason = "no route matches", .means_no_route = true};
}

// The location decides the protocol, and the Service's appProtocol does not.
BackendId Actions::backend_id(const BackendRef& ref, const BackendProtocol& protocol) {
  const BackendId id = lowering_.parts.backend(ref).index;
  if (table_.backends[id].protocol == protocol.version && !protocol.uses_tls) return id;
  const auto [entry, is_new] = by_protocol_.try_emplace({id, protocol}, table_.backends.size());
  if (!is_new) return entry->second;
  Backend& backend = table_.backends.emplace_back(Backend(table_.backends[id]));
  backend.protocol = protocol.version;
  // nginx verifies nothing by default. diff compares the proxy-ssl-* annotations as text.
  if (!protocol.secret.empty()) {
    const std::string secret = "Secret/" + protocol.secret;
    backend.tls = {protocol.server_name, {}, {secret}, secret};
  } else if (protocol.uses_tls) {
    backend.tls = {.server_name = "any name", .authorities = {"any certificate"}};
  }
  return entry->second;
}

BackendId Actions::choose_backend(const Bid& bid) {
  const BackendProtocol& protocol = bid.ingress->settings.protocol;
  const BackendId own = backend_id(*bid.backend, protocol);
  const manifest::Service* fallback = lowering_.catalog.service(
      bid.backend->name_space, value_of(bid.ingress->settings.fallback_service));
  if (!table_.backends[own].endpoints.empty() || fallback == nullptr || fallback->ports.empty())
    return own;
  const BackendId spare = backend_id({.name_space = fallback->name_space,
                                      .name = {fallback->name.value},
                                      .port = {.number = fallback->ports[0].port}},
                                     protocol);
  return table_.backends[spare].endpoints.empty() ? own : spare;
}

Forward Actions::forwarding(const Bid& bid, const PathEdit& edit, Route& route) {
  const Settings& settings = bid.ingress->settings;
  const BackendId primary = backend_id(*bid.backend, settings.protocol);
  Edits edits{.host = text_template(value_of(settings.upstream_host)),
              .path = edit,
              .request = global_.request_headers,
              .response = settings.snippet.proxied_response};
  if (settings.forwarded_prefix != nullptr && !std::holds_alternative<KeepPath>(edit))
    edits.request.set("X-Forwarded-Prefix", value_of(settings.forwarded_prefix));
  edits.request.append(settings.snippet.request);
  edits.extras.cors = settings.cors;
  Forward forward = forward_to(choose_backend(bid), std::move(edits));
  const auto found = configuration_.canaries.find(upstream_name(bid.backend));
  if (found == configuration_.canaries.end() || table_.backends[primary].endpoints.empty())
    return forward;
  const Bid& first = found->second.front();
  for (const Bid& rival : found->second) {
    if (route.caveat.empty()) route.caveat = rivalry_caveat(first, rival);
  }
  if (configuration_.deleted.contains(upstream_name(first.backend))) return forward;
  if (const BackendId canary = backend_id(*first.backend, settings.protocol);
      !table_.backends[canary].endpoints.empty()) {
    add_canary(first.ingress->settings.canary.value_or(Canary{}), first.ingress->origin, canary,
               forward, route, table_);
  }
  return forward;
}

Route Actions::annotation_redirect(const Ingress& ingress, const manifest::Entry& annotation,
                                   uint16_t status, Template location) {
  return {.action = table_.add(Redirect{.status = status,
                                        .location = std::move(location),
                                        .reason = std::string(short_key(annotation))}),
          .origin = ingress.origin,
          .field = routes::annotation_field(annotation),
          .place = routes::place_of(annotation.value.span),
          .implicit = true};
}

std::string rivalry_caveat(const Bid& winner, const Bid& rival) {
  if (winner.ingress == nullptr || rival.ingress == nullptr ||
      !is_order_open(*winner.ingress, *rival.ingress))
    return "";
  const auto deed = [](const Bid& bid) {
    const bool proxies = bid.backend != nullptr;
    return std::tuple(upstream_name(bid.backend), value_of(bid.settings().redirect),
                      proxies ? value_of(bid.settings().rewrite) : "",
                      proxies ? value_of(bid.settings().upstream_host) : "");
  };
  if (deed(winner) == deed(rival)) return "";
  return fmt::format("{} would win if it were created before {}", rival.ingress->name(),
                     winner.ingress->name());
}

}  // namespace minke::nginx
