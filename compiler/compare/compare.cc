#include "compiler/compare/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "compiler/compare/report.h"
#include "compiler/compare/table_pairs.h"
#include "runtime/base/json.h"

namespace minke::compare {
namespace {

using driver::Build;

void drop_hosts(const std::set<std::string>& hosts, prove::Diff& diff, SettingChanges& settings) {
  std::erase_if(diff.subjects, [&](const auto& subject) { return hosts.contains(subject.name); });
  for (prove::Subject& subject : diff.subjects) {
    std::erase_if(subject.changes,
                  [&](const auto& one) { return hosts.contains(one.example.authority); });
  }
  std::erase_if(settings, [&](const SettingChange& one) { return hosts.contains(one.host); });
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

}  // namespace minke::compare
