// For each class of method, the product of the two DFAs gives every pair of an old and a new winner
// that some path has. A pair whose actions differ is then put to Explainer, so that each change is
// reported with the outcomes that its example really has.

#include "compiler/prove/chain_diff.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/classes.h"
#include "compiler/prove/spellings.h"
#include "compiler/prove/witness.h"

namespace minke::prove {
namespace {

// When literal text is stripped and a prefix is put on, the join depends only on which of these the
// rest of the path starts like. So two such actions that agree on one path of each kind always
// agree.
const automaton::Dfa& kinds_of_rest() {
  static const automaton::Dfa kDfa = [] {
    std::vector<Pattern> kinds;
    for (const char* regex : {"$", "/$", "/.*/$", "/", R"(%2F|\\|;)", R"(\.(/|%2F|\\|;|$))",
                              R"(\.\.(/|%2F|\\|;|$))", ""}) {
      kinds.push_back({MatchKind::kRegex, regex});
    }
    std::vector<const Pattern*> pointers(kinds.size());
    std::ranges::transform(kinds, pointers.begin(), [](const Pattern& kind) { return &kind; });
    return automaton::build_set_dfa(pointers).dfa;
  }();
  return kDfa;
}

// How the path that a backend is sent, or a redirect's, comes from the request's.
struct Rewriting {
  Rewriting(const Table& table, const Route* route) {
    if (!route) return;
    const Policy& policy = table.policies[route->policy];
    const Effects& effects = table.effects[route->effects];
    const bool strips_regex = policy.strip_path && route->pattern.kind == MatchKind::kRegex;
    if (policy.strip_path && !strips_regex) stripped = route->pattern.text;
    is_opaque = strips_regex || !effects.rewrite_target.empty() || !effects.redirect.empty();
    changes_path =
        is_opaque || policy.strip_path || !policy.path_prefix.empty() || effects.drops_slash;
  }

  std::string_view stripped;
  bool changes_path = false;
  bool is_opaque = false;  // In a way that no DFA can follow.
};

// Routes that stand for one written path count as one.
using WrittenPath = std::pair<uint32_t, std::string_view>;

WrittenPath written_path(const Route* route) {
  return route ? WrittenPath(route->origin, route->field) : WrittenPath(UINT32_MAX, "");
}

auto group_of(const Outcome& outcome) {
  return std::tuple(written_path(outcome.route), outcome.backend, outcome.status);
}

class ChainDiff {
 public:
  ChainDiff(ChainSide before, ChainSide after, const std::string& host, bool plain_only,
            Subject& subject)
      : old_{std::move(before)},
        new_{std::move(after)},
        host_(host),
        plain_only_(plain_only),
        subject_(subject) {}

  std::vector<Change> run() {
    // Equal rules take different requests if the two sides decode differently.
    if (decode_alike()) keep_what_differs(old_.chain, new_.chain);
    if (old_.chain.empty()) return {};
    std::vector<const Route*> routes;
    for (const Side* side : {&old_, &new_}) {
      for (const Entry& entry : side->chain) {
        if (entry.route) routes.push_back(entry.route);
      }
    }
    methods_ = method_classes(routes);
    for (const MethodClass& method : methods_) compare(method.example);
    std::vector<Change> escaped;
    for (auto& [change, methods, is_escaped] : groups_) {
      (is_escaped ? escaped : subject_.changes).push_back(with_methods(std::move(change), methods));
    }
    return escaped;
  }

 private:
  struct Side : ChainSide {
    automaton::SetDfa automaton;  // For the method in hand.

    const Table& table() const { return explainer.table(); }

    Outcome decide(const Request& request, uint32_t winner) const {
      if (!automaton.fallback.empty()) return explainer.decide(request);
      if (const Route* route = chain[winner].route) return explainer.decide_by(*route, request);
      return {.status = no_route_status(table().profile), .reason = "no route matches"};
    }
  };

  bool decode_alike() const {
    return path_space(old_.table().profile) == path_space(new_.table().profile);
  }

  void doubt(std::string reason, const Route* before, const Route* after) {
    if (doubted_.emplace(written_path(before), written_path(after)).second)
      subject_.doubts.push_back({std::move(reason), before, after});
  }

  void build_automaton(Side& side, const std::string& method) {
    const auto doubt_route = [&](std::string reason, const Route* route) {
      doubt(std::move(reason), &side == &old_ ? route : nullptr, &side == &old_ ? nullptr : route);
    };
    std::vector<const Pattern*> patterns;
    for (const Entry& entry : side.chain) {
      patterns.push_back(!entry.route || entry.route->takes(method) ? &entry.pattern() : nullptr);
      const std::string& unknown =
          side.table().effects[entry.route ? entry.route->effects : 0].unknown;
      if (!unknown.empty()) doubt_route(unknown, entry.route);
    }
    side.automaton = automaton::build_set_dfa(patterns);
    for (const uint32_t left_out : side.automaton.fallback) {
      doubt_route(
          "this regex is past the state budget, so the requests that it matches were not compared",
          side.chain[left_out].route);
    }
  }

