// Each attribute that a condition names has a few classes of value: absent, each value that is
// named, and each combination of the regexes. The search takes the first rule that is still open,
// branches on one of its attributes, and drops the rules that this contradicts. It stops when every
// decision has its winner, so n rules on n different headers cost n steps and not 2^n.
#include "compiler/prove/attributes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/witness.h"
#include "runtime/base/percent.h"
#include "runtime/base/text.h"

namespace minke::prove {
namespace {

using Source = Attribute::Source;
using Value = std::optional<std::string>;

Space space_of(Source source) {
  return source == Source::kHeader   ? Space::kHeaderValues
         : source == Source::kCookie ? Space::kCookieValues
                                     : Space::kQueryValues;
}

// The plainest comes first. Nothing if the regexes are past the budget.
std::optional<std::vector<Value>> value_classes(Source source,
                                                const std::vector<const Condition*>& conditions) {
  std::set<Pattern> patterns;
  for (const Condition* condition : conditions) {
    if (const auto* one_of = std::get_if<OneOf>(&condition->test)) {
      for (const std::string& value : one_of->values) patterns.insert({MatchKind::kExact, value});
    } else {
      patterns.insert({MatchKind::kRegex, std::get<RegexText>(condition->test).text});
    }
  }
  std::vector<Value> values = {std::nullopt};
  if (std::ranges::count(patterns, MatchKind::kRegex, &Pattern::kind) == 0) {
    for (const Pattern& named : patterns) {
      if (named.text.empty() || is_normal(space_of(source), named.text))
        values.emplace_back(named.text);
    }
    return values;
  }
  std::vector<const Pattern*> pointers(patterns.size());
  std::ranges::transform(patterns, pointers.begin(), [](const Pattern& one) { return &one; });
  const auto all = automaton::build_set_dfa(pointers, std::vector<bool>(pointers.size(), true));
  const auto witnesses = find_witnesses(space_of(source), {{&all.dfa}});
  if (!witnesses || !all.fallback.empty()) return std::nullopt;
  for (const Witness& witness : *witnesses) values.emplace_back(witness.path);
  values.emplace_back("");  // It comes last, since few clients can send it.
  return values;
}

class AttributeSearch {
 public:
  AttributeSearch(const Request& base, const RegexCache& regexes)
      : base_(base), regexes_(regexes) {}

  std::optional<std::vector<RequestClass>> run(std::span<const Decision> decisions) {
    std::vector<OpenRules> open;
    open.reserve(decisions.size());
    for (const Decision& decision : decisions) open.push_back(add_rules(decision));
    if (!find_values() || !explore(std::move(open))) return std::nullopt;
    return std::move(classes_);
  }

 private:
  struct Variable {
    const Attribute* attribute;
    std::vector<const Condition*> conditions;
    std::vector<Value> values;
    const Value* chosen = nullptr;
  };

  struct Rule {
    size_t number;                                           // In its decision.
    std::vector<std::pair<size_t, const Condition*>> tests;  // Each with its variable.
  };

  using OpenRules = std::vector<uint32_t>;  // Of one decision: those that may still hold.

  OpenRules add_rules(const Decision& decision) {
    OpenRules open;
    for (size_t number = 0; number < decision.size(); ++number) {
      Rule rule{number};
      bool may_hold = true;
      for (const Condition& condition : decision[number]) {
        if (condition.on.source == Source::kMethod || condition.on.source == Source::kScheme) {
          may_hold &= holds(condition, value_of(condition.on, base_), regexes_);
          continue;
        }
        const auto [entry, is_new] = numbers_.try_emplace(condition.on, variables_.size());
        if (is_new) variables_.push_back({&condition.on});
        variables_[entry->second].conditions.push_back(&condition);
        rule.tests.emplace_back(entry->second, &condition);
      }
      if (!may_hold) continue;
      open.push_back(rules_.size());
      rules_.push_back(std::move(rule));
    }
    return open;
  }

  bool find_values() {
    // The search takes attributes to be independent, and these are not.
    const bool has_cookies = std::ranges::any_of(
        variables_, [](const Variable& one) { return one.attribute->source == Source::kCookie; });
    if (numbers_.contains({Source::kHeader, "host"}) ||
        (has_cookies && numbers_.contains({Source::kHeader, "cookie"})) ||
        variables_.size() > automaton::kMaxAttributes) {
      return false;
    }
    return std::ranges::all_of(variables_, [](Variable& variable) {
      auto values = value_classes(variable.attribute->source, variable.conditions);
      if (values) variable.values = std::move(*values);
      return values.has_value();
    });
  }

  // Null if the rule is sure to hold.
  Variable* undecided(uint32_t rule) {
    for (const auto& [variable, condition] : rules_[rule].tests) {
      if (variables_[variable].chosen == nullptr) return &variables_[variable];
    }
    return nullptr;
  }

