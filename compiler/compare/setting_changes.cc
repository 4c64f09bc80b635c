#include "compiler/compare/setting_changes.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/compare/annotations.h"
#include "compiler/compare/losers.h"
#include "compiler/routes/api.h"
#include "compiler/routes/custom_objects.h"
#include "compiler/routes/route_actions.h"

namespace minke::compare {
namespace {

using Hosts = std::set<std::string>;

void add_differences(const Settings& before, const Settings& after, const Hosts& hosts,
                     SettingChanges& changes) {
  const auto add = [&](const std::string& name, const routes::Setting* one,
                       const routes::Setting* other) {
    const routes::Setting& shown = other != nullptr ? *other : *one;
    for (const std::string& host : hosts) {
      changes.insert({shown.cause, host, shown.object, name,
                      one != nullptr ? std::optional(one->value) : std::nullopt,
                      other != nullptr ? std::optional(other->value) : std::nullopt});
    }
  };
  for (const auto& [name, setting] : before) {
    const auto found = after.find(name);
    if (found == after.end() || found->second != setting)
      add(name, &setting, found != after.end() ? &found->second : nullptr);
  }
  for (const auto& [name, setting] : after) {
    if (!before.contains(name)) add(name, nullptr, &setting);
  }
}

Hosts hosts_of(const routes::Declaration& declaration) {
  Hosts hosts;
  for (const routes::HostRule& host : declaration.hosts) hosts.insert(host.name.value);
  return hosts.empty() ? Hosts{""} : hosts;
}

// A path that moves to another object, or loses to another, gets that object's settings.
void compare_routes(const Side& before, const Side& after, const prove::Diff& diff,
                    SettingChanges& changes) {
  for (const prove::Subject& subject : diff.subjects) {
    for (const auto& [one, other] : subject.relabelled) {
      if (!routes::serves(before.table, *one) || !routes::serves(after.table, *other)) continue;
      Settings olds = before.of_route(*one), news = after.of_route(*other);
      // One route of an Ingress becomes a redirect for http, and a forward for https.
      if (!before.table.backend_of(*one) || !after.table.backend_of(*other)) {
        olds.erase("protocol");
        news.erase("protocol");
      }
      add_differences(olds, news, {subject.name}, changes);
    }
  }
}

// Some settings of an object hold for its whole host, whichever route wins. So those of an object
// that comes or goes count too, unless another object of that host has them on the other side.
void compare_objects(const Side& before, const Side& after, SettingChanges& changes) {
  struct Index {
    std::unordered_map<std::string, uint32_t> origins;
    std::map<std::string, std::set<std::pair<std::string, std::string>>> values_by_host;

    explicit Index(const Side& side) {
      for (uint32_t origin = 0; origin < side.build.selected.size(); ++origin) {
        origins.emplace(side.table.origins[origin].id(), origin);
        const Settings settings = side.of_object(origin);
        for (const std::string& host : hosts_of(*side.build.selected[origin])) {
          auto& values = values_by_host[host];
          for (const auto& [name, setting] : settings) values.emplace(name, setting.value);
        }
      }
    }
  };
  const Index old_index(before), new_index(after);
  const auto unmatched = [](Settings settings, const std::string& host, const Index& other) {
    const auto values = other.values_by_host.find(host);
    std::erase_if(settings, [&](const auto& one) {
      return values == other.values_by_host.end() ||
             values->second.contains({one.first, one.second.value});
    });
    return settings;
  };
  for (const auto& [id, origin] : old_index.origins) {
    const auto partner = new_index.origins.find(id);
    if (partner != new_index.origins.end()) {
      add_differences(before.of_object(origin), after.of_object(partner->second),
                      hosts_of(*after.build.selected[partner->second]), changes);
      continue;
    }
    for (const std::string& host : hosts_of(*before.build.selected[origin]))
      add_differences(unmatched(before.settings().by_origin[origin], host, new_index), {}, {host},
                      changes);
  }
  for (const auto& [id, origin] : new_index.origins) {
    if (old_index.origins.contains(id)) continue;
    for (const std::string& host : hosts_of(*after.build.selected[origin]))
      add_differences({}, unmatched(after.settings().by_origin[origin], host, old_index), {host},
                      changes);
  }
}

// For each backend, the hosts that have a route to it.
std::vector<Hosts> hosts_by_backend(const Table& table) {
  std::vector<Hosts> hosts(table.backends.size());
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes)
      routes::for_each_backend(table, route, [&](BackendId id) { hosts[id].insert(set.host); });
  }
  return hosts;
}

