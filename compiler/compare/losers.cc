#include "compiler/compare/losers.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "compiler/prove/causes.h"
#include "compiler/prove/fates.h"
#include "compiler/prove/reach.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::compare {
namespace {

class LoserList {
 public:
  explicit LoserList(const Table& table) : table_(table) {}

  void add(const Set& set, const Route& route, std::string_view why, std::string behaviour) {
    const std::string path =
        route.pattern.kind == MatchKind::kDefault ? "default backend" : route.path;
    Entry& entry = entries_[{set.host, fmt::format("{} ({})", path, why)}];
    entry.behaviours.insert(std::move(behaviour));
    entry.origin = route.origin;
  }

  std::map<std::string, Settings> by_host() const {
    std::map<std::string, Settings> all;
    for (const auto& [place, entry] : entries_) {
      all[place.first][place.second] = {
          join(std::vector(entry.behaviours.begin(), entry.behaviours.end()), ", "),
          name_of(prove::Cause::kBackend), table_.origins[entry.origin].id()};
    }
    return all;
  }

 private:
  struct Entry {
    std::set<std::string> behaviours;
    uint32_t origin = 0;
  };

  const Table& table_;
  std::map<std::pair<std::string, std::string>, Entry> entries_;  // By host and name.
};

// A controller that minke has no model of may have another order, or conditions in annotations.
void add_dead_paths(const Table& table, LoserList& losers) {
  const prove::Reachability reach = prove::find_reachability(table);
  for (size_t s = 0; s < table.sets.size(); ++s) {
    for (size_t r = 0; r < table.sets[s].routes.size(); ++r) {
      const Route& route = table.sets[s].routes[r];
      const Backend* backend = table.backend_of(route);
      if (reach[s][r].state == prove::Reach::State::kDead && backend != nullptr)
        losers.add(table.sets[s], route, "the controller may prefer it", backend->id());
    }
  }
}

// Its backend, and a fingerprint of all else that it does.
std::string behaviour_of(const Side& side, const Route& route) {
  const Table& table = side.table;
  const Action& action = table.actions[route.action];
  const std::optional<BackendId> backend = backend_of(action);
  std::string name = backend ? table.backends[*backend].id() : "no backend";
  std::string rest;
  for (const Branch& branch : route.branches)
    rest += prove::conditions_key(branch.when) + prove::action_key(table, route, branch.action);
  for (const auto& [key, setting] : side.of_route(route))
    rest += fingerprint(key) + fingerprint(setting.value);
  if (rest.empty() && backend && !table.backends[*backend].tls &&
      action == Action(forward_to(*backend)))
    return name;
  rest += prove::action_key(table, route, route.action);
  return fmt::format("{} (content {})", name, fingerprint(rest).substr(0, 12));
}

// minke's own gateway asks for the age only between namespaces.
bool age_may_decide(const driver::Build& build, const Route& winner, const Route& loser) {
  const bool is_root = winner.pattern.kind == MatchKind::kDefault;
  if (winner.origin == loser.origin || winner.is_built_in() || (winner.implicit && !is_root) ||
      loser.implicit)
    return false;
  const manifest::Object &one = *build.selected[winner.origin]->object,
                         &other = *build.selected[loser.origin]->object;
  const routes::Controller& controller = *build.plan.controller;
  return one.created.empty() && other.created.empty() &&
         (controller.oldest_wins || (controller.is_own() && one.name_space != other.name_space));
}

// Equal for routes that match alike, in whichever order they list their conditions.
std::string match_key(const Route& route) {
  std::vector<std::string> parts = {prove::pattern_key(route.pattern)};
  for (const Condition& condition : route.conditions)
    parts.push_back(prove::conditions_key({condition}));
  std::ranges::sort(parts);
  return join(parts, " ");
}

// Of equal routes the older object's wins, and files do not say which that is.
void add_undated_twins(const Side& side, const Set& set, LoserList& losers) {
  std::unordered_map<std::string, const Route*> winners;
  for (const Route& route : set.routes) {
    const Route& winner = *winners.try_emplace(match_key(route), &route).first->second;
    if (!age_may_decide(side.build, winner, route)) continue;
    if (std::string own = behaviour_of(side, route); own != behaviour_of(side, winner))
      losers.add(set, route, "it wins if its object is the older", std::move(own));
  }
}

}  // namespace

std::map<std::string, Settings> possible_winners(const Side& side, const Side& other) {
  LoserList losers(side.table);
  if (side.build.plan.controller->model == routes::Controller::Model::kSpecOnly) {
    add_dead_paths(side.table, losers);
  } else if (side.build.catalog != nullptr && other.build.catalog != nullptr) {
    for (const Set& set : side.table.sets) add_undated_twins(side, set, losers);
  }
  return losers.by_host();
}

}  // namespace minke::compare
