// Plain HTTP has one listener, and https one for each name that has a certificate. A host gets a
// listener of its own only if its unmatched paths would otherwise fall to a wider host's routes.
#include "compiler/convert/layout.h"

#include <algorithm>
#include <utility>

#include "compiler/convert/host_rules.h"
#include "compiler/objects/names.h"
#include "compiler/prove/classes.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::convert {
namespace {

using RouteKind = PlannedRoute::Kind;

constexpr size_t kMostRules = 16, kMostHostnames = 16;

// A host under one scheme.
struct View {
  std::vector<const Set*> sets;
  std::optional<uint32_t> listener;
  HostRules converted;
  bool is_grpc = false;
  bool is_left_to_wider = false;  // A wider host's routes already do the same.
};

struct Host {
  std::string example;
  std::array<View, 2> views;  // For http and https.
};

bool is_grpc_name(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && name.back() != '.' && !name.contains("..") &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '.'; });
}

bool fits_grpc(const Rule& rule) {
  const std::vector<std::string_view> parts = split(rule.path.value, '/');
  const bool names_call =
      rule.path.type != PathMatch::Type::kRegex && parts.size() <= 3 &&
      std::all_of(parts.begin() + 1, parts.end(), is_grpc_name) &&
      (parts.size() == 3 ? !parts[2].contains('.') : rule.path.type == PathMatch::Type::kPrefix);
  return names_call && rule.does.kind == Handling::Kind::kForward && rule.does.host.empty() &&
         rule.does.path == PathChange() && !rule.does.extras.cors && !rule.does.request_ms &&
         !rule.does.call_ms && std::ranges::all_of(rule.conditions, [](const Condition& one) {
           return one.on.source == Attribute::Source::kHeader;
         });
}

class Planner {
 public:
  Planner(const Table& table, const routes::Catalog& catalog, const Target& target)
      : table_(table), catalog_(catalog), target_(target), source_(table) {}

  Layout run(const std::optional<ObjectName>& default_certificate) {
    list_hosts();
    target_.exists() ? find_listeners() : add_listeners(default_certificate);
    std::vector<std::pair<View*, bool>> views;
    for (auto& [name, host] : hosts_) {
      for (const bool https : {false, true}) {
        if (host.views[https].listener) views.emplace_back(&host.views[https], https);
      }
    }
    parallel_for(views.size(), [&](size_t i) {
      const auto [view, https] = views[i];
      view->converted = rules_for(source_, view->sets, https, target_.dialect);
    });
    for (const std::string* name : widest_first()) {
      for (const bool https : {false, true}) settle(*name, https);
    }
    for (auto& [name, host] : hosts_) add_routes(name, host);
    for (const Stream& stream : table_.streams) add_stream(stream);
    for (auto& [origin, routes] : routes_)
      std::ranges::for_each(routes, [&](auto& one) { cut(one); });
    return std::move(layout_);
  }

 private:
  void list_hosts() {
    const prove::HostClasses classes({&table_});
    const auto add = [&](const std::string& name) {
      if ((!name.empty() && manifest::rule_host(name)) || hosts_.contains(name)) return;
      Host& host = hosts_[name] = {classes.example_for({routes::host_rule({name}).kind, name})};
      for (const bool https : {false, true})
        host.views[https].sets = source_.receive(request_to(host.example, https, 0)).choice.sets;
    };
    add("");
    for (const Set& set : table_.sets) add(set.host);
    for (const Certificate& certificate : table_.certificates) add(certificate.host);
  }

  std::vector<const std::string*> widest_first() const {
    std::vector<const std::string*> names;
    names.reserve(hosts_.size());
    for (const auto& [name, host] : hosts_) names.push_back(&name);
    std::ranges::stable_sort(names, {}, [](const std::string* name) {
      return std::pair(!name->empty() && !name->starts_with('*'), name->size());
    });
    return names;
  }

