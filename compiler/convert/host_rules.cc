// A table takes the first route that matches, and a Gateway the most specific. So rules are not
// copied from routes. At each path that a route names, the table is asked what it does there and
// below, and a rule is written wherever that differs from what a shorter prefix already gives.
// Routes that no prefix can stand for become regexes, whose lengths keep their order.
#include "compiler/convert/host_rules.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "compiler/automaton/set_dfa.h"
#include "compiler/convert/handling.h"
#include "compiler/convert/path_form.h"
#include "compiler/prove/attributes.h"
#include "compiler/prove/change_list.h"
#include "compiler/prove/overlap.h"
#include "compiler/prove/witness.h"
#include "compiler/routes/route_actions.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

using Type = PathMatch::Type;

constexpr size_t kLongestPath = 1024;

// A route as the requests of one scheme meet it.
struct Entry {
  const Route* route = nullptr;
  bool is_own = false;           // It is of the host's first set.
  bool is_conditional = false;   // It may pass a request on to the next.
  std::vector<Branch> branches;  // With the route's conditions. The last is its own action.
  PathForm form;
  bool as_regex = false;
  bool wins = false;

  bool is_exact() const { return route->pattern.kind == MatchKind::kExact; }
};

// Adds the conditions but for the scheme's. False if they cannot hold.
bool add_conditions(const Conditions& conditions, bool https, const RegexCache& regexes,
                    Conditions& to) {
  for (const Condition& condition : conditions) {
    if (condition.on.source != Attribute::Source::kScheme) {
      to.push_back(condition);
    } else if (!holds(condition, https ? "https" : "http", regexes)) {
      return false;
    }
  }
  return true;
}

// A match has one value for each name, so a choice of values makes several. Nothing if the target
// cannot test one of the conditions.
std::optional<std::vector<Conditions>> matches_for(const Conditions& conditions,
                                                   const Dialect& dialect) {
  std::vector<Conditions> matches(1);
  std::set<Attribute> tested;
  for (Condition condition : conditions) {
    if (const auto header = prove::as_cookie_header(condition)) condition = *header;
    std::vector<Condition> choices;
    if (const auto* one_of = std::get_if<OneOf>(&condition.test)) {
      for (const std::string& value : one_of->values) {
        if (!value.empty()) choices.push_back({condition.on, OneOf{{value}}});
      }
    } else if (dialect.has_value_regexes) {
      choices = {{condition.on, RegexText{whole_regex(std::get<RegexText>(condition.test).text)}}};
    }
    if (choices.empty() || condition.on.source == Attribute::Source::kCookie ||
        !tested.insert(condition.on).second) {
      return std::nullopt;
    }
    std::vector<Conditions> longer;
    for (const Conditions& match : matches) {
      for (const Condition& choice : choices) longer.emplace_back(match).push_back(choice);
    }
    matches = std::move(longer);
  }
  return matches;
}

bool can_be_written(std::string_view path) {
  return path.size() <= kLongestPath && !path.contains("//") && !path.contains("%2F") &&
         !path.contains("/./") && !path.contains("/../") && !path.ends_with("/.") &&
         !path.ends_with("/..") && (path.empty() || path.starts_with('/'));
}

// What is done at one path: rules that are tried in order.
struct Fate {
  std::vector<Rule> rules;
  std::vector<Gap> gaps;
  bool is_total = false;
};

class HostConverter {
 public:
  HostConverter(const Explainer& source, bool https, const Dialect& dialect)
      : source_(source), table_(source.table()), https_(https), dialect_(dialect) {}

  HostRules run(std::span<const Set* const> sets) {
    for (const Set* set : sets) {
      for (const Route& route : set->routes) add_entry(route, set == sets[0]);
    }
    const bool has_regexes = std::ranges::any_of(
        entries_, [](const Entry& one) { return one.route->pattern.kind == MatchKind::kRegex; });
    if (has_regexes) drop_shadowed();
    keep_one_upgrade();
    index_stems();
    choose_regexes();
    add_literal_rules();
    add_regex_rules();
    list_dead();
    return std::move(result_);
  }

 private:
  void add_entry(const Route& route, bool is_own) {
    Conditions own;
    if (route.is_built_in() || !add_conditions(route.conditions, https_, source_.regexes(), own))
      return;
    Entry& entry = entries_.emplace_back(Entry{&route, is_own, !own.empty()});
    entry.form = form_of(route.pattern);
    for (const Branch& branch : route.branches) {
      Conditions when = own;
      if (!add_conditions(branch.when, https_, source_.regexes(), when)) continue;
      entry.branches.push_back({when, branch.action});
      if (when.size() == own.size()) return;
    }
    entry.branches.push_back({own, route.action});
  }

