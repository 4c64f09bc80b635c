#include "compiler/convert/blocks.h"

#include <algorithm>

#include "compiler/compare/annotations.h"
#include "compiler/objects/names.h"
#include "compiler/routes/annotations.h"
#include "compiler/routes/https_only.h"
#include "compiler/routes/route_actions.h"
#include "compiler/routes/vendors.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

namespace cause = routes::cause;
using routes::AnnotationKind;

constexpr std::string_view kBackendTlsCause = "backend-tls";

bool is_verified(const BackendTls& tls) {
  return !manifest::dns_subdomain(tls.server_name) &&
         std::ranges::all_of(tls.authorities, [](auto& id) { return split(id, '/').size() == 3; });
}

// These hold for the connection or the server, and so for every object's paths on the host.
bool guards_whole_host(std::string_view key) {
  const std::string name = to_lower(key.substr(key.find('/') + 1));
  return name.starts_with("auth-tls-") || name == "client-ca" || name == "ssl-passthrough" ||
         name == "mutual-authentication" || name == "router.tls.options" ||
         name.starts_with("server-snippet");
}

class BlockFinder {
 public:
  BlockFinder(const compare::Side& source, const routes::TableOptions& options)
      : source_(source), build_(source.build), table_(source.table), options_(options) {}

  Blocks run(const Primaries& primaries) {
    for (const Set& set : table_.sets) {
      for (const Route& route : set.routes) check_route(set, route);
    }
    for (uint32_t origin = 0; origin < build_.selected.size(); ++origin) check_object(origin);
    check_controller();
    for (const manifest::Unread& policy : build_.catalog->objects().unread) check_policy(policy);
    spread_over_hosts();
    for (const auto& [canary, origins] : primaries) {
      for (const uint32_t primary : origins) share_block(canary, primary);
    }
    return std::move(blocks_);
  }

 private:
  void block(uint32_t origin, std::string_view why, std::string text) {
    blocks_[origin].insert({origin, why, std::move(text)});
  }

  bool is_ignored(std::string_view key) const {
    return std::ranges::count(options_.ignored_annotations, key) > 0;
  }

  bool is_modelled(std::string_view key) const {
    const auto models = build_.plan.controller->models_annotation;
    return models != nullptr && models(key);
  }

  // Annotations that the model lacks are judged by their values, in check_object().
  void check_settings(uint32_t origin, const routes::Settings& settings) {
    for (const auto& [name, setting] : settings) {
      if (setting.cause == cause::kAccess && !is_ignored(name) &&
          (routes::vendor_of(name) == nullptr || is_modelled(name)))
        block(origin, cause::kAccess, "it has " + name);
    }
  }

  void check_action(const Route& route, const Action& action) {
    if (const auto* unknown = std::get_if<Unknown>(&action))
      unknown_[route.origin] = unknown->reason;
    const auto* forward = std::get_if<Forward>(&action);
    if (forward != nullptr && !forward->edits.extras.not_understood.empty())
      unknown_[route.origin] = "it has " + forward->edits.extras.not_understood[0];
  }

  void check_route(const Set& set, const Route& route) {
    if (route.is_built_in()) return;
    if (!route.unknown.empty()) unknown_[route.origin] = route.unknown;
    check_action(route, table_.actions[route.action]);
    for (const Branch& branch : route.branches) check_action(route, table_.actions[branch.action]);
    if (!routes::serves(table_, route)) return;
    check_settings(route.origin, source_.of_route(route));
    if (table_.listeners[set.listener].clients)
      block(route.origin, cause::kAccess, "its clients must show a certificate");
    routes::for_each_backend(table_, route, [&](BackendId id) {
      const Backend& backend = table_.backends[id];
      if (!backend.tls) return;
      if (is_verified(*backend.tls)) return void(verifies_.insert(route.origin));
      block(route.origin, kBackendTlsCause,
            fmt::format("it does not verify the certificate of {}", backend.id()));
    });
  }