  // The hosts whose Gateway API hostname covers this one, the narrowest first.
  std::vector<const Host*> wider_than(const std::string& name) const {
    std::vector<const Host*> wider;
    if (name.empty()) return wider;
    for (size_t dot = name.find('.', name.starts_with('*') ? 2 : 0); dot != std::string::npos;
         dot = name.find('.', dot + 1)) {
      if (const auto found = hosts_.find("*" + name.substr(dot)); found != hosts_.end())
        wider.push_back(&found->second);
    }
    wider.push_back(&hosts_.at(""));
    return wider;
  }

  uint32_t add_listener(PlannedListener listener) {
    layout_.listeners.push_back(std::move(listener));
    return layout_.listeners.size() - 1;
  }

  bool is_relayed(const Host& host) const {
    return source_.receive(request_to(host.example, /*https=*/true, 0)).stream != nullptr;
  }

  void add_listeners(const std::optional<ObjectName>& default_certificate) {
    hosts_.at("").views[0].listener = add_listener({});
    for (const Certificate& certificate : table_.certificates) {
      const auto host = hosts_.find(certificate.host);
      if (host == hosts_.end() || host->second.views[1].listener || is_relayed(host->second))
        continue;
      host->second.views[1].listener = add_listener(
          {Transport::kHttps, 443, certificate.host,
           ObjectName{certificate.name_space, certificate.secret}, certificate.origin});
    }
    if (std::optional<uint32_t>& any = hosts_.at("").views[1].listener; !any && default_certificate)
      any = add_listener({Transport::kHttps, 443, "", default_certificate});
    for (const std::string* name : widest_first()) {
      Host& host = hosts_.at(*name);
      for (const bool https : {false, true}) {
        if (name->empty() || host.views[https].listener || (https && is_relayed(host))) continue;
        host.views[https].listener = wider_than(*name)[0]->views[https].listener;
      }
    }
  }

  uint32_t existing(const Listener& listener) {
    const Origin& owner = target_.trial.table.origins[listener.origin];
    const auto [entry, is_new] = existing_.try_emplace(&listener, layout_.listeners.size());
    if (is_new) {
      add_listener({.transport = listener.transport,
                    .port = listener.port,
                    .host = listener.host,
                    .name = owner.file.empty() ? "" : listener.name,
                    .owner_kind = owner.kind,
                    .owner = {owner.name_space, owner.name}});
    }
    return entry->second;
  }

  void find_listeners() {
    const Explainer gateway(target_.trial.table);
    for (auto& [name, host] : hosts_) {
      for (const bool https : {false, true}) {
        const Listener* listener = gateway.receive(request_to(host.example, https, 0)).listener;
        if (listener != nullptr) host.views[https].listener = existing(*listener);
      }
    }
  }

  // Only a GRPCRoute, or the Service itself, makes a Gateway speak HTTP/2 to a backend.
  bool needs_grpc_route(const Rule& rule) const {
    return std::ranges::all_of(rule.does.backends, [&](const auto& weighted) {
      const Backend& backend = table_.backends[weighted.first];
      if (backend.protocol != Protocol::kH2c) return false;
      const routes::BackendRef ref{.name_space = backend.name_space,
                                   .name = {backend.name},
                                   .port = {.number = *parse_integer<uint16_t>(backend.port)}};
      return routes::resolve(ref, catalog_, {}).backend.protocol != Protocol::kH2c;
    });
  }

