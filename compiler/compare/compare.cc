#include "compiler/compare/compare.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "compiler/driver/answers.h"
#include "compiler/prove/diff_json.h"
#include "compiler/routes/api.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::compare {
namespace {

using driver::Build;
using TablePair = std::pair<const Build*, const Build*>;  // Either may be null.

size_t shared_hosts(const Table& one, const Table& other) {
  std::set<std::string_view> hosts;
  for (const Set& set : one.sets) hosts.insert(set.host);
  return std::ranges::count_if(
      other.sets, [&](const Set& set) { return !set.host.empty() && hosts.contains(set.host); });
}

// One class's Ingresses may have gone to several Gateways. Each of those is compared with the
// class.
void add_other_heirs(std::vector<TablePair>& pairs) {
  const auto is_gateway = [](const Build* build) { return build->table.semantics->has_listeners; };
  for (auto& [old, heir] : pairs) {
    for (const auto& [one, other] : pairs) {
      if (old == nullptr && one != nullptr && is_gateway(heir) && is_gateway(other) &&
          !is_gateway(one) && shared_hosts(one->table, heir->table) > 0) {
        old = one;
      }
    }
  }
}

// The hosts of the old table that only its other heirs have routes for.
std::set<std::string> hosts_gone_elsewhere(std::span<const TablePair> pairs, const Build& old,
                                           const Build& heir) {
  std::set<std::string> hosts;
  for (const auto& [one, other] : pairs) {
    if (one != &old || other == nullptr || other == &heir) continue;
    for (const Set& set : other->table.sets) hosts.insert(set.host);
  }
  if (hosts.empty()) return hosts;
  for (const Set& set : heir.table.sets) hosts.erase(set.host);
  hosts.erase("");
  return hosts;
}

void drop_hosts(const std::set<std::string>& hosts, prove::Diff& diff, SettingChanges& settings) {
  std::erase_if(diff.subjects, [&](const auto& subject) { return hosts.contains(subject.name); });
  for (prove::Subject& subject : diff.subjects) {
    std::erase_if(subject.changes,
                  [&](const auto& one) { return hosts.contains(one.example.authority); });
  }
  std::erase_if(settings, [&](const SettingChange& one) { return hosts.contains(one.host); });
}

// By name. Of the rest, a table goes with the one that has most of its hosts, or with the only one.
std::vector<TablePair> pair_tables(std::span<const Build> before, std::span<const Build> after) {
  std::vector<TablePair> pairs;
  std::vector<const Build*> olds;
  for (const Build& one : before) olds.push_back(&one);
  const auto take = [&](auto place) {
    const Build* taken = *place;
    olds.erase(place);
    return taken;
  };
  for (const Build& one : after) {
    const auto named =
        std::ranges::find(olds, one.plan.name, [](const Build* old) { return old->plan.name; });
    pairs.emplace_back(named != olds.end() ? take(named) : nullptr, &one);
  }
  const bool is_lone =
      olds.size() == 1 && std::ranges::count(pairs, nullptr, &TablePair::first) == 1;
  for (TablePair& pair : pairs) {
    if (pair.first != nullptr || olds.empty()) continue;
    const auto shared = [&](const Build* old) {
      return shared_hosts(old->table, pair.second->table);
    };
    const auto best = std::ranges::max_element(olds, {}, shared);
    if (is_lone || shared(*best) > 0) pair.first = take(best);
  }
  add_other_heirs(pairs);
  for (const Build* old : olds) pairs.emplace_back(old, nullptr);
  return pairs;
}

// The same gateway before it had any object.
Build emptied(const Build& build) {
  Build empty{.input = build.input, .catalog = build.catalog, .plan = build.plan};
  empty.table.semantics = build.table.semantics;
  return empty;
}

bool is_vacant(const Build& build) { return build.table.origins.empty(); }

prove::Diff prove_with_labels(const Side& before, const Side& after, prove::Depth depth) {
  std::unordered_map<std::string, uint32_t> labels = {{"", 0}};
  const auto label = [&](const Table& table, const Route& route) {
    std::string key;
    for (const auto& [name, setting] : (&table == &before.table ? before : after).of_route(route))
      key += fmt::format("{} {} {} {}", name.size(), name, setting.value.size(), setting.value);
    return labels.try_emplace(std::move(key), labels.size()).first->second;
  };
  return prove::diff_tables(before.table, after.table, label, depth);
}

// A gateway that one side lacks changes only by its routes, and not by its ways to answer without
// one.
void drop_unrouted_changes(prove::Diff& diff) {
  for (prove::Subject& subject : diff.subjects) {
    std::erase_if(subject.changes, [](const prove::Change& change) {
      return change.cause != prove::Cause::kRefused && change.cause != prove::Cause::kStream &&
             change.before.route == nullptr && change.after.route == nullptr;
    });
  }
}

// The prover has counted a host as unchanged by its routes' labels, and knows of no other setting.
void count_unchanged(const Table& table, const SettingChanges& settings, prove::Diff& diff) {
  std::set<std::string_view> changed;
  for (const SettingChange& change : settings) changed.insert(change.host);
  const bool on_every_host = changed.contains("");
  diff.other_hosts_unchanged &= !on_every_host;
  for (const prove::Subject& subject : diff.subjects) {
    const bool is_same =
        changed.erase(subject.name) == 0 && subject.changes.empty() && subject.doubts.empty();
    if (subject.kind == prove::Subject::Kind::kHost) diff.unchanged_hosts += is_same;
    if (subject.kind == prove::Subject::Kind::kOtherHosts) diff.other_hosts_unchanged = is_same;
  }
  for (const Set& set : table.sets) {
    if (!set.host.empty() && changed.erase(set.host) > 0 && diff.unchanged_hosts > 0)
      --diff.unchanged_hosts;
  }
  if (on_every_host) diff.unchanged_hosts = 0;
}

Json setting_json(const SettingChange& change) {
  return {{"host", text_or_null(change.host)},
          {"object", text_or_null(change.object)},
          {"setting", change.setting},
          {"old", change.before ? Json(*change.before) : Json()},
          {"new", change.after ? Json(*change.after) : Json()},
          {"cause", change.cause}};
}

class Comparison {
 public:
  Comparison(const Input& before, const Input& after) : before_(before), after_(after) {
    compare_classes(before.tables, after.tables, classes_);
  }