  // If minke knows neither the annotation nor the controller that it is for, it may be a guard.
  bool is_beyond_judging(const manifest::Entry& annotation, const routes::Declaration& user) const {
    const std::string_view key = annotation.key.value, domain = key.substr(0, key.find('/'));
    if (build_.plan.controller->model != routes::Controller::Model::kSpecOnly || domain == key ||
        domain == "ingress.kubernetes.io" || routes::vendor_of(key) != nullptr)
      return false;
    const bool is_for_controller = domain.contains("ingress") ||
                                   build_.plan.served_by.starts_with(std::string(domain) + "/") ||
                                   std::ranges::count(split(domain, '.'), user.class_name) > 0;
    const std::string_view why = compare::cause_of(annotation);
    return is_for_controller && why != cause::kTuning && why != cause::kTimeouts &&
           !routes::own_annotation_name(key) && !routes::forbids_plain_http(annotation, user);
  }

  void check_annotations(uint32_t origin, const manifest::Object& object) {
    for (const manifest::Entry& annotation : object.annotations) {
      const std::string& key = annotation.key.value;
      if (is_ignored(key) || is_modelled(key)) continue;
      if (is_beyond_judging(annotation, *build_.selected[origin]))
        block(origin, cause::kAccess, "it has " + key);
      const AnnotationKind kind = routes::kind_of(annotation, object);
      if (kind == AnnotationKind::kRestrictAccess) {
        block(origin, cause::kAccess, "it has " + key);
      } else if (kind != AnnotationKind::kBackendTls ||
                 (verifies_.contains(origin) && !guards_whole_host(key))) {
        continue;
      } else {
        block(origin, kBackendTlsCause, fmt::format("it has {}: {}", key, annotation.value.value));
      }
      if (!guards_whole_host(key)) continue;
      for (const routes::HostRule& host : build_.selected[origin]->hosts)
        guarded_hosts_.emplace(host.name.value, origin);
    }
  }

  void check_object(uint32_t origin) {
    const routes::Declaration& declaration = *build_.selected[origin];
    std::set<const manifest::Object*> holders = {declaration.object};
    for (const routes::BackendRef* ref : declaration.backends()) {
      holders.insert(ref->holder);
      holders.insert(build_.catalog->service(ref->name_space, ref->name.value));
    }
    holders.erase(nullptr);
    for (const manifest::Object* holder : holders) check_annotations(origin, *holder);
    check_settings(origin, source_.settings().by_origin[origin]);
    const auto closure = build_.closures.find(declaration.object);
    if (closure != build_.closures.end() || declaration.object->invalid) {
      block(origin, "invalid",
            closure != build_.closures.end() ? closure->second.reason : "it has an error");
    }
    if (unknown_.contains(origin) && !blocks_.contains(origin))
      block(origin, "unproven", unknown_.at(origin));
  }

  // A guard among the controller's own settings holds for every object.
  void check_controller() {
    std::vector<std::string> reasons;
    for (const auto& [name, setting] : source_.settings().of_table) {
      const std::string key =
          std::string(build_.plan.controller->annotation_prefix) + name.substr(name.rfind(' ') + 1);
      const bool allows_all =
          !key.contains("deny") && key.contains("source-range") &&
          routes::kind_of({{key}, {setting.value}}, {}) == AnnotationKind::kNone;
      if (setting.cause != cause::kAccess || setting.value.empty() || setting.value == "false" ||
          allows_all || is_ignored(key)) {
        continue;
      }
      reasons.push_back(fmt::format("its controller has {}, in {}", key, setting.object));
    }
    for (const Set& set : table_.sets) {
      for (const Route& route : set.routes) {
        const auto* unknown = std::get_if<Unknown>(&table_.actions[route.action]);
        if (route.is_built_in() && (unknown != nullptr || !route.unknown.empty()))
          reasons.push_back(unknown != nullptr ? unknown->reason : route.unknown);
      }
      if (!reasons.empty()) break;
    }
    for (uint32_t origin = 0; origin < build_.selected.size(); ++origin) {
      for (const std::string& reason : reasons) block(origin, cause::kAccess, reason);
    }
  }

