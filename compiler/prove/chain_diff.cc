// For each class of method, the product of the two DFAs gives every pair of an old and a new list
// of candidates that some path has. Splitting by attributes then gives every pair of an old and a
// new action. A pair whose actions differ is put to Explainer, so that each change is reported with
// the outcomes that its example really has.
#include "compiler/prove/chain_diff.h"

#include <algorithm>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/split.h"
#include "compiler/prove/attributes.h"
#include "compiler/prove/chain_view.h"
#include "compiler/prove/change_list.h"
#include "compiler/prove/fates.h"
#include "compiler/prove/spellings.h"
#include "compiler/prove/witness.h"

namespace minke::prove {
namespace {

constexpr const char* kRegexPastBudget =
    "this regex is past the state budget, so the requests that it matches were not compared";

// Whether the two are one redirect, but that the first drops a final slash.
bool only_trims(const Action& one, const Action& other) {
  using Part = Template::Part;
  const auto *trimming = std::get_if<Redirect>(&one), *whole = std::get_if<Redirect>(&other);
  if (trimming == nullptr || whole == nullptr) return false;
  const std::vector<Template::Piece>&pieces = trimming->location.pieces,
        &wanted = whole->location.pieces;
  return !pieces.empty() && pieces.back().part == Part::kTrimmedTarget &&
         wanted.size() == pieces.size() + 1 && wanted.back().part == Part::kQuery &&
         wanted[pieces.size() - 1].part == Part::kPath &&
         std::equal(pieces.begin(), pieces.end() - 1, wanted.begin()) && !uses_groups(one) &&
         trimming->path == PathEdit() && whole->path == PathEdit() &&
         trimming->status == whole->status && trimming->response == whole->response &&
         trimming->extras == Extras() && whole->extras == Extras();
}

// What is found on one host.
class Findings {
 public:
  explicit Findings(Subject& subject) : subject_(subject) {}

  void doubt(std::string reason, const Route* before, const Route* after) {
    if (doubted_.emplace(written_path(before), written_path(after)).second)
      subject_.doubts.push_back({std::move(reason), before, after});
  }

  void note_labels(const Route* before, const Route* after) {
    if (relabelled_.emplace(before, after).second) subject_.relabelled.emplace_back(before, after);
  }

  ChangeList changes;

 private:
  Subject& subject_;
  std::set<std::pair<const Route*, const Route*>> relabelled_;
  std::set<std::pair<WrittenPath, WrittenPath>> doubted_;
};

// Compares one pair of chains for one class of method.
class ChainDiff {
 public:
  // It leaves the rules in `aside` out of both chains.
  ChainDiff(const ChainPair& pair, const std::string& method, Depth depth, Findings& findings,
            const std::set<uint32_t>& aside)
      : old_{pair.before},
        new_{pair.after},
        ways_(pair.ways),
        depth_(depth),
        findings_(findings),
        aside_(aside) {
    for (Request& way : ways_) way.method = method;
    build_automaton(old_, method);
    build_automaton(new_, method);
  }

  // Rules that both chains have, and whose regexes pass the budget only together.
  std::set<uint32_t> separable_rules() const {
    std::set<uint32_t> rules;
    for (const ChainView* side : {&old_, &new_}) {
      if (side->automaton.fallback.empty() || !read_alike()) continue;
      for (const auto& member : automaton::split_set(side->patterns, side->conditional).filtered) {
        const ChainRoute& one = side->from.chain[member.route];
        if (member.has_automaton && one.route && one.route->unknown.empty() &&
            !one.route->procedure)
          rules.insert(one.rule);
      }
    }
    return rules.empty() ? rules : rules_in_one_order(old_.from.chain, new_.from.chain, rules);
  }

  // After run(): the rules set aside that took an example, whose class is therefore undecided.
  const std::set<uint32_t>& in_the_way() const { return in_the_way_; }

  size_t work() const {
    return tried_ * old_.patterns.size() + old_.automaton.work + new_.automaton.work +
           automaton::kProofStatesPerState *
               (old_.automaton.dfa.size() + new_.automaton.dfa.size());
  }

  void run() {
    doubt_left_out(old_);
    doubt_left_out(new_);
    if (read_alike()) return compare_in(path_space(old_.table()));
    compare_in(Space::kSharedPaths);
    if (depth_ == Depth::kBrief) return;
    automaton::Dfa& decoding =
        (old_.table().semantics->decodes_every_escape ? old_ : new_).automaton.dfa;
    decoding = decoding_escapes(decoding);
    compare_in(Space::kEscapedPaths);
  }