  void compare(const std::string& method) {
    build_automaton(old_, method);
    build_automaton(new_, method);
    if (decode_alike()) return compare_in(path_space(old_.table().profile), method);
    compare_in(PathSpace::kShared, method);
    automaton::Dfa& nginx =
        (old_.table().profile == Profile::kIngressNginx ? old_ : new_).automaton.dfa;
    nginx = decoding_escapes(nginx);
    compare_in(PathSpace::kEscaped, method);
  }

  void compare_in(PathSpace space, const std::string& method) {
    space_ = space;
    samples_after_.clear();
    const auto witnesses = find_witnesses(space_, {{&old_.automaton.dfa}, {&new_.automaton.dfa}});
    if (!witnesses) return doubt_product();
    for (const Witness& witness : *witnesses) {
      const bool is_same =
          old_.chain[witness.answers[0]].action == new_.chain[witness.answers[1]].action;
      if (!is_same) compare_pair(method, witness);
    }
  }

  void doubt_product() {
    doubt("the old and the new regexes together are past the state budget", nullptr, nullptr);
  }

  void compare_pair(const std::string& method, const Witness& witness) {
    const Route* before = old_.chain[witness.answers[0]].route;
    const Route* after = new_.chain[witness.answers[1]].route;
    const Rewriting old_way(old_.table(), before), new_way(new_.table(), after);
    const bool is_opaque = old_way.is_opaque || new_way.is_opaque;
    std::vector<Witness> samples = {witness};
    if (old_way.changes_path || new_way.changes_path) {
      add_samples(std::max(old_way.stripped, new_way.stripped), samples);
      if (is_opaque) add_samples(witness.path, samples);
    }
    for (const bool https : {false, true}) {
      if (https && plain_only_) continue;
      const bool differs = std::ranges::any_of(samples, [&](const Witness& sample) {
        return try_request({method, https, host_, spell(space_, sample.path)}, sample);
      });
      if (!differs && is_opaque) {
        doubt("a regex rewrites the path, and the two sides agree on every path that was tried",
              before, after);
      }
    }
  }

  // More paths with the winners of the first: one for each way to go on after `stem`.
  void add_samples(std::string_view stem, std::vector<Witness>& samples) {
    const auto winners = [](const Witness& witness) {
      return std::pair(witness.answers[0], witness.answers[1]);
    };
    const auto [entry, is_new] = samples_after_.try_emplace(std::string(stem));
    if (is_new) {
      auto found = find_witnesses(space_,
                                  {{&old_.automaton.dfa},
                                   {&new_.automaton.dfa},
                                   {.dfa = &kinds_of_rest(), .after_stem = true}},
                                  stem);
      if (!found) return doubt_product();
      entry->second = std::move(*found);
      std::ranges::stable_sort(entry->second, {}, winners);
    }
    const auto more = std::ranges::equal_range(entry->second, winners(samples[0]), {}, winners);
    samples.insert(samples.end(), more.begin(), more.end());
  }

  bool try_request(const Request& request, const Witness& witness) {
    Outcome before = old_.decide(request, witness.answers[0]),
            after = new_.decide(request, witness.answers[1]);
    if (before.unknown || after.unknown) return true;  // That has its doubt already.
    if (same_fate(old_.table(), before, new_.table(), after)) return false;
    const bool is_escaped = space_ == PathSpace::kEscaped;
    if (is_escaped && is_listed(request, before, after)) return true;
    const auto [place, is_new] =
        places_.try_emplace({group_of(before), group_of(after), is_escaped}, groups_.size());
    if (is_new) groups_.push_back({{request, std::move(before), std::move(after)}, {}, is_escaped});
    Group& group = groups_[place->second];
    (request.https ? group.change.over_https : group.change.over_http) = true;
    group.methods.insert(request.method);
    return true;
  }

  // Whether a change of the ordinary paths stands for this request too.
  bool is_listed(const Request& request, const Outcome& before, const Outcome& after) const {
    const auto place = places_.find({group_of(before), group_of(after), false});
    if (place == places_.end()) return false;
    const Group& group = groups_[place->second];
    return group.methods.contains(request.method) &&
           (request.https ? group.change.over_https : group.change.over_http);
  }

  Change with_methods(Change change, const std::set<std::string>& seen) const {
    change.all_but =
        seen.contains(std::ranges::find(methods_, true, &MethodClass::is_other)->example);
    for (const MethodClass& method : methods_) {
      if (seen.contains(method.example) != change.all_but) change.methods.push_back(method.example);
    }
    return change;
  }

  struct Group {
    Change change;
    std::set<std::string> methods;
    bool is_escaped;
  };
  using GroupKey = decltype(group_of(Outcome()));

  Side old_, new_;
  const std::string& host_;
  bool plain_only_;
  Subject& subject_;
  PathSpace space_ = PathSpace::kShared;  // The one in hand.
  std::vector<MethodClass> methods_;
  std::map<std::string, std::vector<Witness>> samples_after_;  // For the method and space in hand.
  std::vector<Group> groups_;
  std::map<std::tuple<GroupKey, GroupKey, bool>, size_t> places_;
  std::set<std::pair<WrittenPath, WrittenPath>> doubted_;
};

}  // namespace

std::vector<Change> diff_chains(ChainSide before, ChainSide after, const std::string& host,
                                bool plain_only, Subject& subject) {
  return ChainDiff(std::move(before), std::move(after), host, plain_only, subject).run();
}

}  // namespace minke::prove