  void settle(const std::string& name, bool https) {
    View& view = hosts_.at(name).views[https];
    if (!view.listener) return;
    const std::vector<const Host*> wider = wider_than(name);
    // A wildcard between this host and its listener may have got a listener of its own.
    if (!target_.exists() && layout_.listeners[*view.listener].host != name)
      view.listener = wider[0]->views[https].listener;
    const auto is_neighbour = [&](const Host* host) {
      return host->views[https].listener == view.listener;
    };
    view.is_left_to_wider =
        !wider.empty() && is_neighbour(wider[0]) && wider[0]->views[https].sets == view.sets;
    if (view.is_left_to_wider) return;
    bool has_neighbours = false, would_fall = false;
    for (const Host* host : wider) {
      const View& other = host->views[https];
      if (!is_neighbour(host) || other.converted.rules.empty()) continue;
      has_neighbours = true;
      would_fall |= std::ranges::any_of(
          other.sets, [&](const Set* set) { return std::ranges::count(view.sets, set) == 0; });
    }
    const std::vector<Rule>& rules = view.converted.rules;
    view.is_grpc = !rules.empty() && !name.empty() && !name.starts_with('*') &&
                   !(has_neighbours && target_.exists()) && std::ranges::all_of(rules, fits_grpc) &&
                   std::ranges::all_of(rules, [&](auto& one) { return needs_grpc_route(one); });
    if (target_.exists() ||
        !(view.is_grpc ? has_neighbours : would_fall && !view.converted.is_total))
      return;
    const PlannedListener& shared = layout_.listeners[*view.listener];
    view.listener = add_listener({shared.transport, shared.port, name, shared.secret});
  }

  std::string namespace_of(uint32_t origin) const {
    const bool is_own =
        origin != kSharedOrigin && !manifest::dns_label(table_.origins[origin].name_space);
    return is_own ? table_.origins[origin].name_space : target_.gateway.name_space;
  }

  // The namespace of a Gateway that exists may be another team's, so the redirect stays with its
  // host.
  std::string namespace_of(uint32_t origin, const View& view) const {
    if (origin != kSharedOrigin || !target_.exists()) return namespace_of(origin);
    for (const Set* set : view.sets) {
      const auto owned = std::ranges::find_if_not(set->routes, &Route::is_built_in);
      if (owned != set->routes.end()) return namespace_of(owned->origin);
    }
    return namespace_of(origin);
  }

  // Named hosts that have the same rules share a route.
  void add_route(PlannedRoute route) {
    for (const uint32_t listener : route.listeners)
      layout_.listeners[listener].namespaces.insert(route.name_space);
    std::vector<PlannedRoute>& routes = routes_[route.origin];
    const auto is_named = [](const PlannedRoute& one) {
      return !one.hosts.empty() && !one.hosts[0].starts_with('*');
    };
    const auto recent = std::span(routes).last(std::min<size_t>(routes.size(), 64));
    const auto alike = std::ranges::find_if(recent, [&](const PlannedRoute& one) {
      return is_named(one) && is_named(route) && one.hosts.size() < kMostHostnames &&
             one.kind == route.kind && one.name_space == route.name_space &&
             one.rules == route.rules && schemes_of(one) == schemes_of(route);
    });
    if (alike == recent.end()) return routes.push_back(std::move(route));
    alike->hosts.push_back(route.hosts[0]);
    alike->listeners.merge(route.listeners);
  }

  std::set<Transport> schemes_of(const PlannedRoute& route) const {
    std::set<Transport> schemes;
    for (const uint32_t listener : route.listeners)
      schemes.insert(layout_.listeners[listener].transport);
    return schemes;
  }

  void add_routes(const std::string& name, Host& host) {
    std::array<std::map<uint32_t, PlannedRoute>, 2> by_origin;
    for (const bool https : {false, true}) {
      View& view = host.views[https];
      if (!view.listener || view.is_left_to_wider) continue;
      layout_.gaps.insert(view.converted.gaps.begin(), view.converted.gaps.end());
      for (const Route* route : view.converted.dead) {
        layout_.dead[route->origin].insert(route->path.empty() ? name + "'s default backend"
                                                               : name + route->path);
      }
      for (Rule& rule : view.converted.rules) {
        PlannedRoute& route = by_origin[https][rule.origin];
        if (route.rules.empty()) {
          route = {view.is_grpc ? RouteKind::kGrpc : RouteKind::kHttp,
                   rule.origin,
                   namespace_of(rule.origin, view),
                   {},
                   {*view.listener}};
          if (!name.empty()) route.hosts = {name};
        }
        route.rules.push_back(std::move(rule));
      }
    }
    for (auto& [origin, secure] : by_origin[1]) {
      const auto plain = by_origin[0].find(origin);
      if (plain != by_origin[0].end() && plain->second.rules == secure.rules &&
          plain->second.kind == secure.kind) {
        secure.listeners.merge(plain->second.listeners);
        by_origin[0].erase(plain);
      }
      add_route(std::move(secure));
    }
    for (auto& [origin, plain] : by_origin[0]) {
      plain.is_only_plain = by_origin[1].contains(origin);
      add_route(std::move(plain));
    }
  }

