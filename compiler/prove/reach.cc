#include "compiler/prove/reach.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/classes.h"
#include "compiler/prove/method_view.h"
#include "compiler/prove/stems.h"
#include "compiler/prove/witness.h"
#include "runtime/base/parallel.h"
#include "runtime/model/explain.h"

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
  SetProver(const Explainer& explainer, const Set& set, const std::string& host)

      : explainer_(explainer),
        table_(explainer.table()),
        set_(set),

        space_(path_space(table_)),
        reach_(set.routes.size(), {.state = State::kDead}) {
    const Listener& listener = table_.listeners[set.listener];
    for (const bool https : {false, true}) {
      if (listener.takes(https)) find_way(request_to(host, https, listener.port));
    }
  }

  std::vector<Reach> prove() {
    if (ways_.empty()) {
      if (hidden_by_ == nullptr) mark_all_unproven();  // An alias can hide a whole set.
      for (Reach& reach : reach_) reach.hidden_by = hidden_by_;
      mark_written_paths();
      return std::move(reach_);
    }
    std::vector<const Route*> routes;
    routes.reserve(set_.routes.size());
    for (const Route& route : set_.routes) routes.push_back(&route);
    methods_ = method_classes(routes);
    depends_on_scheme_ = std::ranges::any_of(routes, [](const Route* route) {
      return std::ranges::count(route->conditions, Attribute{Attribute::Source::kScheme},
                                &Condition::on) > 0;
    });
    if (const std::vector<uint32_t> open = settle_plain_routes(); !open.empty()) search(open);
    return std::move(reach_);
  }

 private:
  void find_way(const Request& request) {
    const Reception reception = explainer_.receive(request);
    if (reception.listener != &table_.listeners[set_.listener]) hidden_by_ = reception.listener;
    if (!reception.choice.sets.empty() && reception.choice.sets[0] == &set_)
      ways_.push_back(request);
  }

  Request request_for_path(const std::string& method, std::string_view path) const {
    Request request = ways_[0].with_path(spell(space_, path));
    request.method = method;
    return request;
  }

  // An example should show what the route is for, and not its answer to plain HTTP.
  Request for_winner(uint32_t winner, Request request) const {
    if (!depends_on_scheme_ && table_.is_https_only(set_.routes[winner]))
      request.https = ways_.back().https;
    return request;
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
      const bool is_literal = route.pattern.kind != MatchKind::kRegex && route.unknown.empty() &&
                              !route.is_conditional();
      if (is_literal && is_normal(space_, path) && !earlier.may_match(path)) {
        const auto method = std::ranges::find_if(
            methods_, [&](const MethodClass& one) { return route.takes(one.example); });
        reach_[number] = {State::kReachable,
                          for_winner(number, request_for_path(method->example, path))};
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
    std::vector<MethodView> views = views_of(focus);
    for (const MethodView& view : views) mark_winners(view);
    const std::vector<bool> contested = may_be_taken_over();
    for (const uint32_t route : open) {
      Reach& reach = reach_[route];
      if (reach.state == State::kDead) doubt_behind_procedures(route, views);
      if (reach.state == State::kDead) reach.rivals = rivals_of(route, views, kMaxRivals);
      if (reach.state == State::kReachable && contested[route])
        reach.takeovers = takeovers_of(route, views);
    }
    settle_unproven(contested);
    if (std::ranges::count(reach_, State::kDead, &Reach::state) > 0) mark_written_paths();
  }

  std::vector<MethodView> views_of(const StemSet& focus,
                                   const std::set<uint32_t>& only = {}) const {
    std::vector<MethodView> views;
    for (const MethodClass& method : methods_) {
      for (Request way : std::span(ways_).first(depends_on_scheme_ ? ways_.size() : 1)) {
        way.method = method.example;
        views.emplace_back(explainer_, set_, way, focus, only);
      }
    }
    return views;
  }

  // Regexes that pass the budget together can still be proven one by one. That finds no takeovers,
  // so a route that may have some stays unproven unless it is dead.
  void settle_unproven(const std::vector<bool>& contested) {
    const size_t budget = automaton::kNarrowWork + automaton::kNarrowWorkPerRoute * reach_.size();
    size_t work = 0;
    for (uint32_t route = 0; route < reach_.size() && !set_.routes[route].procedure; ++route) {
      if (reach_[route].state != State::kUnproven || !set_.routes[route].unknown.empty()) continue;
      std::set<uint32_t> only = {route};
      std::optional<Reach> reach;
      for (size_t size = 0; !reach && size < only.size() && work < budget &&
                            only.size() <= automaton::kNarrowRivals + 1;) {
        size = only.size();
        reach = reach_among(route, only, work);
      }
      if (reach && (reach->state == State::kDead || !contested[route]))
        reach_[route] = std::move(*reach);
    }
  }

  // A route that loses every request to a few others is dead, and one whose example no other route
  // takes is reachable. Otherwise, adds the routes that took its examples to `only`.
  std::optional<Reach> reach_among(uint32_t route, std::set<uint32_t>& only, size_t& work) const {
    std::vector<MethodView> views = views_of(StemSet({stem_of(set_.routes[route].pattern)}), only);
    for (const MethodView& view : views) work += view.work();
    bool may_win = false;
    for (const MethodView& view : views) {
      std::vector<uint32_t> undecided;
      const auto wins = view.winners(undecided);
      may_win |= !wins || std::ranges::count(undecided, route) > 0 ||
                 std::ranges::binary_search(view.left_out(), route);
      if (!wins) continue;
      for (const Win& win : *wins) {
        if (win.route != route) continue;
        const auto obstacle = view.obstacle(win);
        if (!obstacle) return Reach{State::kReachable, for_winner(route, win.request)};
        only.insert(*obstacle);
        may_win = true;
      }
    }
    if (may_win) return std::nullopt;
    return Reach{.state = State::kDead, .rivals = rivals_of(route, views, kMaxRivals)};
  }

  void mark_unproven(uint32_t route, uint32_t obstacle) {
    if (reach_[route].state == State::kDead)
      reach_[route] = {.state = State::kUnproven, .obstacle = obstacle};
  }

  // A procedure may leave it to chance which route wins, so no loser behind one is proven dead.
  void doubt_behind_procedures(uint32_t route, std::vector<MethodView>& views) {
    for (MethodView& view : views) {
      if (view.left_out().empty()) continue;
      for (const Win& win : view.winners_within(set_.routes[route])) {
        const auto obstacle = view.obstacle(win);
        if (obstacle && set_.routes[*obstacle].procedure) return mark_unproven(route, *obstacle);
      }
    }
  }

  void mark_all_unproven() {
    for (uint32_t route = 0; route < reach_.size(); ++route) mark_unproven(route, route);
  }

  void mark_winners(const MethodView& view) {
    for (const uint32_t route : view.left_out()) mark_unproven(route, route);
    std::vector<uint32_t> undecided;
    const auto wins = view.winners(undecided);
    if (!wins) return mark_all_unproven();
    for (const uint32_t route : undecided) mark_unproven(route, route);
    for (const Win& win : *wins) {
      if (const auto obstacle = view.obstacle(win)) {
        mark_unproven(win.route, *obstacle);
      } else if (reach_[win.route].state != State::kReachable) {
        reach_[win.route] = {State::kReachable, for_winner(win.route, win.request)};
      }
    }
  }

  std::vector<Rival> rivals_of(uint32_t route, std::vector<MethodView>& views, size_t most) const {
    std::map<uint32_t, Request> found;
    for (MethodView& view : views) {
      for (const Win& win : view.winners_within(set_.routes[route])) {
        if (found.size() == most) break;
        const uint32_t winner = view.obstacle(win).value_or(win.route);
        if (winner < route && set_.routes[winner].unknown.empty())
          found.try_emplace(winner, for_winner(winner, win.request));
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
  std::vector<Request> ways_;  // To this set: plain HTTP first, and one for each scheme.
  Space space_;
  const Listener* hidden_by_ = nullptr;
  bool depends_on_scheme_ = false;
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
