#include "compiler/controllers/nginx/servers.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace minke::nginx {
namespace {

std::string text_of(const PathRule& rule) {
  return rule.path.value.empty() ? "/" : rule.path.value;
}

bool is_exact(const PathRule& rule) { return rule.pattern.kind == MatchKind::kExact; }

const BackendRef* default_service(const Ingress& ingress) {
  const auto& backend = ingress.declaration->default_backend;
  return backend && backend->resource.empty() ? &*backend : nullptr;
}

bool comes_first(const ServerPath& a, const ServerPath& b) {
  return a.text.size() != b.text.size() ? a.text.size() > b.text.size() : a.text > b.text;
}

// A Prefix /a is the two locations /a/ and = /a, unless it is a regex already.
void expand(Server& server) {
  std::ranges::stable_sort(server.entries, comes_first);
  for (size_t i = 0; i < server.entries.size(); ++i) {
    const ServerPath& entry = server.entries[i];
    if (entry.exact || entry.text == "/" ||
        entry.bid.settings().regex_flag(entry.text) != nullptr) {
      server.locations.push_back({entry.text, entry.exact, i});
      continue;
    }
    server.locations.push_back(
        {entry.text.ends_with('/') ? entry.text : entry.text + "/", false, i});
    if (std::ranges::none_of(std::ranges::equal_range(server.entries, entry, comes_first),
                             &ServerPath::exact)) {
      server.locations.push_back({entry.text, true, i});
    }
  }
}

void choose_mode(Server& server) {
  for (const Location& location : server.locations) {
    const Bid& bid = server.entries[location.entry].bid;
    server.regex_annotation = bid.settings().regex_flag(location.text);
    if (server.regex_annotation != nullptr) {
      server.regex_cause = bid.ingress;
      return;
    }
  }
}

class Configurer {
 public:
  explicit Configurer(const HostOwners& owners) : owners_(owners) { server_for("", {}); }

  Configuration run(std::span<const Ingress* const> ingresses) {
    for (const Ingress* ingress : ingresses) name_upstreams(*ingress);
    for (const Ingress* ingress : ingresses) {
      if (!ingress->settings.canary) add_servers(*ingress);
    }
    for (const Ingress* ingress : ingresses) add_paths(*ingress);
    for (auto& [host, server] : result_.servers) {
      expand(server);
      choose_mode(server);
    }
    for (const Ingress* ingress : ingresses) {
      if (ingress->settings.canary) attach_canary(*ingress);
    }
    return std::move(result_);
  }

 private:
  void name_upstreams(const Ingress& ingress) {
    for (const BackendRef* backend : ingress.declaration->backends())
      first_namers_.try_emplace(upstream_name(backend), &ingress);
  }

  // The first Ingress to name a Service's port decides this for all.
  bool is_canary(const BackendRef* backend) const {
    return backend != nullptr && first_namers_.at(upstream_name(backend))->settings.canary;
  }

  bool may_use(const Ingress& ingress, const HostRule& host) const {
    return owners_.allows(host.name.value, ingress.object().name_space);
  }

  Server& server_for(const std::string& host, const Bid& root) {
    const auto [found, is_new] = result_.servers.try_emplace(host);
    if (is_new) {
      found->second.entries.push_back({"/", false, root});
      first_entries_[&found->second]["/"] = 0;
    }
    return found->second;
  }

  void add_servers(const Ingress& ingress) {
    const bool has_rules = !ingress.object().rules.empty();
    const Bid root{
        .ingress = &ingress, .backend = default_service(ingress), .annotated = has_rules};
    for (const HostRule& host : ingress.declaration->hosts) {
      if (!may_use(ingress, host)) continue;
      Server& server = server_for(routes::canonical_host(host.name.value), root);
      const bool bids = has_rules ? host.kind != HostKind::kAny : root.backend != nullptr;
      if (bids && (server.roots.empty() || server.roots.back().ingress != &ingress))
        server.roots.push_back(root);
      if (bids && server.entries[0].bid.ingress == nullptr) server.entries[0].bid = root;
      if (!has_rules) continue;
      if (server.alias_owner == nullptr && ingress.settings.aliases != nullptr)
        server.alias_owner = &ingress;
      if (server.snippet_owner == nullptr && ingress.settings.server_snippet != nullptr)
        server.snippet_owner = &ingress;
      // Any TLS entry will do: without a fitting certificate the controller uses one of its own.
      if (server.tls_owner == nullptr && !ingress.declaration->tls.empty())
        server.tls_owner = &ingress;
    }
  }

  void add_paths(const Ingress& ingress) {
    for (const PathRule& rule : ingress.declaration->paths) {
      const HostRule& host = ingress.declaration->hosts[rule.host];
      if (!rule.backend.resource.empty() || !may_use(ingress, host)) continue;
      if (is_canary(&rule.backend)) {
        if (!ingress.settings.canary) {
          result_.lost_to_canaries.emplace_back(Bid{&ingress, &rule, &rule.backend},
                                                first_namers_.at(upstream_name(&rule.backend)));
        }
        continue;
      }
      // Only a canary can name a host that has no server.
      const auto found = result_.servers.find(routes::canonical_host(host.name.value));
      add_path(found != result_.servers.end() ? found->second : result_.servers.at(""),
               {&ingress, &rule, &rule.backend});
    }
  }

