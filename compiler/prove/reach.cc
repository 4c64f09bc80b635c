#include "compiler/prove/reach.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/classes.h"
#include "compiler/prove/method_view.h"
#include "compiler/prove/stems.h"
#include "compiler/prove/witness.h"
#include "runtime/base/parallel.h"
#include "runtime/match/explain.h"

namespace minke::prove {
namespace {

using State = Reach::State;

// The routes seen so far, to ask whether any may match a path. A regex counts as its stem.
class EarlierRoutes {
 public:
  void add(const Pattern& pattern) {
    const std::string_view text = stem_of(pattern);
    const bool is_open = pattern.kind == MatchKind::kDefault || pattern.kind == MatchKind::kRegex;
    const MatchKind kind = is_open ? MatchKind::kStringPrefix : pattern.kind;
    kinds_[text] |= bit(kind);
    if (kind == MatchKind::kStringPrefix && text.size() >= open_lengths_.size())
      open_lengths_.resize(text.size() + 1);
    if (kind == MatchKind::kStringPrefix) open_lengths_[text.size()] = true;
  }

  bool may_match(std::string_view path) const {
    if (kinds_.contains(path)) return true;
    for (size_t length = 0; length < path.size(); ++length) {
      const bool ends_segment = path[length] == '/';
      if (!ends_segment && !(length < open_lengths_.size() && open_lengths_[length])) continue;
      const auto found = kinds_.find(path.substr(0, length));
      const int kinds =
          bit(MatchKind::kStringPrefix) | (ends_segment ? bit(MatchKind::kPrefix) : 0);
      if (found != kinds_.end() && (found->second & kinds) != 0) return true;
    }
    return false;
  }

 private:
  static int bit(MatchKind kind) { return 1 << static_cast<int>(kind); }

  std::unordered_map<std::string_view, int> kinds_;
  std::vector<bool> open_lengths_;  // Of the texts that may end inside a segment.
};

class SetProver {
 public:
  SetProver(const Explainer& explainer, const Set& set, std::string host)
      : explainer_(explainer),
        table_(explainer.table()),
        set_(set),
        host_(std::move(host)),
        space_(path_space(table_.profile)),
        reach_(set.routes.size(), {.state = State::kDead}) {}

  std::vector<Reach> prove() {
    // Under ingress-nginx, an alias can hide a whole server.
    if (explainer_.chain(host_).front() != &set_) {
      mark_all_unproven();
      return std::move(reach_);
    }
    std::vector<const Route*> routes;
    routes.reserve(set_.routes.size());
    for (const Route& route : set_.routes) routes.push_back(&route);
    methods_ = method_classes(routes);
    if (const std::vector<uint32_t> open = settle_plain_routes(); !open.empty()) search(open);
    return std::move(reach_);
  }

 private:
  Request request(uint32_t winner, const std::string& method, std::string_view path) const {
    // A stream on the host would take an https request before any route.
    const bool https = table_.policies[set_.routes[winner].policy].https_only &&
                       explainer_.stream_for(host_) == nullptr;
    return {method, https, host_, spell(space_, path)};
  }

  // The usual case needs no automaton. If no earlier route can match a literal path's own text,
  // then it wins that text, and every earlier route that overlaps it is the more specific. Gives
  // the rest.
  std::vector<uint32_t> settle_plain_routes() {
    EarlierRoutes earlier;
    std::vector<uint32_t> open;
    for (uint32_t number = 0; number < reach_.size(); ++number) {
      const Route& route = set_.routes[number];
      const std::string_view text = stem_of(route.pattern);
      const std::string_view path =
          text.empty() && route.pattern.kind != MatchKind::kExact ? "/" : text;
      const bool is_literal = route.pattern.kind != MatchKind::kRegex && !is_unknown(table_, route);
      if (is_literal && is_normal(space_, path) && !earlier.may_match(path)) {
        const auto method = std::ranges::find_if(
            methods_, [&](const MethodClass& one) { return route.takes(one.example); });
        reach_[number] = {State::kReachable, request(number, method->example, path)};
      } else {
        open.push_back(number);
      }
      earlier.add(route.pattern);
    }
    return open;
  }

  void search(const std::vector<uint32_t>& open) {
    std::vector<std::string_view> stems(open.size());
    std::ranges::transform(open, stems.begin(),
                           [&](uint32_t route) { return stem_of(set_.routes[route].pattern); });
    const StemSet focus(std::move(stems));
    std::vector<MethodView> views;
    for (const MethodClass& method : methods_)
      mark_winners(views.emplace_back(explainer_, set_, method.example, focus));
    const std::vector<bool> contested = may_be_taken_over();
    for (const uint32_t route : open) {
      Reach& reach = reach_[route];
      if (reach.state == State::kDead) reach.rivals = rivals_of(route, views, kMaxRivals);
      if (reach.state == State::kReachable && contested[route])
        reach.takeovers = takeovers_of(route, views);
    }
    if (std::ranges::count(reach_, State::kDead, &Reach::state) > 0) mark_written_paths();
  }