  const std::vector<Compared>& run() {
    const std::vector<TablePair> pairs = pair_tables(before_.tables, after_.tables);
    for (const auto& [one, other] : pairs) {
      const bool lacks_old = one == nullptr || (is_vacant(*one) && other != nullptr &&
                                                one->plan.name != other->plan.name);
      const bool lacks_new = other == nullptr || (is_vacant(*other) && one != nullptr &&
                                                  one->plan.name != other->plan.name);
      if (lacks_old && other != nullptr) {
        add_pair(emptied_.emplace_back(emptied(*other)), *other);
      } else if (lacks_new) {
        add_pair(*one, emptied_.emplace_back(emptied(*one)));
      } else {
        add_pair(*one, *other, hosts_gone_elsewhere(pairs, *one, *other));
      }
    }
    SettingChanges beyond;
    compare_beyond(before_.tables[0], after_.tables[0], after_.options.selection, beyond);
    for (Compared& pair : beyond.empty() ? std::span<Compared>() : pairs_) {
      pair.diff.other_hosts_unchanged = false;
      pair.diff.unchanged_hosts = 0;
    }
    pairs_.front().settings.merge(beyond);
    return pairs_;
  }

 private:
  void add_pair(const Build& one, const Build& other,
                const std::set<std::string>& not_its_hosts = {}) {
    const Side before(one, before_.options, other), after(other, after_.options, one);
    prove::Diff diff = prove_with_labels(before, after, prove::Depth::kFull);
    SettingChanges settings = classes_;
    if (is_vacant(one) != is_vacant(other) && one.plan.controller == other.plan.controller) {
      drop_unrouted_changes(diff);
    } else {
      compare_settings(before, after, diff, settings);
    }
    // The objects may all be new, and still have gone to another gateway.
    const auto is_class = [](const Build& build) { return build.plan.name.starts_with("class "); };
    const bool is_named_alike = before_.options.profile == after_.options.profile;
    if (one.plan.name != other.plan.name && is_class(one) && is_class(other) && classes_.empty() &&
        is_named_alike)
      settings.insert({routes::cause::kClass, "", "", "class", one.plan.name.substr(6),
                       other.plan.name.substr(6)});
    // Another Gateway has another address, and may face another network.
    if (one.plan.name != other.plan.name && one.plan.parent != nullptr &&
        other.plan.parent != nullptr)
      settings.insert({routes::cause::kClass, "", "", "gateway", one.plan.name, other.plan.name});
    drop_hosts(not_its_hosts, diff, settings);
    count_unchanged(other.table, settings, diff);
    pairs_.push_back({&one, &other, std::move(diff), std::move(settings)});
  }

  const Input &before_, &after_;
  SettingChanges classes_;
  std::deque<Build> emptied_;
  std::vector<Compared> pairs_;
};

}  // namespace

