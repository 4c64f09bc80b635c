// From a rule's text, in the syntax of Traefik 3 or 2, to terms of matchers.
#include <algorithm>

#include "compiler/controllers/traefik/rule.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

using On = Matcher::On;
using Arguments = std::vector<std::string>;

// Multiplying out a rule's choices could give exponentially many terms.
constexpr size_t kMaxRuleMatchers = 10'000;
constexpr size_t kMaxRuleDepth = 100;

// Traefik knows each name as it is documented, in lower case, in upper case and capitalised.
bool is_spelling_of(std::string_view written, std::string_view name) {
  const std::string_view rest = written.substr(1);
  return written == name ||
         (equals_ignoring_case(written, name) &&
          (std::ranges::none_of(rest, is_upper) || std::ranges::none_of(written, is_lower)));
}

Result<Matcher> regex_matcher(On on, std::string name, const std::string& text) {
  auto regex = GoRegex::compile(text);
  if (!regex) return fail(regex);
  if (!regex->is_usable()) return Matcher{.value = "a regex that is too large for minke"};
  return Matcher{on, std::move(name), text, std::move(*regex)};
}

Result<Matcher> host_matcher(const std::string& host) {
  if (std::ranges::any_of(host, [](char c) { return static_cast<uint8_t>(c) >= 0x80; }))
    return fail("the host {} is not ASCII", host);
  if (host.find('*', host.starts_with("*.") ? 1 : 0) != std::string::npos)
    return Matcher{.value = fmt::format("Host(`{}`)", host)};
  return Matcher{On::kHost, "", to_lower(host.substr(0, host.size() - host.ends_with('.')))};
}

Result<Matcher> path_matcher(On on, const std::string& path) {
  if (!path.starts_with('/')) return fail("the path {} does not start with /", path);
  return Matcher{on, "", path};
}

Result<Matcher> v3_matcher(std::string_view name, const Arguments& arguments) {
  const auto is = [&](std::string_view wanted, size_t count) {
    return arguments.size() == count && is_spelling_of(name, wanted);
  };
  std::string first = arguments[0];
  if (is("Host", 1)) return host_matcher(first);
  if (is("HostRegexp", 1)) return regex_matcher(On::kHost, "", first);
  if (is("Path", 1)) return path_matcher(On::kPath, first);
  if (is("PathPrefix", 1)) return path_matcher(On::kPathPrefix, first);
  if (is("PathRegexp", 1)) return regex_matcher(On::kPath, "", first);
  if (is("ClientIP", 1)) return Matcher{.value = fmt::format("ClientIP(`{}`)", first)};
  if (is("Header", 2)) return Matcher{On::kHeader, to_lower(first), arguments[1]};
  if (is("HeaderRegexp", 2)) return regex_matcher(On::kHeader, to_lower(first), arguments[1]);
  if (is("Query", 1) || is("QueryRegexp", 1)) return Matcher{On::kQuery, first};
  if (is("Query", 2)) return Matcher{On::kQuery, first, arguments[1]};
  if (is("QueryRegexp", 2)) return regex_matcher(On::kQuery, first, arguments[1]);
  if (!is("Method", 1))
    return fail("Traefik 3 has no matcher {} with {}", name, plural(arguments.size(), "argument"));
  for (char& c : first) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return Matcher{On::kMethod, "", first};
}

// Of version 2's templates, such as /{id:[0-9]+}, only the literal start or end is followed.
Result<Term> v2_term(std::string_view name, const std::string& argument) {
  const Matcher open{.value = fmt::format("{}(`{}`) in the syntax v2", name, argument)};
  const bool is_path = is_spelling_of(name, "Path") || is_spelling_of(name, "PathPrefix");
  Result<Matcher> matcher;
  if (is_spelling_of(name, "HostRegexp")) {
    const std::string end = to_lower(argument.substr(argument.rfind('}') + 1));
    matcher = regex_matcher(On::kHost, "", routes::quote_meta(end) + "$");
  } else if (is_path && argument.contains('{')) {
    matcher = path_matcher(On::kPathPrefix, argument.substr(0, argument.find('{')));
  } else {
    matcher = v3_matcher(is_spelling_of(name, "HostHeader") ? "Host" : name, {argument});
    if (matcher && !argument.contains('*')) return Term{*matcher};
    return matcher ? Result<Term>(Term{open}) : fail(matcher);
  }
  return matcher ? Result<Term>(Term{*matcher, open}) : fail(matcher);
}

Result<Rule> v2_rule(std::string_view name, const Arguments& arguments) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](auto one) { return is_spelling_of(name, one); });
  };
  if (is_one_of({"Headers"}) && arguments.size() == 2)
    return Rule{{{On::kHeader, to_lower(arguments[0]), arguments[1]}}};
  if (is_one_of({"Headers", "HeadersRegexp", "Query"}))
    return Rule{{{.value = fmt::format("{}({}) in the syntax v2", name, join(arguments, ", "))}}};
  if (!is_one_of({"Host", "HostHeader", "HostRegexp", "Path", "PathPrefix", "Method", "ClientIP"}))
    return fail("the syntax v2 has no matcher {}", name);
  Rule rule;
  for (const std::string& argument : arguments) {
    auto term = v2_term(name, argument);
    if (!term) return fail(term);
    rule.push_back(std::move(*term));
  }
  return rule;
}

size_t matcher_count(const Rule& rule) {
  size_t count = 0;
  for (const Term& term : rule) count += term.size();
  return count;
}