  // The controller looks only at the first entry with this text. If that is of the other type, it
  // misses an equal entry further on.
  void add_path(Server& server, const Bid& bid) {
    const auto [first, is_new] =
        first_entries_[&server].try_emplace(text_of(*bid.rule), server.entries.size());
    if (is_new || server.entries[first->second].exact != is_exact(*bid.rule)) {
      server.entries.push_back({first->first, is_exact(*bid.rule), bid});
    } else if (ServerPath& entry = server.entries[first->second];
               entry.bid.rule == nullptr && entry.bid.annotated) {
      entry.bid = bid;
    } else {
      entry.dropped.push_back(bid);
      return;
    }
    if (server.www_owner == nullptr && bid.settings().www_redirect != nullptr)
      server.www_owner = bid.ingress;
  }

  void attach_canary(const Ingress& ingress) {
    if (const BackendRef* backend = default_service(ingress)) {
      const Server& catch_all = result_.servers.at("");
      attach({&ingress, nullptr, backend}, &catch_all, catch_all.entries);
    }
    for (const PathRule& rule : ingress.declaration->paths) {
      const HostRule& host = ingress.declaration->hosts[rule.host];
      if (!rule.backend.resource.empty() || !may_use(ingress, host)) continue;
      const Bid bid{&ingress, &rule, &rule.backend};
      const auto server = result_.servers.find(routes::canonical_host(host.name.value));
      if (server == result_.servers.end()) {
        attach(bid, nullptr, {});
        continue;
      }
      const auto equal =
          std::ranges::equal_range(server->second.entries, ServerPath{text_of(rule)}, comes_first);
      const auto primary = std::ranges::find(equal, is_exact(rule), &ServerPath::exact);
      attach(bid, &server->second, {primary, primary != equal.end() ? 1U : 0U});
    }
  }

  void attach(const Bid& bid, const Server* server, std::span<const ServerPath> primaries) {
    if (!is_canary(bid.backend)) return;
    const std::string upstream = upstream_name(bid.backend);
    const bool is_deleted = result_.deleted.contains(upstream);
    CanaryBid& outcome = result_.canary_bids.emplace_back(CanaryBid{bid, server});
    for (const ServerPath& primary : primaries) {
      if (primary.bid.backend == nullptr || is_canary(primary.bid.backend)) continue;
      outcome.primary = upstream_name(primary.bid.backend);
      if (!is_deleted) {
        result_.canaries[outcome.primary].push_back(
            {.ingress = first_namers_.at(upstream), .backend = bid.backend});
      }
    }
    if (server != nullptr && outcome.primary.empty()) result_.deleted.try_emplace(upstream, bid);
  }

  const HostOwners& owners_;
  Configuration result_;
  std::unordered_map<std::string, const Ingress*> first_namers_;
  std::unordered_map<const Server*, std::unordered_map<std::string, size_t>> first_entries_;
};

}  // namespace

const Settings& Bid::settings() const {
  static const Settings kNone{.ssl_redirect = false};
  return ingress != nullptr && annotated ? ingress->settings : kNone;
}

std::vector<Ingress> admit(const std::vector<const Declaration*>& declarations,
                           const GlobalSettings& global) {
  std::vector<Ingress> ingresses;
  for (uint32_t origin = 0; origin < declarations.size(); ++origin) {
    if (declarations[origin]->object->kind != "Ingress") continue;
    Ingress ingress{declarations[origin], origin,
                    read_settings(*declarations[origin]->object, global)};
    if (ingress.settings.reason_to_drop() == nullptr) ingresses.push_back(std::move(ingress));
  }
  const auto age = [](const Ingress& i) {
    return std::pair(i.object().created.empty(), std::string_view(i.object().created));
  };
  std::ranges::sort(ingresses, [&](const Ingress& a, const Ingress& b) {
    return age(a) != age(b) ? age(a) < age(b) : a.name() > b.name();
  });
  return ingresses;
}

bool Configuration::has_certificate(const std::string& host) const {
  const auto has_own = [&](const std::string& name) {
    const auto found = servers.find(name);
    return !name.empty() && found != servers.end() && found->second.tls_owner != nullptr;
  };
  return has_own(host) || has_own(routes::wildcard_for(host));
}

bool is_order_open(const Ingress& a, const Ingress& b) {
  return &a != &b && (a.object().created.empty() || b.object().created.empty());
}

Configuration configure(std::span<const Ingress* const> ingresses, const HostOwners& owners) {
  return Configurer(owners).run(ingresses);
}

std::string upstream_name(const BackendRef* backend) {
  if (backend == nullptr) return "";
  return fmt::format("{}/{}:{}:{}", backend->name_space, backend->name.value, backend->port.name,
                     backend->port.number);
}

}  // namespace minke::nginx