  // What is left to decide depends only on the open rules, and on which of their tests are passed.
  bool is_new_state(const std::vector<OpenRules>& open) {
    std::vector<uint32_t> key;
    for (const OpenRules& rules : open) {
      for (const uint32_t rule : rules) {
        key.push_back(rule);
        for (const auto& [variable, condition] : rules_[rule].tests)
          key.push_back(variables_[variable].chosen != nullptr);
      }
      key.push_back(UINT32_MAX);
    }
    return seen_.insert(std::move(key)).second;
  }

  bool explore(std::vector<OpenRules> open) {
    Variable* next = nullptr;
    for (OpenRules& rules : open) {
      const auto sure = std::ranges::find(rules, nullptr, [&](auto r) { return undecided(r); });
      if (sure != rules.end()) rules.erase(sure + 1, rules.end());
      if (next == nullptr && !rules.empty()) next = undecided(rules[0]);
    }
    if (!is_new_state(open)) return true;
    if (next == nullptr) return add_class(open);
    for (const Value& value : next->values) {
      next->chosen = &value;
      if (work_ > automaton::kAttributeWork || !explore(remaining(open, *next))) return false;
    }
    next->chosen = nullptr;
    return true;
  }

  std::vector<OpenRules> remaining(std::vector<OpenRules> open, const Variable& decided) {
    const auto fails = [&](const auto& test) {
      return &variables_[test.first] == &decided && !holds(*test.second, *decided.chosen, regexes_);
    };
    for (OpenRules& rules : open) {
      work_ += rules.size();
      std::erase_if(rules,
                    [&](auto rule) { return std::ranges::any_of(rules_[rule].tests, fails); });
    }
    return open;
  }

  bool add_class(const std::vector<OpenRules>& open) {
    RequestClass& found = classes_.emplace_back(RequestClass{base_});
    for (const OpenRules& rules : open)
      found.winners.push_back(rules.empty() ? kNoWinner : rules_[rules[0]].number);
    std::string cookies;
    for (const auto& [attribute, conditions, values, chosen] : variables_) {
      if (chosen == nullptr || !*chosen) continue;
      if (attribute->source == Source::kHeader) {
        found.example.headers.push_back({attribute->name, **chosen});
      } else if (attribute->source == Source::kCookie) {
        cookies += (cookies.empty() ? "" : "; ") + attribute->name + "=" + **chosen;
      } else {
        found.example.add_parameter(percent_encode(attribute->name), percent_encode(**chosen));
      }
    }
    if (!cookies.empty()) found.example.headers.push_back({"cookie", cookies});
    return true;
  }

  const Request& base_;
  const RegexCache& regexes_;
  std::map<Attribute, size_t> numbers_;
  std::vector<Variable> variables_;
  std::vector<Rule> rules_;
  std::set<std::vector<uint32_t>> seen_;
  size_t work_ = 0;
  std::vector<RequestClass> classes_;
};

bool is_plain_word(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return is_alnum(c) || c == '-' || c == '_'; });
}

bool tests_cookie_header(const Decision& decision) {
  return std::ranges::any_of(decision | std::views::join, [](const Condition& condition) {
    return condition.on == Attribute{Source::kHeader, "cookie"};
  });
}

}  // namespace

// Of a repeated cookie the first counts, so only other cookies may come before it.
std::optional<Condition> as_cookie_header(const Condition& condition) {
  const std::string& name = condition.on.name;
  const auto* one_of = std::get_if<OneOf>(&condition.test);
  if (condition.on.source != Source::kCookie || one_of == nullptr || !is_plain_word(name) ||
      !std::ranges::all_of(one_of->values, is_plain_word)) {
    return std::nullopt;
  }
  std::string other = R"([ \t]*[^ \t=;][^;]*)";
  for (size_t i = name.size(); i-- > 0;)
    other = fmt::format("(|[^{0};{1}][^;]*|{0}{2})", name[i], i == 0 ? " \\t" : "", other);
  return Condition{{Source::kHeader, "cookie"},
                   RegexText{fmt::format(R"(([ \t]*{};)*[ \t]*{}[ \t]*=[ \t]*({})[ \t]*(;|$))",
                                         other, name, join(one_of->values, "|"))}};
}

std::optional<std::vector<RequestClass>> split_by_attributes(const Request& base,
                                                             std::span<const Decision> decisions,
                                                             const RegexCache& regexes) {
  if (std::ranges::none_of(decisions, tests_cookie_header))
    return AttributeSearch(base, regexes).run(decisions);
  std::vector<Decision> by_header(decisions.begin(), decisions.end());
  for (Condition& condition : by_header | std::views::join | std::views::join)
    condition = as_cookie_header(condition).value_or(condition);
  return AttributeSearch(base, regexes).run(by_header);
}

}  // namespace minke::prove