  void mark_unproven(uint32_t route, uint32_t obstacle) {
    if (reach_[route].state == State::kDead)
      reach_[route] = {.state = State::kUnproven, .obstacle = obstacle};
  }

  void mark_all_unproven() {
    for (uint32_t route = 0; route < reach_.size(); ++route) mark_unproven(route, route);
  }

  void mark_winners(const MethodView& view) {
    for (const uint32_t route : view.left_out()) mark_unproven(route, route);
    const auto witnesses = view.winners();
    if (!witnesses) return mark_all_unproven();
    for (const Witness& witness : *witnesses) {
      const uint32_t route = witness.answers[0];
      if (const auto obstacle = view.obstacle(witness)) {
        mark_unproven(route, *obstacle);
      } else if (reach_[route].state != State::kReachable) {
        reach_[route] = {State::kReachable, request(route, view.method, witness.path)};
      }
    }
  }

  std::vector<Rival> rivals_of(uint32_t route, std::vector<MethodView>& views, size_t most) const {
    std::map<uint32_t, Request> found;
    for (MethodView& view : views) {
      if (!set_.routes[route].takes(view.method)) continue;
      for (const Witness& witness : view.winners_within(set_.routes[route].pattern)) {
        if (found.size() == most) break;
        const uint32_t winner = view.obstacle(witness).value_or(witness.answers[0]);
        if (winner < route && view.is_sure_of(winner))
          found.try_emplace(winner, request(winner, view.method, witness.path));
      }
    }
    std::vector<Rival> rivals;
    rivals.reserve(found.size());
    for (auto& [winner, example] : found) rivals.push_back({winner, std::move(example)});
    return rivals;
  }

  const std::string& namespace_of(uint32_t route) const {
    return table_.origins[set_.routes[route].origin].name_space;
  }

  // Whether a route has anything in common with an earlier one, in a set of several namespaces.
  std::vector<bool> may_be_taken_over() const {
    std::vector<bool> contested(reach_.size());
    const auto first_namespace = [&](const Route& route) {
      return table_.origins[route.origin].name_space == namespace_of(0);
    };
    if (std::ranges::all_of(set_.routes, first_namespace)) return contested;
    EarlierRoutes earlier;
    std::set<std::string_view> stems;
    for (uint32_t route = 0; route < reach_.size(); ++route) {
      const std::string_view stem = stem_of(set_.routes[route].pattern);
      const auto longer = stems.lower_bound(stem);
      const bool overlaps =
          earlier.may_match(stem) || (longer != stems.end() && longer->starts_with(stem));
      contested[route] = overlaps && !set_.routes[route].implicit;
      earlier.add(set_.routes[route].pattern);
      stems.insert(longer, stem);
    }
    return contested;
  }

  std::vector<Rival> takeovers_of(uint32_t route, std::vector<MethodView>& views) const {
    std::vector<Rival> rivals = rivals_of(route, views, SIZE_MAX);
    std::erase_if(rivals, [&](const Rival& rival) {
      return namespace_of(rival.route) == namespace_of(route) ||
             set_.routes[rival.route].implicit ||
             may_be_more_specific(set_.routes[rival.route].pattern, set_.routes[route].pattern);
    });
    return rivals;
  }

  // Of two patterns that share a path. False only if that is shown.
  bool may_be_more_specific(const Pattern& pattern, const Pattern& other) const {
    if (other.kind != MatchKind::kRegex &&
        stem_of(pattern).size() > std::max<size_t>(stem_of(other).size(), 1))
      return true;
    const auto own = automaton::build_set_dfa(std::array{&pattern});
    const auto others = automaton::build_set_dfa(std::array{&other});
    const auto witnesses = find_witnesses(space_, {{&own.dfa}, {&others.dfa}});
    if (!witnesses || !own.fallback.empty()) return true;
    const auto only = [&](size_t one) {
      return std::ranges::any_of(*witnesses, [&](const Witness& witness) {
        return witness.answers[one] != kNoMatch && witness.answers[1 - one] == kNoMatch;
      });
    };
    return !only(0) && only(1);
  }

  void mark_written_paths() {
    std::map<std::pair<uint32_t, std::string_view>, std::vector<uint32_t>> written;
    for (uint32_t route = 0; route < reach_.size(); ++route) {
      if (set_.routes[route].implicit) continue;
      written[{set_.routes[route].origin, set_.routes[route].field}].push_back(route);
    }
    for (const auto& [place, routes] : written) {
      reach_[routes.back()].written_path_is_dead = std::ranges::all_of(
          routes, [&](uint32_t route) { return reach_[route].state == State::kDead; });
    }
  }

  const Explainer& explainer_;
  const Table& table_;
  const Set& set_;
  std::string host_;
  PathSpace space_;
  std::vector<MethodClass> methods_;
  std::vector<Reach> reach_;
};

}  // namespace

Reachability find_reachability(const Table& table) {
  const HostClasses hosts({&table});
  const Explainer explainer(table);
  Reachability reach(table.sets.size());
  parallel_for(table.sets.size(), [&](size_t i) {
    reach[i] = SetProver(explainer, table.sets[i], hosts.example_for(table.sets[i])).prove();
  });
  return reach;
}

}  // namespace minke::prove
