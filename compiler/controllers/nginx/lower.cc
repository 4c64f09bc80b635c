#include "compiler/controllers/nginx/lower.h"

#include <algorithm>
#include <set>

#include "compiler/controllers/nginx/pcre.h"
#include "compiler/controllers/nginx/refusals.h"
#include "compiler/controllers/nginx/server_routes.h"
#include "compiler/controllers/nginx/variables.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

// Undated objects may be created in any order. The other extreme shows where that matters.
std::vector<const Ingress*> opposite_order(std::vector<const Ingress*> order) {
  const auto undated = std::ranges::find_if(
      order, [](const Ingress* ingress) { return ingress->object().created.empty(); });
  std::reverse(undated, order.end());
  std::rotate(order.begin(), undated, order.end());
  return order;
}

bool have_same_locations(const Server& a, const Server& b) {
  const auto listed = [](const Server& server) {
    std::multiset<std::pair<std::string_view, bool>> locations;
    for (const Location& location : server.locations)
      locations.emplace(location.text, location.exact);
    return locations;
  };
  return (a.regex_cause == nullptr) == (b.regex_cause == nullptr) && listed(a) == listed(b);
}

// Nothing if the alias is no name, and has no star at one end.
std::optional<HostKind> alias_kind(std::string_view alias) {
  const HostKind kind = routes::wide_host_kind(alias);
  const std::string_view name = alias.substr(kind == HostKind::kSuffix ? 2 : 0,
                                             alias.size() - (kind == HostKind::kExact ? 0 : 2));
  const bool valid = std::ranges::all_of(
      name, [](char c) { return is_alnum(c) || c == '-' || c == '.' || c == '_'; });
  return valid && !name.empty() ? std::optional(kind) : std::nullopt;
}

bool certificate_names(const Ingress* owner, const std::string& alias) {
  if (owner == nullptr) return false;
  const std::string wildcard = routes::wildcard_for(alias);
  return std::ranges::any_of(owner->declaration->tls, [&](const routes::TlsRule& rule) {
    return std::ranges::any_of(rule.hosts, [&](const routes::Written& host) {
      return host.value == alias || host.value == wildcard;
    });
  });
}

class SetAdder {
 public:
  SetAdder(const Configuration& configuration, const Configuration& reordered, Actions& actions,
           Table& table)
      : configuration_(configuration),
        servers_(configuration.servers),
        reordered_(reordered.servers),
        actions_(actions),
        table_(table) {}

  // Of two that want one name, nginx takes the first in its file, which is sorted by host.
  void run() {
    for (const auto& [host, server] : servers_) add_server(host, server);
    for (const auto& [host, server] : servers_) add_www_redirect(host, server);
    std::map<std::string_view, const std::string*> in_file_order;
    for (const auto& [host, server] : servers_)
      in_file_order[host.empty() ? std::string_view("_") : host] = &host;
    for (const auto& [name, host] : in_file_order) add_aliases(*host, servers_.at(*host));
    std::ranges::sort(table_.sets, {}, [](const Set& set) { return std::tie(set.host, set.kind); });
  }

 private:
  void add_server(const std::string& host, const Server& server) {
    add_copy(host, server, {routes::host_rule({host}).kind, host},
             configuration_.has_certificate(host));
    std::vector<Refusal> refusals = find_refusals(host, server);
    const bool avoidable = !refusals.empty() && find_refusals(host, reordered_.at(host)).empty();
    for (Refusal& refusal : refusals) {
      if (avoidable)
        refusal.reason += "; undated objects decide this, and another order of creation avoids it";
      table_.refusals.push_back(std::move(refusal));
    }
  }

  void add_www_redirect(const std::string& host, const Server& server) {
    if (server.www_owner == nullptr || host.empty() || host.starts_with('*')) return;
    const std::string from = host.starts_with("www.") ? host.substr(4) : "www." + host;
    if (names_.contains(from)) return;
    Route route = actions_.annotation_redirect(
        *server.www_owner, *server.www_owner->settings.www_redirect,
        actions_.global().redirect_status,
        same_request_at("$scheme://" + host, /*keeps_final_slash=*/false));
    route.location = "/";
    add_set({HostKind::kExact, from}, {std::move(route)});
  }

  void add_aliases(const std::string& host, const Server& server) {
    if (server.alias_owner == nullptr) return;
    const manifest::Text& list = server.alias_owner->settings.aliases->value;
    for (const std::string_view written : split(list.value, ',')) {
      const std::string alias = to_lower(trim(written));
      if (alias.starts_with('~')) {
        table_.host_regexes.push_back({respell(trim(written).substr(1)), host,
                                       server.alias_owner->origin, routes::place_of(list.span)});
      } else if (const auto kind = alias_kind(alias); kind && !names_.contains(alias)) {
        add_copy(
            host, server,
            {.kind = *kind,
             .host = alias,
             .note = "an alias of " + (host.empty() ? "the catch-all server" : host)},
            certificate_names(server.tls_owner, alias) || configuration_.has_certificate(alias));
      }
    }
  }

  // Gives `set` the routes of the server of `host`.
  void add_copy(const std::string& host, const Server& server, Set set, bool has_certificate) {
    std::vector<Route> listed = server_routes(server, host.empty(), has_certificate, actions_);
    if (server.regex_cause != nullptr) {
      set.note += fmt::format("{}{} of {} makes every path a regex that ignores case",
                              set.note.empty() ? "" : "; ", short_key(*server.regex_annotation),
                              server.regex_cause->name());
    }
    if (!have_same_locations(server, reordered_.at(host))) {
      for (Route& route : listed)
        route.caveat = "another order of creation gives this host other locations";
    }
    add_set(std::move(set), std::move(listed));
  }

  void add_set(Set set, std::vector<Route> listed) {
    set.routes = std::move(listed);
    names_.insert(set.host);
    table_.sets.push_back(std::move(set));
  }

  const Configuration& configuration_;
  const std::map<std::string, Server>& servers_;
  const std::map<std::string, Server>& reordered_;
  Actions& actions_;
  Table& table_;
  std::set<std::string> names_;
};

}  // namespace

void lower(routes::Lowering& lowering) {
  const auto& [declarations, catalog, options, closures, table, parts, takeovers] = lowering;
  routes::add_certificates(lowering);
  if (declarations.empty()) return;  // Even a built-in route needs an origin to point at.
  const GlobalSettings global = read_global_settings(declarations, catalog, options);
  const std::vector<Ingress> ingresses = admit(declarations, global);
  std::vector<const Ingress*> order;
  for (const Ingress& ingress : ingresses) {
    order.push_back(&ingress);
    table.origins[ingress.origin].created = ingress.object().created;
  }
  const Configuration configuration = configure(order, options.host_owners);
  const Configuration reordered = configure(opposite_order(order), options.host_owners);
  Actions actions(configuration, global, lowering);
  SetAdder(configuration, reordered, actions, table).run();
}

}  // namespace minke::nginx