 private:
  bool read_alike() const { return path_space(old_.table()) == path_space(new_.table()); }

  void doubt_route(const ChainView& side, std::string reason, const Route* route) {
    findings_.doubt(std::move(reason), &side == &old_ ? route : nullptr,
                    &side == &old_ ? nullptr : route);
  }

  void build_automaton(ChainView& side, const std::string& method) {
    for (const ChainRoute& one : side.from.chain) {
      const bool takes_part =
          (!one.route || one.route->takes(method)) && !aside_.contains(one.rule);
      side.patterns.push_back(takes_part ? &one.pattern() : nullptr);
      side.conditional.push_back(one.route && one.route->is_conditional());
    }
    side.automaton = automaton::build_set_dfa(side.patterns, side.conditional);
  }

  void doubt_left_out(const ChainView& side) {
    for (const ChainRoute& one : side.from.chain) {
      if (one.route && !one.route->unknown.empty())
        doubt_route(side, one.route->unknown, one.route);
    }
    for (const uint32_t left_out : side.automaton.fallback)
      doubt_route(side, kRegexPastBudget, side.from.chain[left_out].route);
  }

  // Whether a rule that was set aside takes the request before the leaf's route can.
  bool is_taken(const ChainView& side, const Request& request, const Leaf& leaf) {
    if (aside_.empty()) return false;
    ++tried_;
    const Explainer& explainer = *side.from.explainer;
    const auto target = side.table().semantics->read_target(request.target);
    for (const ChainRoute& one : side.from.chain) {
      if (!target || one.route == leaf.route) break;
      if (aside_.contains(one.rule) && explainer.matches(one.pattern(), target->normal_path) &&
          first_unmet(one.route->conditions, request, explainer.regexes()) == nullptr) {
        in_the_way_.insert(one.rule);
        return true;
      }
    }
    return false;
  }

  void compare_in(Space space) {
    space_ = space;
    samples_after_.clear();
    const auto witnesses = find_witnesses(space_, {{&old_.automaton.dfa}, {&new_.automaton.dfa}});
    if (!witnesses) return doubt_product();
    for (const Witness& witness : *witnesses) {
      if (old_.summary(witness.answers[0]) != new_.summary(witness.answers[1]))
        compare_candidates(witness);
    }
  }

  void doubt_product() {
    findings_.doubt("the old and the new regexes together are past the state budget", nullptr,
                    nullptr);
  }

  void compare_candidates(const Witness& witness) {
    std::vector<Leaf> before, after;
    std::array<Decision, 2> decisions;
    for (Request way : ways_) {
      way.target = spell(space_, witness.path);
      const std::optional<Leaf> old_leaf = old_.sole_leaf(witness.answers[0], way),
                                new_leaf = new_.sole_leaf(witness.answers[1], way);
      if (old_leaf && new_leaf) {
        compare_leaves(way, witness, *old_leaf, *new_leaf);
        continue;
      }
      if (before.empty()) {
        old_.list_leaves(witness.answers[0], before, decisions[0]);
        new_.list_leaves(witness.answers[1], after, decisions[1]);
      }
      const auto classes = split_by_attributes(way, decisions, old_.from.explainer->regexes());
      if (!classes) {
        return findings_.doubt("the conditions on this path are past the budget of the proof",
                               before[0].route, after[0].route);
      }
      for (const auto& [example, winners] : *classes)
        compare_leaves(example, witness, before[winners[0]], after[winners[1]]);
    }
  }

  void compare_leaves(const Request& request, const Witness& witness, const Leaf& before,
                      const Leaf& after) {
    if (before.label != after.label && before.route != nullptr && after.route != nullptr &&
        space_ != Space::kEscapedPaths) {
      if (is_taken(old_, request, before) || is_taken(new_, request, after)) return;
      findings_.note_labels(before.route, after.route);
    }
    if (before.key() == after.key()) return;
    const auto differs = [&](const Request& sample) {
      return try_request(sample, witness, before, after);
    };
    const Action *old_action = old_.plain_action(before), *new_action = new_.plain_action(after);
    if (old_action != nullptr && new_action != nullptr && only_trims(*old_action, *new_action))
      return show_trimming(request, witness, before, after);
    if (differs(request)) return;
    const Rewriting old_way = old_.rewriting(before), new_way = new_.rewriting(after);
    const bool has_template = old_way.has_template || new_way.has_template;
    const bool is_decided = samples_decide(old_way, new_way, read_alike());
    const auto differs_on = [&](const std::vector<std::string>& paths) {
      return std::ranges::any_of(paths, [&](const std::string& path) {
        return differs(request.with_path(spell(space_, path)));
      });
    };
    if (old_way.changes_path || new_way.changes_path) {
      const size_t stripped = std::max(old_way.stripped, new_way.stripped);
      if (differs_on(paths_after(witness.path.substr(0, stripped), witness))) return;
    }
    if ((has_template || !is_decided) &&
        (differs_on(paths_after(witness.path, witness)) || differs_on(another_path(witness)) ||
         std::ranges::any_of(respellings(request, read_alike()), differs))) {
      return;
    }
    if (!is_decided) {
      findings_.doubt(
          "a regex rewrites the path, and the two sides agree on every path that was tried",
          before.route, after.route);
    }
  }

