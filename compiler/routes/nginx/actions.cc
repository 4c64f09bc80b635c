#include "compiler/routes/nginx/actions.h"

#include <algorithm>

#include "compiler/routes/annotations.h"
#include "runtime/match/nginx_request.h"

namespace minke::routes::nginx {
namespace {

// Its origin and place, and nothing of what it does.
Route written_as(const Wish& wish) {
  if (wish.ingress == nullptr) return {.implicit = true};
  Route route{.origin = wish.ingress->origin};
  if (wish.rule != nullptr) {
    route.path = wish.rule->path.value;
    route.field = wish.rule->path.path;
    route.place = place_of(wish.rule->path.span);
  } else if (wish.backend != nullptr) {
    route.field = wish.ingress->object().legacy ? "spec.backend" : "spec.defaultBackend";
    route.place = place_of(wish.backend->name.span);
  } else {
    route.field = "spec.rules";
    route.place = place_of(wish.ingress->object().span);
    route.implicit = true;
  }
  return route;
}

void add_rewrite(const Settings& settings, Draft& draft) {
  const std::string& target = draft.effects.rewrite_target = value_of(settings.rewrite);
  if (target.starts_with("http://") || target.starts_with("https://") ||
      target.starts_with("$scheme")) {
    draft.route.status = 302;
    draft.route.note = "rewrite-target is a URL";
  }
  if (const std::string variable = foreign_variable(target); !variable.empty()) {
    draft.effects.unknown =
        fmt::format("rewrite-target uses {}, which the URL does not give", variable);
  }
}

bool wants_https(const Settings& settings, const Location& location, bool has_certificate) {
  if (location.text.starts_with("/.well-known/acme-challenge")) return false;
  return settings.force_ssl_redirect || (settings.ssl_redirect && has_certificate);
}

}  // namespace

Draft Actions::draft(const Wish& wish, const Location& location, bool has_certificate) {
  const Settings& settings = wish.settings();
  Draft draft{.route = written_as(wish)};
  const auto closed =
      draft.route.implicit ? closures_.end() : closures_.find(&wish.ingress->object());
  if (closed != closures_.end()) {
    draft.route.status = closed->second.status;
    draft.route.note = closed->second.reason;
    return draft;
  }
  if (settings.redirect != nullptr) {
    draft.route.status = settings.redirect_status;
    draft.route.note = short_key(*settings.redirect);
    draft.effects.redirect = value_of(settings.redirect);
    return draft;
  }
  choose_backend(wish, draft);
  Policy policy{.https_only = wants_https(settings, location, has_certificate)};
  if (draft.route.backend) policy.host = value_of(wish.ingress->settings.upstream_host);
  draft.route.policy = parts_.policy(policy);
  if (settings.rewrites(location.text)) add_rewrite(settings, draft);
  // The controller's default backend answers 404 to any path.
  if (draft.route.status == 404 && draft.effects.rewrite_target.starts_with('/'))
    draft.effects = {};
  draft.effects.drops_slash = policy.https_only && !settings.preserve_trailing_slash;
  return draft;
}

// The controller takes the first port that has the written value as its number, target or name.
uint32_t Actions::backend_index(BackendRef ref) {
  if (const manifest::Service* service = catalog_.service(ref.name_space, ref.name.value)) {
    const auto found = std::ranges::find_if(service->ports, [&](const manifest::ServicePort& port) {
      if (!ref.port.name.empty())
        return port.name == ref.port.name || port.target.name == ref.port.name;
      return port.port == ref.port.number || port.target.number == ref.port.number;
    });
    if (found != service->ports.end()) ref.port = {.number = found->port};
  }
  return parts_.backend(ref).index;
}

void Actions::choose_backend(const Wish& wish, Draft& draft) {
  if (wish.backend == nullptr) {
    draft.route.status = 404;
    draft.route.note = "no route matches";
    return;
  }
  draft.route.backend = backend_index(*wish.backend);
  if (!table_.backends[*draft.route.backend].endpoints.empty()) return add_canary(wish, draft);

  const manifest::Service* fallback =
      catalog_.service(wish.backend->name_space, value_of(wish.ingress->settings.fallback_service));
  if (fallback == nullptr || fallback->ports.empty()) return;
  const uint32_t index = backend_index({.name_space = fallback->name_space,
                                        .name = {fallback->name.value},
                                        .port = {.number = fallback->ports[0].port}});
  if (!table_.backends[index].endpoints.empty()) draft.route.backend = index;
}

void Actions::add_canary(const Wish& wish, Draft& draft) {
  const auto found = configuration_.canaries.find(upstream_name(wish.backend));
  if (found == configuration_.canaries.end()) return;
  const Wish& first = found->second.front();
  for (const Wish& rival : found->second) {
    if (draft.effects.caveat.empty()) draft.effects.caveat = rivalry_caveat(first, rival);
  }
  Canary canary = first.ingress->settings.canary.value_or(Canary{});
  canary.backend = backend_index(*first.backend);
  canary.origin = first.ingress->origin;
  if (table_.backends[canary.backend].endpoints.empty()) return;

  // With only a weight, a share of all or nothing is no split.
  const bool by_weight = canary.header.empty() && canary.cookie.empty();
  if (by_weight && canary.weight == canary.weight_total) {
    draft.route.backend = canary.backend;
  } else if (!by_weight || canary.weight > 0) {
    draft.effects.canary = std::move(canary);
  }
}

Draft annotation_redirect(const Ingress& ingress, const manifest::Entry& annotation,
                          uint16_t status, std::string location) {
  return {.route = {.status = status,
                    .note = std::string(short_key(annotation)),
                    .origin = ingress.origin,
                    .field = annotation_field(annotation),
                    .place = place_of(annotation.value.span),
                    .implicit = true},
          .effects = {.redirect = std::move(location)}};
}

std::string rivalry_caveat(const Wish& winner, const Wish& rival) {
  if (winner.ingress == nullptr || rival.ingress == nullptr ||
      !is_order_open(*winner.ingress, *rival.ingress))
    return "";
  const auto deed = [](const Wish& wish) {
    const bool proxies = wish.backend != nullptr;
    return std::tuple(upstream_name(wish.backend), value_of(wish.settings().redirect),
                      proxies ? value_of(wish.settings().rewrite) : "",
                      proxies ? value_of(wish.settings().upstream_host) : "");
  };
  if (deed(winner) == deed(rival)) return "";
  return fmt::format("{} would win if it were created before {}", rival.ingress->name(),
                     winner.ingress->name());
}

}  // namespace minke::routes::nginx