Json compare_inputs(const Input& before, const Input& after,
                    const std::set<std::string>& accepted) {
  return comparison_json(Comparison(before, after).run(), accepted);
}

Compared compare_sides(const Side& before, const Side& after, prove::Depth depth) {
  Compared compared{&before.build, &after.build, prove_with_labels(before, after, depth)};
  compare_settings(before, after, compared.diff, compared.settings);
  count_unchanged(after.table, compared.settings, compared.diff);
  return compared;
}

Json comparison_json(std::span<const Compared> pairs, const std::set<std::string>& accepted) {
  Json all = {{"changes", Json::array()},      {"settings", Json::array()},
              {"unproven", Json::array()},     {"unchanged_hosts", 0},
              {"other_hosts_unchanged", true}, {"tables", Json::array()}};
  SettingChanges settings;
  for (const auto& [one, other, diff, own_settings] : pairs) {
    Json json = prove::diff_json(one->table, other->table, diff);
    for (const char* list : {"changes", "unproven"}) {
      for (Json& entry : json[list]) {
        if (pairs.size() > 1) entry["table"] = other->plan.name;
        all[list].push_back(std::move(entry));
      }
    }
    all["unchanged_hosts"] = all["unchanged_hosts"].get<size_t>() + diff.unchanged_hosts;
    if (!diff.other_hosts_unchanged) all["other_hosts_unchanged"] = false;
    all["tables"].push_back(
        {{"old", driver::table_json(one->plan)}, {"new", driver::table_json(other->plan)}});
    settings.insert(own_settings.begin(), own_settings.end());
  }
  for (const SettingChange& change : settings) all["settings"].push_back(setting_json(change));
  for (const char* list : {"changes", "settings"}) {
    for (Json& entry : all[list]) {
      if (accepted.contains(entry.at("cause"))) entry["accepted"] = true;
    }
  }
  return all;
}

bool lend_backends(const driver::Declared& before, manifest::Manifests& after) {
  const auto has_class = [](const manifest::Object* object) {
    return object->type->declare != nullptr && routes::is_served_by_class(*object);
  };
  const manifest::Manifests& lender = before.catalog->objects();
  if (std::ranges::none_of(before.declarations, has_class, &routes::Declaration::object) ||
      !manifest::has_routing_objects(after) ||
      std::ranges::any_of(after.store.every_object(), has_class)) {
    return false;
  }
  const bool lacks_services = after.store.all<manifest::Service>().empty();
  const bool lacks_secrets = after.store.all<manifest::Secret>().empty();
  bool is_lent = false;
  for (const manifest::Kind& kind : manifest::kinds()) {
    const bool is_lacking = kind.role == manifest::Role::kBackend
                                ? lacks_services && after.store.of_kind(kind.name).empty()
                                : kind.role == manifest::Role::kSecret && lacks_secrets;
    for (const auto& object : lender.store.of_kind(is_lacking ? kind.name : "")) {
      after.store.add(object);
      is_lent = true;
    }
  }
  if (lacks_services) std::ranges::copy(lender.promises, std::back_inserter(after.promises));
  // The old side takes a Service that its files lack to be there, and so must the new.
  std::set<std::pair<std::string, std::string>> absent;
  for (const routes::Declaration& declaration : before.declarations) {
    if (before.catalog->is_whole() || after.store.all<manifest::Service>().empty()) break;
    for (const routes::BackendRef* ref : declaration.backends()) {
      if (before.catalog->service(ref->name_space, ref->name.value) == nullptr)
        absent.emplace(ref->name_space, ref->name.value);
    }
  }
  for (const auto& [name_space, name] : absent)
    after.promises.push_back({std::string(manifest::Service::kKind), name_space, name});
  return is_lent;
}

bool passes(const Json& comparison) {
  const auto is_accepted = [](const Json& entry) { return entry.contains("accepted"); };
  return comparison.at("unproven").empty() &&
         std::all_of(comparison.at("changes").begin(), comparison.at("changes").end(),
                     is_accepted) &&
         std::all_of(comparison.at("settings").begin(), comparison.at("settings").end(),
                     is_accepted);
}

std::vector<std::string> cause_names() {
  using namespace routes::cause;
  std::vector<std::string> names(kEnumNames<prove::Cause>.begin(), kEnumNames<prove::Cause>.end());
  for (const std::string_view name : {kAccess, kAnnotation, kCertificate, kClass, kProtocol,
                                      kService, kSetting, kTimeouts, kTuning})
    names.emplace_back(name);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace minke::compare
