#include "compiler/compare/setting_changes.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/routes/api.h"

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

// What stands in for "no route" has no settings of its own.
bool serves(const Table& table, const Route& route) {
  const auto* respond = std::get_if<Respond>(&table.actions[route.action]);
  return !route.is_built_in() && (respond == nullptr || !respond->means_no_route);
}

// A path that moves to another object, or loses to another, gets that object's settings.
void compare_routes(const Side& before, const Side& after, const prove::Diff& diff,
                    SettingChanges& changes) {
  for (const prove::Subject& subject : diff.subjects) {
    for (const auto& [one, other] : subject.relabelled) {
      if (serves(before.table, *one) && serves(after.table, *other))
        add_differences(before.of_route(*one), after.of_route(*other), {subject.name}, changes);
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
    const auto add = [&](ActionId action) {
      const auto* forward = std::get_if<Forward>(&table.actions[action]);
      for (const Share& share :
           forward != nullptr ? std::span(forward->shares) : std::span<const Share>()) {
        if (const auto* id = std::get_if<BackendId>(&share.to)) hosts[*id].insert(set.host);
      }
    };
    for (const Route& route : set.routes) {
      add(route.action);
      for (const Branch& branch : route.branches) add(branch.action);
    }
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
    if (sides == 0 || sides == 3)
      add_differences(before.of_host(host), after.of_host(host), {host}, changes);
  }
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
  add_differences(before.settings().of_table, after.settings().of_table, {""}, changes);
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