  void drop_shadowed() {
    std::vector<const Pattern*> patterns;
    std::vector<bool> conditional;
    for (const Entry& entry : entries_) {
      patterns.push_back(&entry.route->pattern);
      conditional.push_back(entry.is_conditional);
    }
    const automaton::SetDfa all = automaton::build_set_dfa(patterns, conditional);
    const auto witnesses = prove::find_witnesses(prove::Space::kSharedPaths, {{&all.dfa}});
    if (!witnesses) return;
    std::vector<bool> is_reached(entries_.size());
    for (const uint32_t number : all.fallback) is_reached[number] = true;
    for (const prove::Witness& witness : *witnesses) {
      for (const uint32_t number : all.candidates(witness.answers[0])) is_reached[number] = true;
    }
    std::vector<Entry> reached;
    for (size_t i = 0; i < entries_.size(); ++i) {
      const bool is_odd = entries_[i].route->pattern.text.contains('%');
      (is_reached[i] || is_odd ? reached : set_aside_).push_back(std::move(entries_[i]));
    }
    entries_ = std::move(reached);
  }

  // If the whole host goes to https but for some exact paths, one rule does for all the rest.
  void keep_one_upgrade() {
    const auto root = std::ranges::find_if(entries_, [&](const Entry& one) {
      return !one.is_conditional && one.form.is_literal && one.form.stem.size() <= 1 &&
             source_.matches(one.route->pattern, kSampleRest) &&
             source_.matches(one.route->pattern, "/");
    });
    if (https_ || root == entries_.end()) return;
    const ActionId action = root->branches[0].action;
    const auto is_alike = [&](const Entry& one) {
      return one.branches.size() == 1 &&
             table_.actions[one.branches[0].action] == table_.actions[action];
    };
    if (!handle(source_, *root->route, action, {}).does.is_upgrade() ||
        !std::ranges::all_of(entries_,
                             [&](auto& one) { return one.is_exact() || is_alike(one); })) {
      return;
    }
    // An exact path that comes too late must not be left to come in time.
    const auto first_wide = std::ranges::find_if_not(entries_, &Entry::is_exact);
    if (std::any_of(first_wide, entries_.end(), [&](auto& one) { return !is_alike(one); })) return;
    Entry kept = *root;
    entries_.erase(first_wide, entries_.end());
    entries_.push_back(std::move(kept));
    set_aside_.clear();
  }

