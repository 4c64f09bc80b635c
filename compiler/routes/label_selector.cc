#include "compiler/routes/label_selector.h"

#include <algorithm>

#include "compiler/objects/names.h"
#include "runtime/base/text.h"

namespace minke::routes {
namespace {

using Requirement = LabelSelector::Requirement;
using Test = LabelSelector::Test;

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : rest_(trim(text)) {}

  bool at_end() const { return rest_.empty(); }

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_ = trim(rest_.substr(symbol.size()));
    return true;
  }

  std::unexpected<std::string> expected(std::string_view what) const {
    if (at_end()) return fail("expected {} at the end", what);
    return fail("expected {} before \"{}\"", what, rest_);
  }

  Result<Requirement> requirement() {
    const bool negated = take("!");
    Requirement parsed{.key = word(), .test = negated ? Test::kAbsent : Test::kExists};
    if (parsed.key.empty()) return expected("a label's key");
    if (manifest::qualified_name(parsed.key))
      return fail("\"{}\" is not a valid label key", parsed.key);
    if (negated || at_end() || rest_.starts_with(',')) return parsed;
    if (const auto read = comparison(parsed); !read) return fail(read);
    for (const std::string& value : parsed.values) {
      if (manifest::label_value(value)) return fail("\"{}\" is not a valid label value", value);
    }
    return parsed;
  }

 private:
  std::string word() {
    std::string found(rest_.substr(0, rest_.find_first_of(" \t\r\n=!(),<>")));
    take(found);
    return found;
  }

  Result<> comparison(Requirement& parsed) {
    constexpr std::pair<std::string_view, Test> kOperators[] = {{"==", Test::kIn},
                                                                {"=", Test::kIn},
                                                                {"!=", Test::kNotIn},
                                                                {">", Test::kGreater},
                                                                {"<", Test::kLess}};
    for (const auto& [symbol, test] : kOperators) {
      if (!take(symbol)) continue;
      parsed.test = test;
      parsed.values = {word()};
      if (test < Test::kGreater || parse_integer<int64_t>(parsed.values[0])) return {};
      return fail("{} compares with an integer, not \"{}\"", symbol, parsed.values[0]);
    }
    const std::string name = word();
    if (name != "in" && name != "notin")
      return fail("expected =, ==, !=, <, >, in or notin after \"{}\"", parsed.key);
    parsed.test = name == "in" ? Test::kIn : Test::kNotIn;
    if (!take("(")) return expected("(");
    do {
      parsed.values.push_back(word());
    } while (take(","));
    if (!take(")")) return expected(", or )");
    return {};
  }

  std::string_view rest_;
};

bool holds(const Requirement& requirement, const manifest::Entry* label) {
  if (label == nullptr)
    return requirement.test == Test::kAbsent || requirement.test == Test::kNotIn;
  const std::string& value = label->value.value;
  if (requirement.test == Test::kGreater || requirement.test == Test::kLess) {
    const auto number = parse_integer<int64_t>(value);
    const auto bound = parse_integer<int64_t>(requirement.values[0]);
    return number && (requirement.test == Test::kGreater ? number > bound : number < bound);
  }
  const bool listed = std::ranges::find(requirement.values, value) != requirement.values.end();
  return requirement.test == Test::kExists ||
         requirement.test == (listed ? Test::kIn : Test::kNotIn);
}

}  // namespace

Result<LabelSelector> LabelSelector::parse(std::string_view text) {
  LabelSelector selector;
  SelectorParser parser(text);
  if (parser.at_end()) return selector;
  do {
    auto requirement = parser.requirement();
    if (!requirement) return fail(requirement);
    selector.requirements_.push_back(std::move(*requirement));
  } while (parser.take(","));
  if (!parser.at_end()) return parser.expected("a comma");
  return selector;
}

bool LabelSelector::matches(const manifest::Object& object) const {
  return std::ranges::all_of(requirements_,
                             [&](const Requirement& r) { return holds(r, object.label(r.key)); });
}

}  // namespace minke::routes