void compare_backends(const Side& before, const Side& after, SettingChanges& changes) {
  std::unordered_map<std::string, const Backend*> old_backends;
  for (const Backend& backend : before.table.backends) old_backends.emplace(backend.id(), &backend);
  std::vector<Hosts> hosts;
  for (size_t i = 0; i < after.table.backends.size(); ++i) {
    const auto partner = old_backends.find(after.table.backends[i].id());
    if (partner == old_backends.end()) continue;
    const Settings one = before.of_backend(*partner->second),
                   other = after.of_backend(after.table.backends[i]);
    if (one == other) continue;
    if (hosts.empty()) hosts = hosts_by_backend(after.table);
    add_differences(one, other, hosts[i].empty() ? Hosts{""} : hosts[i], changes);
  }
}

// A host that comes or goes with its routes is a change already.
void compare_hosts(const Side& before, const Side& after, SettingChanges& changes) {
  std::map<std::string, int> routed_sides;
  for (const auto& [side, bit] : {std::pair(&before, 1), std::pair(&after, 2)}) {
    for (const Set& set : side->table.sets) {
      if (!set.host.empty()) routed_sides[set.host] |= bit;
    }
    for (const Certificate& certificate : side->table.certificates) routed_sides[certificate.host];
    for (const auto& [host, settings] : side->settings().by_host) routed_sides[host];
  }
  for (const auto& [host, sides] : routed_sides) {
    if (sides != 0 && sides != 3) continue;
    Settings one = before.of_host(host), other = after.of_host(host);
    // The host had its controller's default certificate, and a listener names one for it.
    if (before.is_move && after.table.semantics->has_listeners && !one.contains("certificate") &&
        other.contains("certificate")) {
      for (Settings* settings : {&one, &other}) {
        for (auto& [name, setting] : *settings) {
          if (setting.cause == routes::cause::kCertificate)
            setting.cause = name_of(prove::Cause::kControllerEndpoints);
        }
      }
    }
    add_differences(one, other, {host}, changes);
  }
}

// In a move, other objects have to ask for each certificate to be renewed.
void compare_issuers(const Side& before, const Side& after, SettingChanges& changes) {
  const auto issuers_of = [](const Side& side) {
    std::map<std::string, Settings> by_secret;
    for (const Certificate& certificate : side.table.certificates) {
      Settings& settings = by_secret[certificate.name_space + "/" + certificate.secret];
      if (certificate.origin >= side.build.selected.size()) continue;
      const manifest::Object& object = *side.build.selected[certificate.origin]->object;
      for (const auto& [key, value] : object.annotations) {
        if (asks_for_certificate(key.value) && object.name_space == certificate.name_space)
          settings[key.value] = {value.value, routes::cause::kCertificate, object.id()};
      }
    }
    return by_secret;
  };
  const std::map<std::string, Settings> olds = issuers_of(before), news = issuers_of(after);
  for (const auto& [secret, settings] : olds) {
    if (const auto partner = news.find(secret); partner != news.end())
      add_differences(settings, partner->second, {""}, changes);
  }
}

void compare_losers(const Side& before, const Side& after, SettingChanges& changes) {
  if (before.build.plan.controller != after.build.plan.controller) return;
  auto olds = possible_winners(before, after), news = possible_winners(after, before);
  for (const auto& [host, settings] : news) olds.try_emplace(host);
  for (const auto& [host, settings] : olds) add_differences(settings, news[host], {host}, changes);
}