  bool is_under(const manifest::Unread::Target& target, const routes::Declaration& one) const {
    const manifest::Object& object = *one.object;
    if (target.kind == "IngressClass")
      return target.name == one.class_name || target.name == build_.plan.controller->vendor;
    return target.kind == object.kind && target.name_space == object.name_space &&
           (target.name.empty() || target.name == object.name.value);
  }

  void check_policy(const manifest::Unread& policy) {
    if (is_ignored(policy.name)) return;
    for (const manifest::Unread::Target& target : policy.guarded) {
      for (uint32_t origin = 0; origin < build_.selected.size(); ++origin) {
        if (is_under(target, *build_.selected[origin]))
          block(origin, cause::kAccess, policy.name + " may restrict access to it");
      }
    }
  }

  void spread_over_hosts() {
    for (const Set& set : table_.sets) {
      const auto own = source_.settings().by_host.find(set.host);
      const auto guard = guarded_hosts_.find(set.host);
      for (const Route& route : set.routes) {
        if (route.implicit) continue;
        if (own != source_.settings().by_host.end()) check_settings(route.origin, own->second);
        if (guard == guarded_hosts_.end() || guard->second == route.origin) continue;
        block(route.origin, blocks_.at(guard->second).begin()->cause,
              fmt::format("{} guards its whole host", table_.origins[guard->second].id()));
      }
    }
  }

  void share_block(uint32_t canary, uint32_t primary) {
    if (blocks_.contains(canary) == blocks_.contains(primary)) return;
    const auto [from, to] =
        blocks_.contains(canary) ? std::pair(canary, primary) : std::pair(primary, canary);
    block(to, blocks_.at(from).begin()->cause,
          fmt::format("it shares its requests with {}", table_.origins[from].id()));
  }

  const compare::Side& source_;
  const driver::Build& build_;
  const Table& table_;
  const routes::TableOptions& options_;
  Blocks blocks_;
  std::set<uint32_t> verifies_;
  std::map<uint32_t, std::string> unknown_;
  std::map<std::string_view, uint32_t> guarded_hosts_;
};

}  // namespace

Primaries find_primaries(const driver::Build& source) {
  std::vector<bool> is_routed(source.table.origins.size());
  for (const Set& set : source.table.sets) {
    for (const Route& route : set.routes) {
      if (!route.implicit) is_routed[route.origin] = true;
    }
  }
  for (const Stream& stream : source.table.streams) is_routed[stream.origin] = true;
  std::multimap<std::pair<std::string_view, std::string_view>, uint32_t> wanted;
  for (uint32_t origin = 0; origin < source.selected.size(); ++origin) {
    if (is_routed[origin] || source.left_out.contains(source.selected[origin]->object)) continue;
    for (const routes::BackendRef* ref : source.selected[origin]->backends())
      wanted.insert({{ref->name_space, ref->name.value}, origin});
  }
  Primaries primaries;
  for (const Set& set : source.table.sets) {
    for (const Route& route : wanted.empty() ? std::span<const Route>() : set.routes) {
      routes::for_each_backend(source.table, route, [&](BackendId id) {
        const Backend& backend = source.table.backends[id];
        const auto [first, last] = wanted.equal_range({backend.name_space, backend.name});
        for (const auto& [name, origin] : std::ranges::subrange(first, last))
          primaries[origin].insert(route.origin);
      });
    }
  }
  return primaries;
}

Blocks find_blocks(const compare::Side& source, const Primaries& primaries,
                   const routes::TableOptions& options) {
  return BlockFinder(source, options).run(primaries);
}

}  // namespace minke::convert