// It pushes each negation down to the matchers as it goes.
class RuleParser {
 public:
  RuleParser(std::string_view text, bool is_v2) : rest_(text), is_v2_(is_v2) {}

  Result<Rule> run() {
    auto rule = operands("||", /*negated=*/false, 0);
    if (is_past_limit_) return Rule{{{.value = "a rule that is past minke's limits"}}};
    if (rule && !trim(rest_).empty()) return misplaced();
    return rule;
  }

 private:
  std::unexpected<std::string> misplaced() const {
    if (trim(rest_).empty()) return fail("the rule ends too early");
    return fail("the rule cannot be read from {}", trim(rest_).substr(0, 40));
  }

  std::unexpected<std::string> give_up() {
    is_past_limit_ = true;
    return fail("the rule is past a limit");
  }

  // Go ends an expression at a line break that follows an operand, so there none is skipped.
  bool take(std::string_view token, std::string_view blanks = " \t\r\n") {
    const std::string_view next =
        rest_.substr(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    if (next.starts_with(token)) rest_ = next.substr(token.size());
    return next.starts_with(token);
  }
  bool take_after_operand(std::string_view token) { return take(token, " \t\r"); }

  Result<> multiply(Rule& left, const Rule& right) {
    if (matcher_count(left) * right.size() + matcher_count(right) * left.size() > kMaxRuleMatchers)
      return give_up();
    Rule product;
    for (const Term& one : left) {
      for (const Term& other : right)
        std::ranges::copy(other, std::back_inserter(product.emplace_back(one)));
    }
    left = std::move(product);
    return {};
  }

  Result<Rule> operands(std::string_view sign, bool negated, size_t depth) {
    const auto next = [&] {
      return sign == "||" ? operands("&&", negated, depth) : operand(negated, depth);
    };
    auto rule = next();
    while (rule && take_after_operand(sign)) {
      auto right = next();
      if (!right) return right;
      if ((sign == "||") == negated) {
        if (const auto done = multiply(*rule, *right); !done) return fail(done);
      } else {
        std::ranges::move(*right, std::back_inserter(*rule));
        if (rule->size() > kMaxRuleMatchers) return give_up();
      }
    }
    return rule;
  }

  Result<Rule> operand(bool negated, size_t depth) {
    if (depth > kMaxRuleDepth) return give_up();
    if (take("!")) return operand(!negated, depth + 1);
    if (take("(")) {
      auto rule = operands("||", negated, depth + 1);
      return !rule || take_after_operand(")") ? std::move(rule) : misplaced();
    }
    auto rule = call();
    if (!rule || !negated) return rule;
    Rule opposite{Term()};
    for (Term& term : *rule) {
      Rule any;
      for (Matcher& matcher : term) {
        matcher.negated = true;
        any.push_back({matcher});
      }
      if (const auto done = multiply(opposite, any); !done) return fail(done);
    }
    return opposite;
  }

  Result<Rule> call() {
    take("");
    const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, is_alnum));
    rest_.remove_prefix(name.size());
    if (name.empty() || !take_after_operand("(")) return misplaced();
    Arguments arguments;
    while (!take(")")) {
      std::optional<std::string> argument = literal();
      if (!argument) return misplaced();
      if (argument->empty()) return fail("{} has an empty argument", name);
      arguments.push_back(std::move(*argument));
      if (take_after_operand(")")) break;
      if (!take_after_operand(",")) return misplaced();
    }
    if (arguments.empty()) return fail("{} has no argument", name);
    if (is_v2_) return v2_rule(name, arguments);
    auto matcher = v3_matcher(name, arguments);
    return matcher ? Result<Rule>(Rule{{std::move(*matcher)}}) : fail(matcher);
  }

  std::optional<std::string> literal() {
    const bool is_raw = take("`");
    if (!is_raw && !take("\"")) return std::nullopt;
    constexpr std::string_view kLetters = R"("\abfnrtv)", kBytes = "\"\\\a\b\f\n\r\t\v";
    std::string text;
    for (size_t i = 0; i < rest_.size() && (is_raw || rest_[i] != '\n'); ++i) {
      if (rest_[i] == (is_raw ? '`' : '"')) {
        rest_.remove_prefix(i + 1);
        return text;
      }
      if (is_raw || rest_[i] != '\\') {
        text += rest_[i];
      } else if (i + 1 < rest_.size() && kLetters.contains(rest_[i + 1])) {
        text += kBytes[kLetters.find(rest_[++i])];
      } else {
        // Go would read an escape by number.
        is_past_limit_ = rest_.find_first_of("xuU01234567", i) == i + 1;
        break;
      }
    }
    return std::nullopt;
  }

  std::string_view rest_;
  bool is_v2_;
  bool is_past_limit_ = false;
};

// Traefik removes these from what a client sends, and writes some of them itself.
bool is_forwarding_header(std::string_view name) {
  return name.starts_with("x-forwarded-") || name == "x-real-ip";
}

}  // namespace

Result<Rule> parse_rule(std::string_view text, bool is_v2) {
  auto rule = RuleParser(text, is_v2).run();
  if (!rule) return rule;
  for (Term& term : *rule) {
    for (Matcher& matcher : term) {
      if (matcher.on == On::kHeader && is_forwarding_header(matcher.name))
        matcher = {.value = fmt::format("the header {} ({})", matcher.name, matcher.value),
                   .negated = matcher.negated};
    }
  }
  return rule;
}

}  // namespace minke::traefik
