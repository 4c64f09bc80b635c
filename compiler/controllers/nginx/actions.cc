#include "compiler/controllers/nginx/actions.h"

#include <algorithm>

#include "compiler/controllers/nginx/canary.h"
#include "compiler/controllers/nginx/variables.h"
#include "compiler/routes/annotations.h"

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

bool wants_https(const Settings& settings, const Location& location, bool has_certificate) {
  if (location.text.starts_with("/.well-known/acme-challenge")) return false;
  return settings.force_ssl_redirect || (settings.ssl_redirect && has_certificate);
}

}  // namespace

// nginx takes the steps in this order.
Route Actions::route_for(const Bid& bid, const Location& location, bool has_certificate) {
  const Settings& settings = bid.settings();
  Route route = route_written_as(bid);
  const auto with = [&](Action action) {
    route.action = table_.add(std::move(action));
    return std::move(route);
  };
  const routes::Closures& closures = lowering_.closures;
  const auto closed = route.implicit ? closures.end() : closures.find(&bid.ingress->object());
  if (closed != closures.end()) return with(Respond{closed->second.status, closed->second.reason});
  if (settings.redirect != nullptr) {
    return with(Redirect{.status = settings.redirect_status,
                         .location = location_template(value_of(settings.redirect)),
                         .reason = std::string(short_key(*settings.redirect))});
  }

  PathEdit edit;
  if (const std::string target = value_of(settings.rewrite); settings.rewrites(location.text)) {
    edit = rewrite_to(target);
    const std::string variable = foreign_variable(target);
    if (!variable.empty() && (bid.backend != nullptr || !target.starts_with('/')))
      route.unknown = fmt::format("rewrite-target uses {}, which the URL does not give", variable);
    if (is_url(target)) return with(Redirect{.path = edit, .reason = "rewrite-target is a URL"});
    // The root has no groups.
    if (bid.backend == nullptr && may_leave_nothing(edit))
      return with(Respond{500, std::get<BuildPath>(edit).when_empty});
  }
  if (wants_https(settings, location, has_certificate)) {
    route.branches.push_back(for_plain_http(table_.add(
        Redirect{.status = 308,
                 .location = same_request_at("https://$host", settings.preserve_trailing_slash),
                 .reason = "ssl-redirect"})));
    route.branches[0].after_path_edit = may_leave_nothing(edit);
  }
  if (bid.backend != nullptr) return with(forwarding(bid, edit, route));
  // The controller's default backend answers 404 to any path.
  return with(Respond{.status = 404, .reason = "no route matches", .means_no_route = true});
}

// The controller takes the first port that has the written value as its number, target or name.
BackendId Actions::backend_id(BackendRef ref) {
  if (const manifest::Service* service =
          lowering_.catalog.service(ref.name_space, ref.name.value)) {
    const auto found = std::ranges::find_if(service->ports, [&](const manifest::ServicePort& port) {
      if (!ref.port.name.empty())
        return port.name == ref.port.name || port.target.name == ref.port.name;
      return port.port == ref.port.number || port.target.number == ref.port.number;
    });
    if (found != service->ports.end()) ref.port = {.number = found->port};
  }
  return lowering_.parts.backend(ref).index;
}

BackendId Actions::choose_backend(const Bid& bid) {
  const BackendId own = backend_id(*bid.backend);
  const manifest::Service* fallback = lowering_.catalog.service(
      bid.backend->name_space, value_of(bid.ingress->settings.fallback_service));
  if (!table_.backends[own].endpoints.empty() || fallback == nullptr || fallback->ports.empty())
    return own;
  const BackendId spare = backend_id({.name_space = fallback->name_space,
                                      .name = {fallback->name.value},
                                      .port = {.number = fallback->ports[0].port}});
  return table_.backends[spare].endpoints.empty() ? own : spare;
}

Forward Actions::forwarding(const Bid& bid, const PathEdit& edit, Route& route) {
  const BackendId primary = backend_id(*bid.backend);
  Forward forward = forward_to(
      choose_backend(bid),
      {.host = text_template(value_of(bid.ingress->settings.upstream_host)), .path = edit});
  const auto found = configuration_.canaries.find(upstream_name(bid.backend));
  if (found == configuration_.canaries.end() || table_.backends[primary].endpoints.empty())
    return forward;
  const Bid& first = found->second.front();
  for (const Bid& rival : found->second) {
    if (route.caveat.empty()) route.caveat = rivalry_caveat(first, rival);
  }
  if (const BackendId canary = backend_id(*first.backend);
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