  // A move has this change for every path of a host with a certificate, so it takes no search.
  void show_trimming(Request request, const Witness& witness, const Leaf& before,
                     const Leaf& after) {
    const auto name_of = [&](const Route* route) {
      return depth_ == Depth::kBrief ? WrittenPath(route->origin, "") : written_path(route);
    };
    if (!trimmed_.emplace(name_of(before.route), name_of(after.route), request.https, request.port)
             .second)
      return;
    if (!request.target.ends_with('/')) {
      const std::string longer = witness.path + "/";
      if (!request.target.contains('?') && has_candidates_of(witness, longer)) {
        request.target = spell(space_, longer);
      } else {
        request.add_parameter("unnamed", "/");
      }
    }
    try_request(request, witness, before, after);
  }

  bool has_candidates_of(const Witness& witness, const std::string& path) const {
    return is_normal(space_, path) && old_.automaton.dfa.run(path) == witness.answers[0] &&
           new_.automaton.dfa.run(path) == witness.answers[1];
  }

  static std::pair<uint32_t, uint32_t> candidates_of(const Witness& witness) {
    return {witness.answers[0], witness.answers[1]};
  }

  std::vector<Witness> search(const Operand& third, std::string_view stem) {
    auto found =
        find_witnesses(space_, {{&old_.automaton.dfa}, {&new_.automaton.dfa}, third}, stem);
    if (!found) doubt_product();
    std::vector<Witness> witnesses = std::move(found).value_or(std::vector<Witness>());
    std::ranges::stable_sort(witnesses, {}, candidates_of);
    return witnesses;
  }

  static std::vector<std::string> paths_like(const Witness& wanted,
                                             const std::vector<Witness>& sorted) {
    std::vector<std::string> paths;
    for (const Witness& one :
         std::ranges::equal_range(sorted, candidates_of(wanted), {}, candidates_of))
      paths.push_back(one.path);
    return paths;
  }

  // Paths with the witness's candidates: one for each way to go on after `stem`.
  std::vector<std::string> paths_after(const std::string& stem, const Witness& witness) {
    const auto [entry, is_new] = samples_after_.try_emplace(stem);
    if (is_new) entry->second = search({.dfa = &kinds_of_rest(), .after_stem = true}, stem);
    return paths_like(witness, entry->second);
  }

  // A fixed path and a path that is passed on can agree on one request, and never on two.
  std::vector<std::string> another_path(const Witness& witness) {
    for (const char* more : {"x", "/x"}) {
      if (has_candidates_of(witness, witness.path + more)) return {witness.path + more};
    }
    for (const auto& [side, answer] :
         {std::pair(&old_, witness.answers[0]), std::pair(&new_, witness.answers[1])}) {
      const Chain& chain = side->from.chain;
      const bool is_spelt_once =
          space_ != Space::kEscapedPaths || !side->table().semantics->decodes_every_escape;
      if (is_spelt_once && answer < chain.size() &&
          chain[answer].pattern().kind == MatchKind::kExact)
        return {};
    }
    const Pattern same{MatchKind::kExact, witness.path};
    const auto automaton = automaton::build_set_dfa(std::array{&same});
    return paths_like(witness, search({&automaton.dfa}, ""));
  }

  // Whether the old route took all paths with the witness's candidates only by ignoring case. It is
  // asked of a move to Gateway API, whose prefixes cannot do that.
  bool is_by_case_alone(const Witness& witness, const Route* route) {
    if (route == nullptr || route->pattern.kind != MatchKind::kRegex ||
        !route->pattern.text.starts_with("(?i-s)") || old_.table().semantics->has_listeners ||
        !new_.table().semantics->has_listeners) {
      return false;
    }
    const Pattern strict{MatchKind::kRegex, "(?-s)" + route->pattern.text.substr(6)};
    const auto automaton = automaton::build_set_dfa(std::array{&strict});
    return automaton.fallback.empty() && automaton.dfa.run(witness.path) == kNoMatch &&
           paths_like(witness, search({.dfa = &automaton.dfa, .must_match = true}, "")).empty();
  }

