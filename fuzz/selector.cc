// Input: a label selector, then a line KEY=VALUE for each label. The parser accepts what a grammar
// in regexes accepts, and both select the same objects.
#include <re2/re2.h>

#include <algorithm>

#include "compiler/routes/label_selector.h"
#include "fuzz/harness/target.h"

namespace minke::fuzz {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

struct Clause {
  std::string negation, key, symbol, value, word, list;
};

bool is_value(std::string_view text) {
  static const RE2 kValue("([[:alnum:]]([-_.[:alnum:]]{0,61}[[:alnum:]])?)?", RE2::Latin1);
  return RE2::FullMatch(text, kValue);
}

bool is_key(std::string_view key) {
  static const RE2 kDomain(R"([a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*)",
                           RE2::Latin1);
  const size_t slash = key.find('/');
  const std::string_view name = key.substr(slash + 1);
  if (name.empty() || !is_value(name)) return false;
  return slash == key.npos || (slash <= 253 && RE2::FullMatch(key.substr(0, slash), kDomain));
}

std::vector<std::string_view> values_of(const Clause& clause) {
  if (clause.word.empty()) return {clause.value};
  std::vector<std::string_view> values = split(clause.list, ',');
  for (std::string_view& value : values) {
    value.remove_prefix(std::min(value.find_first_not_of(kBlanks), value.size()));
    value = value.substr(0, value.find_last_not_of(kBlanks) + 1);
  }
  return values;
}

bool is_valid(const Clause& clause) {
  if (!clause.negation.empty() && !(clause.symbol + clause.word).empty()) return false;
  if ((clause.symbol == "<" || clause.symbol == ">") && !parse_integer<int64_t>(clause.value))
    return false;
  return is_key(clause.key) && std::ranges::all_of(values_of(clause), is_value);
}

std::optional<std::vector<Clause>> read_clauses(std::string_view text) {
  static const RE2 kClause(R"([ \t\r\n]*(!?)[ \t\r\n]*([-\w./]+))"
                           R"((?:[ \t\r\n]*(==?|!=|<|>)[ \t\r\n]*([-\w.]*))"
                           R"(|[ \t\r\n]+(in|notin)[ \t\r\n]*\(([^)]*)\))?[ \t\r\n]*,)",
                           RE2::Latin1);
  std::vector<Clause> clauses;
  if (text.find_first_not_of(kBlanks) == text.npos) return clauses;
  const std::string ended = std::string(text) + ",";
  for (re2::StringPiece rest = ended; !rest.empty();) {
    Clause& c = clauses.emplace_back();
    if (!RE2::Consume(&rest, kClause, &c.negation, &c.key, &c.symbol, &c.value, &c.word, &c.list) ||
        !is_valid(c)) {
      return std::nullopt;
    }
  }
  return clauses;
}

bool holds(const Clause& clause, const manifest::Object& object) {
  const manifest::Entry* label = object.label(clause.key);
  const std::string test = clause.symbol + clause.word;
  if (test.empty()) return (label != nullptr) == clause.negation.empty();
  if (test == "<" || test == ">") {
    const auto number = label ? parse_integer<int64_t>(label->value.value) : std::nullopt;
    const int64_t bound = std::stoll(clause.value);
    return number && (test == "<" ? *number < bound : *number > bound);
  }
  const bool listed =
      label != nullptr && std::ranges::count(values_of(clause), label->value.value) > 0;
  return listed != (test == "!=" || test == "notin");
}

}  // namespace

void check_input(std::string_view input) {
  const std::vector<std::string_view> lines = split(input, '\n');
  const auto selector = routes::LabelSelector::parse(lines.front());
  const auto clauses = read_clauses(lines.front());
  require(selector.has_value() == clauses.has_value(),
          "the parser accepts the grammar, and no more", lines.front());
  if (!selector) return;

  manifest::Object object;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const auto parts = split(line, '=');
    object.labels.push_back({{std::string(parts.front())}, {std::string(parts.back())}});
  }
  const bool expected =
      std::ranges::all_of(*clauses, [&](const Clause& c) { return holds(c, object); });
  require(selector->matches(object) == expected, "both select the same objects", input);
}

}  // namespace minke::fuzz
