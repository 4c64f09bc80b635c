#include "compiler/convert/guards.h"

#include <algorithm>

#include "compiler/convert/path_form.h"
#include "compiler/objects/names.h"
#include "compiler/prove/diff.h"
#include "compiler/prove/overlap.h"
#include "compiler/routes/regex_text.h"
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

bool means_no_route(const Table& table, const Route& route) {
  const auto* respond = std::get_if<Respond>(&table.actions[route.action]);
  return respond != nullptr && respond->means_no_route;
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
    if (means_no_route(table_, route)) return;
    check_settings(route.origin, source_.of_route(route));
    if (table_.listeners[set.listener].clients)
      block(route.origin, cause::kAccess, "its clients must show a certificate");
    for_each_backend(table_, route, [&](const Backend& backend) {
      if (!backend.tls) return;
      if (is_verified(*backend.tls)) return void(verifies_.insert(route.origin));
      block(route.origin, kBackendTlsCause,
            fmt::format("it does not verify the certificate of {}", backend.id()));
    });
  }

  void check_annotations(uint32_t origin, const manifest::Object& object) {
    for (const manifest::Entry& annotation : object.annotations) {
      const std::string& key = annotation.key.value;
      if (is_ignored(key) || is_modelled(key)) continue;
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

// A controller with settings of its own may serve what the model leaves out, and only its folder
// can tell where such a rule would stand.
Table with_left_out(const driver::Build& source, const Blocks& blocks,
                    const routes::TableOptions& options) {
  routes::Closures closures = source.closures;
  for (const auto& [origin, reasons] : blocks) {
    const manifest::Object* object = source.selected[origin]->object;
    if (source.left_out.contains(object)) closures[object] = {500, "it is blocked"};
  }
  if (source.plan.controller->vendor.empty() || closures.empty()) return source.table;
  return routes::build_table(source.selected, *source.catalog, options, closures);
}

// The other names under which an object's hosts are served.
std::vector<routes::HostRule> aliases_of(const manifest::Object& object) {
  std::vector<routes::HostRule> aliases;
  for (const auto& [key, value] : object.annotations) {
    if (!key.value.ends_with("/server-alias")) continue;
    for (const std::string_view item : split(value.value, ',')) {
      const std::string name = to_lower(trim(item));
      if (!name.empty() && !manifest::rule_host(name))
        aliases.push_back({name.starts_with('*') ? HostKind::kOneLabel : HostKind::kExact, {name}});
    }
  }
  return aliases;
}

class Closer {
 public:
  Closer(const driver::Build& source, const Blocks& blocks, Table table)
      : source_(source),
        blocks_(blocks),
        table_(std::move(table)),
        closed_(table_.add(Respond{500, "it is blocked"})) {}

  Table run(const Primaries& primaries, const Dialect& dialect) {
    std::set<uint32_t> routed;
    for (Set& set : table_.sets) {
      for (Route& route : set.routes) {
        if (!is_blocked(route)) continue;
        if (!route.implicit) routed.insert(route.origin);
        close(route);
      }
      put_undated_first(set.routes);
    }
    for (Stream& stream : table_.streams) {
      if (!blocks_.contains(stream.origin)) continue;
      stream.backend.reset();
      stream.shares.clear();
    }
    survey_hosts();
    for (const auto& [origin, reasons] : blocks_) {
      if (!routed.contains(origin) && !primaries.contains(origin)) add_declared_paths(origin);
    }
    if (table_.semantics->decodes_every_escape && dialect.regexes_come_first) {
      for (Set& set : table_.sets) close_escaped_slashes(set.routes);
    }
    return std::move(table_);
  }

 private:
  bool is_blocked(const Route& route) const {
    return !route.is_built_in() && blocks_.contains(route.origin) && !means_no_route(table_, route);
  }

  // Redirects that the controller adds reach no backend. The one to https has to be there on the
  // day that the route is opened.
  void close(Route& route) const {
    if (route.implicit && route.unknown.empty() &&
        std::holds_alternative<Redirect>(table_.actions[route.action])) {
      return;
    }
    std::erase_if(route.branches, [&](const Branch& branch) {
      return branch.when.empty() || branch.when[0] != scheme_is("http") ||
             answer_of(table_.actions[branch.action]).first == 0;
    });
    route.action = closed_;
    route.unknown.clear();
    route.groups.clear();
    route.procedure.reset();
  }

  // Files have no dates, so of two equal paths the guarded one may be the one that serves.
  void put_undated_first(std::vector<Route>& routes) const {
    for (auto route = routes.begin(); route != routes.end(); ++route) {
      if (route->action != closed_) continue;
      const auto rival = std::find_if(routes.begin(), route, [&](const Route& one) {
        return one.pattern == route->pattern && !one.implicit && one.action != closed_ &&
               one.conditions == route->conditions &&
               (table_.origins[one.origin].created.empty() ||
                table_.origins[route->origin].created.empty());
      });
      if (rival != route) std::rotate(rival, route, route + 1);
    }
  }

  // A host that the table lacks starts with the routes that its requests met.
  std::vector<Route>& routes_of(const routes::HostRule& host) {
    const auto found = std::ranges::find_if(table_.sets, [&](const Set& set) {
      return set.host == host.name.value && set.listener == 0;
    });
    if (found != table_.sets.end()) return found->routes;
    Set added{host.kind, host.name.value};
    const std::string name = added.host.starts_with('*') ? "x" + added.host.substr(1) : added.host;
    for (const Set* set : Explainer(table_).chain(name))
      std::ranges::copy(set->routes, std::back_inserter(added.routes));
    return table_.sets.emplace_back(std::move(added)).routes;
  }

  // One object's annotations hold for all paths of its hosts.
  void survey_hosts() {
    for (const routes::Declaration* declaration : source_.selected) {
      const bool has_regexes = routes::has_foreign_annotation(
          *declaration->object, source_.plan.controller->regex_annotations);
      const std::vector<routes::HostRule> aliases = aliases_of(*declaration->object);
      for (const routes::HostRule& host : declaration->hosts) {
        if (has_regexes) regex_hosts_.insert(host.name.value);
        for (const routes::HostRule& alias : aliases)
          aliases_[host.name.value].emplace(alias.name.value, alias);
      }
    }
  }

  // The model may leave out an object, as for a snippet, that the real controller is set to take.
  void add_declared_paths(uint32_t origin) {
    const routes::Declaration& declaration = *source_.selected[origin];
    const auto add_on = [&](const routes::HostRule& host, Route route) {
      std::vector<Route>& routes = routes_of(host);
      const auto place = std::ranges::find_if(routes, [&](const Route& one) {
        return one.path.size() <= route.path.size() &&
               prove::compare_patterns(one.pattern, route.pattern) != prove::Overlap::kNone;
      });
      route.action = closed_;
      route.origin = origin;
      route.place = {declaration.object->span.line};
      routes.insert(place, std::move(route));
    };
    const auto add = [&](const routes::HostRule& host, const Route& route) {
      add_on(host, route);
      for (const auto& [name, alias] : aliases_[host.name.value]) add_on(alias, route);
    };
    for (const routes::PathRule& rule : declaration.paths) {
      Route route{.pattern = rule.pattern, .path = rule.path.value, .field = rule.path.path};
      if (regex_hosts_.contains(declaration.hosts[rule.host].name.value))
        route.pattern = {MatchKind::kRegex, "(?i)" + route.path};
      if (route.pattern.kind == MatchKind::kRegex && !Regex::compile(route.pattern.text))
        route.pattern = {MatchKind::kStringPrefix, routes::literal_prefix(route.path)};
      add(declaration.hosts[rule.host], route);
    }
    for (const routes::HostRule& host : declaration.hosts) {
      if (declaration.default_backend) add(host, {.field = "spec.defaultBackend"});
    }
  }

  // The source took /admin%2Fx for /admin/x. A Gateway may give it to the route for /, and so to a
  // backend that decodes it.
  void close_escaped_slashes(std::vector<Route>& routes) const {
    if (std::ranges::none_of(routes, [&](auto& one) { return table_.backend_of(one); })) return;
    std::map<std::string, Route> guards;
    for (const Route& route : routes) {
      if (route.action != closed_) continue;
      std::vector<std::string> regexes;
      const std::vector<std::string> anchors = form_of(route.pattern).anchors;
      if (anchors.empty()) regexes = {"(?i).*%2F"};
      for (const std::string& anchor : anchors) {
        if (anchor.empty()) continue;
        regexes.push_back(fmt::format("(?i).*(%2F.*{0}|{0}%2F)",
                                      quote_regex(anchor.substr(anchor.rfind('/') + 1))));
      }
      for (const std::string& regex : regexes) {
        Route& guard = guards.try_emplace(regex, route).first->second;
        guard.pattern = {MatchKind::kRegex, regex};
        guard.implicit = true;
      }
    }
    for (auto& [regex, guard] : guards) routes.insert(routes.begin(), std::move(guard));
  }

  const driver::Build& source_;
  const Blocks& blocks_;
  Table table_;
  ActionId closed_;
  std::set<std::string> regex_hosts_;
  std::map<std::string, std::map<std::string, routes::HostRule>> aliases_;  // By host, and by name.
};

// A copy with only the named hosts that are wanted.
Table with_hosts(Table table, const std::set<std::string>& hosts) {
  std::erase_if(table.sets, [&](const Set& set) {
    return set.kind == HostKind::kExact && !hosts.contains(set.host);
  });
  return table;
}

bool may_forward(const Outcome& outcome) {
  return outcome.is(Outcome::Kind::kForwarded) || outcome.status == 503 ||
         std::ranges::any_of(outcome.shares, may_forward);
}

}  // namespace

void for_each_backend(const Table& table, const Route& route,
                      const std::function<void(const Backend&)>& visit) {
  const auto visit_action = [&](ActionId action) {
    const auto* forward = std::get_if<Forward>(&table.actions[action]);
    for (size_t i = 0; forward != nullptr && i < forward->shares.size(); ++i) {
      if (const auto* id = std::get_if<BackendId>(&forward->shares[i].to))
        visit(table.backends[*id]);
    }
  };
  visit_action(route.action);
  for (const Branch& branch : route.branches) visit_action(branch.action);
}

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
      for_each_backend(source.table, route, [&](const Backend& backend) {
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

Table closed_table(const driver::Build& source, const Blocks& blocks, const Primaries& primaries,
                   const Dialect& dialect, const routes::TableOptions& options) {
  return Closer(source, blocks, with_left_out(source, blocks, options)).run(primaries, dialect);
}

std::vector<Leak> find_leaks(const Table& closed, const Blocks& blocks, const Table& result) {
  std::set<std::string> hosts;
  bool has_wide_host = false;
  const auto is_closed = [&](const Table& table, const Route* route) {
    return route != nullptr && !route->is_built_in() && blocks.contains(route->origin) &&
           answer_of(table.actions[route->action]).first == 500;
  };
  for (const Set& set : closed.sets) {
    if (std::ranges::none_of(set.routes, [&](auto& one) { return is_closed(closed, &one); }))
      continue;
    hosts.insert(set.host);
    has_wide_host |= set.kind != HostKind::kExact;
  }
  if (hosts.empty()) return {};
  const Table before = has_wide_host ? closed : with_hosts(closed, hosts);
  const Table after = has_wide_host ? result : with_hosts(result, hosts);
  std::vector<Leak> leaks;
  for (const prove::Subject& subject :
       prove::diff_tables(before, after, {}, prove::Depth::kBrief).subjects) {
    using Kind = prove::Subject::Kind;
    if (subject.kind != Kind::kHost && subject.kind != Kind::kOtherHosts) continue;
    for (const prove::Change& change : subject.changes) {
      if (!is_closed(before, change.before.route) || !may_forward(change.after)) continue;
      leaks.push_back(
          {after.origins[change.after.route->origin].id(), subject.name,
           fmt::format("it would take {} from {}, which is blocked", change.example.url(),
                       before.origins[change.before.route->origin].id())});
    }
    for (const prove::Doubt& doubt : subject.doubts) {
      if (hosts.contains(subject.name) && (doubt.before == nullptr || doubt.after == nullptr))
        leaks.push_back(
            {"", subject.name, "it may take a blocked object's requests: " + doubt.reason});
    }
  }
  return leaks;
}

}  // namespace minke::convert