  // Lists the request as a change or as a doubt, if it is one. True if no other need be tried.
  bool try_request(const Request& request, const Witness& witness, const Leaf& old_leaf,
                   const Leaf& new_leaf) {
    if (is_taken(old_, request, old_leaf) || is_taken(new_, request, new_leaf)) return true;
    Outcome before = old_.decide(request, old_leaf), after = new_.decide(request, new_leaf);
    if (before.is_unknown()) doubt_route(old_, before.reason, before.route);
    if (after.is_unknown()) doubt_route(new_, after.reason, after.route);
    if (before.is_unknown() || after.is_unknown()) return true;
    if (same_fate(before, after)) return false;
    Cause cause = cause_of(request, before, after);
    const bool is_escaped = space_ == Space::kEscapedPaths;
    if (!is_escaped && cause != Cause::kListener && cause != Cause::kRedirectSlash &&
        is_by_case_alone(witness, old_leaf.route)) {
      cause = Cause::kLetterCase;
    }
    findings_.changes.add(request, std::move(before), std::move(after), cause, is_escaped);
    return is_escaped || !may_hide_another(cause);
  }

  ChainView old_, new_;
  std::vector<Request> ways_;
  Depth depth_;
  Findings& findings_;
  const std::set<uint32_t>& aside_;
  std::set<uint32_t> in_the_way_;
  size_t tried_ = 1;                                           // Passes over a whole chain.
  Space space_ = Space::kSharedPaths;                          // The one in hand.
  std::map<std::string, std::vector<Witness>> samples_after_;  // For that space, by stem.
  std::set<std::tuple<WrittenPath, WrittenPath, bool, uint16_t>> trimmed_;
};

// Of rules that both chains have in one order, only the first that takes a request matters to it.
// So regexes that are too many for one DFA are put back one at a time, and every change shows in
// one of those comparisons. A rule that takes the examples of others is put back for good.
void compare_pair(const ChainPair& pair, const std::string& method, Depth depth,
                  Findings& findings) {
  std::set<uint32_t> aside;
  ChainDiff whole(pair, method, depth, findings, aside);
  const std::set<uint32_t> separable = whole.separable_rules();
  if (separable.empty()) return whole.run();

  aside = separable;
  const size_t budget =
      automaton::kNarrowWork + automaton::kNarrowWorkPerRoute * pair.before.chain.size();
  size_t work = 0;
  std::set<uint32_t> doubted;
  for (const uint32_t rule : separable) {
    const bool was_aside = aside.erase(rule) > 0;
    std::set<uint32_t> undecided = {rule};
    while (!undecided.empty() && work < budget) {
      ChainDiff part(pair, method, depth, findings, aside);
      part.run();
      work += part.work();
      undecided = part.in_the_way();
      if (separable.size() - aside.size() + undecided.size() > automaton::kNarrowRivals) break;
      for (const uint32_t rival : undecided) aside.erase(rival);
    }
    doubted.merge(undecided);
    if (was_aside) aside.insert(rule);
  }
  for (const ChainRoute& one : pair.before.chain) {
    if (doubted.contains(one.rule)) findings.doubt(kRegexPastBudget, one.route, nullptr);
  }
}

}  // namespace

std::vector<Change> diff_chains(std::vector<ChainPair> pairs, Depth depth, Subject& subject) {
  std::vector<const Route*> routes;
  for (auto& [before, after, ways] : pairs) {
    // Equal rules take different requests if the two sides decode differently.
    if (path_space(before.explainer->table()) == path_space(after.explainer->table()))
      keep_what_differs(before.chain, after.chain);
    for (const Chain* chain : {&before.chain, &after.chain}) {
      for (const ChainRoute& one : *chain) {
        if (one.route) routes.push_back(one.route);
      }
    }
  }
  const std::vector<MethodClass> methods = method_classes(routes);
  Findings findings(subject);
  for (const ChainPair& pair : pairs) {
    if (pair.before.chain.empty()) continue;
    for (const MethodClass& method : methods) compare_pair(pair, method.example, depth, findings);
  }
  std::ranges::move(findings.changes.take(/*escaped=*/false, methods),
                    std::back_inserter(subject.changes));
  return findings.changes.take(/*escaped=*/true, methods);
}

}  // namespace minke::prove
