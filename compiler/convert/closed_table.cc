#include "compiler/convert/closed_table.h"

#include <algorithm>

#include "compiler/convert/path_form.h"
#include "compiler/objects/names.h"
#include "compiler/prove/overlap.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/regex_text.h"
#include "compiler/routes/route_actions.h"
#include "compiler/routes/vendors.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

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
      if (!name.empty() && !manifest::rule_host(name)) aliases.push_back(routes::host_rule({name}));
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
    return routes::serves(table_, route) && blocks_.contains(route.origin);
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

}  // namespace

Table closed_table(const driver::Build& source, const Blocks& blocks, const Primaries& primaries,
                   const Dialect& dialect, const routes::TableOptions& options) {
  return Closer(source, blocks, with_left_out(source, blocks, options)).run(primaries, dialect);
}

}  // namespace minke::convert