  std::optional<uint32_t> listener_for(const Stream& stream) {
    const bool is_tcp = stream.mode == StreamMode::kTcp;
    PlannedListener wanted{is_tcp ? Transport::kTcp : Transport::kTls,
                           is_tcp ? stream.port : uint16_t{443}, stream.host};
    if (stream.mode == StreamMode::kTerminate) {
      wanted.secret = {table_.origins[stream.origin].name_space, stream.secret};
      wanted.certified_by = stream.origin;
    }
    if (!target_.exists()) return add_listener(std::move(wanted));
    for (const Listener& listener : target_.trial.table.listeners) {
      if (listener.transport == wanted.transport && listener.port == wanted.port &&
          is_within(wanted.host, listener.host)) {
        return existing(listener);
      }
    }
    return std::nullopt;
  }

  void add_stream(const Stream& stream) {
    const auto gap = [&](std::string text) {
      layout_.gaps.insert({stream.origin, "stream", std::move(text)});
    };
    const bool is_tcp = stream.mode == StreamMode::kTcp;
    if (is_tcp ? stream.port == 80 || stream.port == 443
               : manifest::rule_host(stream.host).has_value() ||
                     (stream.mode == StreamMode::kTerminate && stream.secret.empty())) {
      return gap("no listener can take its connections");
    }
    const std::optional<uint32_t> listener = listener_for(stream);
    if (!listener) return gap("the Gateway has no listener for its connections");
    if (!stream.backend || !parse_integer<uint16_t>(table_.backends[*stream.backend].port))
      return gap("its listener has no route, since it has no backend that can be written");
    PlannedRoute route{is_tcp ? RouteKind::kTcp : RouteKind::kTls,
                       stream.origin,
                       namespace_of(stream.origin),
                       {},
                       {*listener}};
    if (!is_tcp) route.hosts = {stream.host};
    Handling& does = route.rules.emplace_back().does;
    does.kind = Handling::Kind::kForward;
    for (const auto& [weight, backend] : stream.shares) {
      if (backend) does.backends.emplace_back(*backend, weight);
    }
    if (does.backends.empty()) does.backends = {{*stream.backend, 1}};
    add_route(std::move(route));
  }

  // Only their place in one object orders the rules of one path, so those stay together.
  void cut(PlannedRoute& whole) {
    const std::vector<Rule> rules = std::exchange(whole.rules, {});
    for (size_t start = 0, end = 0; start < rules.size(); start = end) {
      end = std::min(start + kMostRules, rules.size());
      size_t clean = end;
      while (clean > start && clean < rules.size() && rules[clean].path == rules[clean - 1].path)
        --clean;
      if (clean > start) end = clean;
      const auto part = std::span(rules).subspan(start, end - start);
      layout_.routes.emplace_back(whole).rules.assign(part.begin(), part.end());
    }
  }

  const Table& table_;
  const routes::Catalog& catalog_;
  const Target& target_;
  const Explainer source_;
  std::map<std::string, Host> hosts_;
  std::map<const Listener*, uint32_t> existing_;
  std::map<uint32_t, std::vector<PlannedRoute>> routes_;
  Layout layout_;
};

}  // namespace

Layout lay_out(const Table& table, const routes::Catalog& catalog, const Target& target,
               const std::optional<ObjectName>& default_certificate) {
  return Planner(table, catalog, target).run(default_certificate);
}

}  // namespace minke::convert