// Nothing of a Secret shows but that it differs. Of one from a cluster, minke keeps too little.
void compare_named_secrets(const routes::Declaration& declaration, const routes::Catalog& before,
                           const routes::Catalog& after, SettingChanges& changes) {
  const manifest::Object& object = *declaration.object;
  for (const auto& [key, value] : object.annotations) {
    if (!key.value.ends_with("-secret") && !key.value.ends_with("/client-ca")) continue;
    const std::string_view text = value.value, name = text.substr(text.find('/') + 1);
    const std::string_view name_space =
        text.contains('/') ? text.substr(0, text.find('/')) : std::string_view(object.name_space);
    const manifest::Secret *one = before.secret(name_space, name),
                           *other = after.secret(name_space, name);
    if (one == nullptr || one->stored || (other != nullptr && other->stored) ||
        (other != nullptr && other->data_hash == one->data_hash)) {
      continue;
    }
    for (const std::string& host : hosts_of(declaration)) {
      changes.insert({routes::cause::kAccess, host, one->id(), "Secret of " + key.value,
                      "its old content",
                      other != nullptr ? std::optional<std::string>("another") : std::nullopt});
    }
  }
}

void compare_certificate_requests(const Certificate& served, const routes::Catalog& before,
                                  const routes::Catalog& after, SettingChanges& changes) {
  const auto one = routes::naming(before, "Secret", served.name_space, served.secret),
             other = routes::naming(after, "Secret", served.name_space, served.secret);
  if (one.empty() || other.empty() || one[0].object->certificate == other[0].object->certificate)
    return;
  changes.insert({routes::cause::kCertificate, served.host, other[0].object->id(),
                  "certificate that is asked for", one[0].object->certificate,
                  other[0].object->certificate});
}

Settings class_of(const routes::Declaration& declaration, const routes::Catalog& catalog) {
  const std::string object = declaration.object->id();
  Settings settings;
  if (declaration.written_class || catalog.default_class() != nullptr)
    settings["class"] = {declaration.class_name, routes::cause::kClass, object};
  if (!declaration.claim.value.empty())
    settings["claim"] = {declaration.claim.value, routes::cause::kClass, object};
  return settings;
}

}  // namespace

void compare_settings(const Side& before, const Side& after, const prove::Diff& diff,
                      SettingChanges& changes) {
  compare_routes(before, after, diff, changes);
  compare_objects(before, after, changes);
  compare_backends(before, after, changes);
  compare_hosts(before, after, changes);
  compare_losers(before, after, changes);
  if (before.is_move) compare_issuers(before, after, changes);
  add_differences(before.settings().of_table, after.settings().of_table, {""}, changes);
  const routes::Catalog *olds = before.build.catalog, *news = after.build.catalog;
  if (olds == nullptr || news == nullptr) return;
  for (const routes::Declaration* declaration : after.build.selected)
    compare_named_secrets(*declaration, *olds, *news, changes);
  for (const Certificate& certificate : after.table.certificates)
    compare_certificate_requests(certificate, *olds, *news, changes);
}

void compare_beyond(const driver::Build& before, const driver::Build& after,
                    const routes::Selection& selection, SettingChanges& changes) {
  if (before.catalog == nullptr || after.catalog == nullptr) return;
  for (const routes::Api& api : routes::apis()) {
    if (api.settings_beyond == nullptr) continue;
    Settings olds, news;
    api.settings_beyond(*before.catalog, *after.catalog, selection, olds);
    api.settings_beyond(*after.catalog, *before.catalog, selection, news);
    add_differences(olds, news, {""}, changes);
  }
}

void compare_classes(std::span<const driver::Build> before, std::span<const driver::Build> after,
                     SettingChanges& changes) {
  if (before[0].catalog == nullptr || after[0].catalog == nullptr) return;
  std::unordered_map<std::string, const routes::Declaration*> olds;
  for (const routes::Declaration& declaration : before[0].input->declarations)
    olds.emplace(declaration.object->id(), &declaration);
  for (const driver::Build& build : after) {
    for (const routes::Declaration* declaration : build.selected) {
      const auto partner = olds.find(declaration->object->id());
      if (partner == olds.end() || !routes::is_served_by_class(*declaration->object)) continue;
      const Settings one = class_of(*partner->second, *before[0].catalog),
                     other = class_of(*declaration, *build.catalog);
      if (one != other) add_differences(one, other, hosts_of(*declaration), changes);
    }
  }
}

}  // namespace minke::compare