  void index_stems() {
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      by_stem_[entries_[i].form.stem].push_back(i);
      stem_sizes_.insert(entries_[i].form.stem.size());
    }
  }

  // The entries whose stem starts this text, in order.
  std::vector<uint32_t> starting(std::string_view text) const {
    const std::string lower = to_lower(text);
    std::vector<uint32_t> found;
    for (const size_t size : stem_sizes_) {
      if (size > lower.size()) break;
      const auto listed = by_stem_.find(std::string_view(lower).substr(0, size));
      if (listed != by_stem_.end()) std::ranges::copy(listed->second, std::back_inserter(found));
    }
    std::ranges::sort(found);
    return found;
  }

  // The entries that a request for the path tries, as far as the first that surely takes it.
  std::vector<uint32_t> tried_at(const std::string& path, bool only_literal) const {
    std::vector<uint32_t> tried;
    for (const uint32_t number : starting(path)) {
      const Entry& entry = entries_[number];
      if (only_literal && (entry.as_regex || entry.form.anchors.empty())) continue;
      if (!source_.matches(entry.route->pattern, path)) continue;
      tried.push_back(number);
      if (!entry.is_conditional) break;
    }
    return tried;
  }

  bool only_answers(const Entry& entry) const {
    return std::holds_alternative<Respond>(table_.actions[entry.branches.back().action]);
  }

  bool stands_for_no_route(ActionId action) const {
    return routes::means_no_route(table_.actions[action]);
  }

  bool may_be_regex(const Entry& entry) const {
    return dialect_.has_path_regexes && entry.form.regex.size() <= kLongestPath &&
           std::ranges::all_of(entry.branches, [&](const Branch& branch) {
             return fits_a_regex(*entry.route, table_.actions[branch.action]) &&
                    !stands_for_no_route(branch.action);
           });
  }

  // The prefix /a also takes /a itself, and no rule can give that back to having no route.
  bool leaves_a_hole(const Entry& entry) const {
    return std::ranges::any_of(entry.form.anchors, [&](const std::string& anchor) {
      if (!source_.matches(entry.route->pattern, anchor + std::string(kSampleRest))) return false;
      return std::ranges::any_of(std::array{anchor, anchor + "/"}, [&](const std::string& path) {
        if (path.empty() || source_.matches(entry.route->pattern, path)) return false;
        const std::vector<uint32_t> tried = tried_at(path, /*only_literal=*/false);
        return tried.empty() || stands_for_no_route(entries_[tried[0]].branches[0].action);
      });
    });
  }

  // For each entry, the earlier ones that share a path with it. Exact paths come first anyway.
  void find_rivals() {
    rivals_.resize(entries_.size());
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      for (const uint32_t other : starting(entries_[i].form.stem)) {
        const bool is_met_twice = entries_[other].form.stem == entries_[i].form.stem && other >= i;
        if (is_met_twice || entries_[i].is_exact() || entries_[other].is_exact()) continue;
        rivals_[std::max(i, other)].push_back(std::min(i, other));
      }
    }
  }

  const std::vector<uint32_t>& rivals_of(uint32_t number) {
    if (checked_.insert(number).second) {
      std::erase_if(rivals_[number], [&](uint32_t earlier) {
        return prove::compare_patterns(entries_[earlier].route->pattern,
                                       entries_[number].route->pattern) == prove::Overlap::kNone;
      });
    }
    return rivals_[number];
  }

  // A regex outranks every prefix. So the routes before it must be regexes too, and if one of those
  // needs its prefix, the later route makes do with a prefix as well.
  void choose_regexes() {
    for (Entry& entry : entries_) {
      if (entry.form.anchors.empty()) {
        entry.as_regex = dialect_.has_path_regexes && entry.form.regex.size() <= kLongestPath;
      } else if (dialect_.regexes_come_first && !entry.is_exact() && may_be_regex(entry)) {
        entry.as_regex = !entry.form.is_literal || leaves_a_hole(entry);
      }
    }
    if (std::ranges::none_of(entries_, &Entry::as_regex)) return;
    find_rivals();
    std::vector<bool> needs_prefix(entries_.size());
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      Entry& entry = entries_[i];
      if (entry.form.anchors.empty() || (entry.as_regex && only_answers(entry))) continue;
      const auto is_held = [&](uint32_t earlier) -> bool { return needs_prefix[earlier]; };
      needs_prefix[i] = !may_be_regex(entry) || (std::ranges::any_of(rivals_[i], is_held) &&
                                                 std::ranges::any_of(rivals_of(i), is_held));
      entry.as_regex &= !needs_prefix[i];
    }
    for (uint32_t i = entries_.size(); i-- > 0;) {
      if (!entries_[i].as_regex) continue;
      for (const uint32_t earlier : rivals_of(i))
        entries_[earlier].as_regex |= !needs_prefix[earlier] && may_be_regex(entries_[earlier]);
    }
  }

  void add_branch(const Entry& entry, const Branch& branch, const Site& site, const PathMatch& path,
                  Fate& fate) const {
    const Route& route = *entry.route;
    const bool fits =
        site.type != Type::kRegex || fits_a_regex(route, table_.actions[branch.action]);
    Handled handled = fits ? handle(source_, route, branch.action, site) : Handled();
    if (!fits ||
        (site.type == Type::kRegex && handled.does.path.type == PathChange::Type::kPrefix)) {
      handled = {
          .gaps = {{route.origin, "rewrite",
                    route.path + ": no filter can use a regex's groups, so it answers 500"}}};
    }
    std::ranges::move(handled.gaps, std::back_inserter(fate.gaps));
    auto matches = matches_for(branch.when, dialect_);
    if (!matches) {
      fate.gaps.push_back({route.origin, "regex",
                           fmt::format("{}: this Gateway is not known to have a match for {}",
                                       route.path, describe(branch.when.back()))});
      // What was refused stays refused, even if more is refused with it.
      if (handled.does.kind != Handling::Kind::kClose) return;
      matches.emplace(1);
    }
    for (Conditions& match : *matches) {
      const bool is_shared = handled.does.is_upgrade() && path.is_root() && match.empty();
      fate.is_total = match.empty();
      fate.rules.push_back(
          {path, std::move(match), handled.does, is_shared ? kSharedOrigin : route.origin});
    }
  }

  Fate fate_of(const std::vector<uint32_t>& tried, const Site& site, const PathMatch& path) {
    Fate fate;
    for (const uint32_t number : tried) {
      entries_[number].wins = true;
      for (const Branch& branch : entries_[number].branches) {
        if (fate.is_total || stands_for_no_route(branch.action)) return fate;
        add_branch(entries_[number], branch, site, path, fate);
      }
    }
    return fate;
  }

  // Whether the last of `rules` do at their path what the rules of a shorter prefix do there.
  static bool ends_like(const std::vector<Rule>& rules, const std::vector<Rule>& inherited) {
    const auto is_alike = [](const Rule& own, Rule other) {
      const std::string_view prefix = other.path.value;
      other.does.path =
          seen_from(other.does.path, prefix, std::string_view(own.path.value).substr(prefix.size()),
                    own.path.type);
      return own.conditions == other.conditions && own.does == other.does &&
             (own.origin == other.origin || own.does.is_upgrade());
    };
    return rules.size() >= inherited.size() &&
           std::ranges::equal(std::span(rules).last(inherited.size()), inherited, is_alike);
  }

  const std::vector<Rule>& inherited_at(std::string_view path) const {
    static const std::vector<Rule> kNone;
    for (;; path = path.substr(0, path.rfind('/'))) {
      if (const auto found = prefixes_.find(path); found != prefixes_.end()) return found->second;
      if (path.empty()) return kNone;
    }
  }

  void keep(const Fate& fate, size_t count) {
    std::ranges::copy(std::span(fate.rules).first(count), std::back_inserter(result_.rules));
    if (count > 0 || fate.rules.empty())
      std::ranges::copy(fate.gaps, std::back_inserter(result_.gaps));
  }

  void add_rules_at(const std::string& path, Type type) {
    const PathMatch match{type, spell_path(table_.semantics->decodes_every_escape, path)};
    if (!can_be_written(match.value)) return;
    const bool is_exact = type == Type::kExact;
    std::vector<uint32_t> tried =
        tried_at(is_exact ? path : path + std::string(kSampleRest), !is_exact);
    if (!tried.empty() && entries_[tried[0]].as_regex) return;
    const bool has_regex = is_exact && std::ranges::any_of(starting(path), [&](uint32_t number) {
                             return entries_[number].as_regex &&
                                    source_.matches(entries_[number].route->pattern, path);
                           });
    Fate fate = fate_of(tried, {type, path, https_}, match);
    const std::vector<Rule>& inherited = inherited_at(match.value);
    const bool inherits = !has_regex && ends_like(fate.rules, inherited);
    const size_t count = fate.rules.size() - (inherits ? inherited.size() : 0);
    keep(fate, count);
    if (match.is_root()) result_.is_total = fate.is_total;
    if (!is_exact && count > 0) prefixes_.emplace(match.value, std::move(fate.rules));
  }

  void add_literal_rules() {
    std::set<std::string> anchors = {""};
    for (const Entry& entry : entries_) {
      if (entry.as_regex) continue;
      anchors.insert(entry.form.anchors.begin(), entry.form.anchors.end());
      if (!entry.form.anchors.empty()) continue;
      result_.gaps.push_back(
          {entry.route->origin, "regex",
           entry.route->path + ": only a regex matches it, and this Gateway's are not known"});
    }
    for (const std::string& anchor : anchors) {
      add_rules_at(anchor, Type::kPrefix);
      if (!anchor.empty()) add_rules_at(anchor, Type::kExact);
      add_rules_at(anchor + "/", Type::kExact);
    }
  }

  // Implementations try the longer regex first, so one that must come first gets more brackets.
  void add_regex_rules() {
    std::vector<size_t> least_size(entries_.size());
    for (uint32_t i = entries_.size(); i-- > 0;) {
      if (!entries_[i].as_regex) continue;
      std::string& regex = entries_[i].form.regex;
      while (regex.size() < std::min(least_size[i], kLongestPath - 1))
        regex = fmt::format("({})", regex);
      for (const uint32_t earlier : rivals_of(i))
        least_size[earlier] = std::max(least_size[earlier], regex.size() + 1);
    }
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      if (!entries_[i].as_regex) continue;
      const Fate fate =
          fate_of({i}, {Type::kRegex, "", https_}, {Type::kRegex, entries_[i].form.regex});
      keep(fate, fate.rules.size());
    }
  }

  void list_dead() {
    std::set<prove::WrittenPath> seen;
    for (const Entry& entry : entries_) {
      if (entry.wins || entry.form.anchors.empty()) seen.insert(prove::written_path(entry.route));
    }
    for (const auto* list : {&entries_, &set_aside_}) {
      for (const Entry& entry : *list) {
        const Route& route = *entry.route;
        if (entry.is_own && !route.implicit && seen.insert(prove::written_path(&route)).second)
          result_.dead.push_back(&route);
      }
    }
  }

  const Explainer& source_;
  const Table& table_;
  bool https_;
  const Dialect& dialect_;

  std::vector<Entry> entries_, set_aside_;
  std::unordered_map<std::string_view, std::vector<uint32_t>> by_stem_;
  std::set<size_t> stem_sizes_;
  std::vector<std::vector<uint32_t>> rivals_;  // By their stems alone, until they are checked.
  std::set<uint32_t> checked_;
  std::map<std::string, std::vector<Rule>, std::less<>> prefixes_;  // All that holds under each.
  HostRules result_;
};

}  // namespace

HostRules rules_for(const Explainer& source, std::span<const Set* const> sets, bool https,
                    const Dialect& dialect) {
  return HostConverter(source, https, dialect).run(sets);
}

}  // namespace minke::convert
