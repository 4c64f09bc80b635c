#include "compiler/repository/variables.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <mutex>

#include "compiler/repository/limits.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

constexpr size_t kNoPosition = std::string_view::npos;
constexpr std::string_view kStandInStart = "qz";

// One ${...} in a text.
struct Expression {
  std::string_view whole;
  std::string_view name;
  std::string_view operation;  // What follows the name, such as ":=default".
  std::string_view line;
  std::string_view before;  // In its line.
};

// Like the errors that it is printed among, this belongs to the whole process.
struct StandIns {
  std::mutex mutex;
  std::map<std::string, std::string, std::less<>> names;
};

StandIns& stand_ins() {
  static StandIns all;
  return all;
}

bool is_name_character(char c) { return is_alnum(c) || c == '_'; }

// Just after the brace that closes the expression at `start`.
size_t expression_end(std::string_view text, size_t start) {
  constexpr size_t kLongest = 1000;
  size_t depth = 0;
  for (size_t at = start + 1; at < std::min(text.size(), start + kLongest) && text[at] != '\n';
       ++at) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at + 1;
  }
  return kNoPosition;
}

std::string rewrite(std::string_view text, bool has_escapes, const auto& replace) {
  std::string result;
  std::string_view line = text.substr(0, 0);
  size_t copied = 0;
  for (size_t at = 0; (at = text.find('$', at)) != kNoPosition;) {
    if (has_escapes && text.substr(at).starts_with("$$")) {
      result.append(text.substr(copied, at + 1 - copied));
      copied = at += 2;
      continue;
    }
    const size_t end = text.substr(at).starts_with("${") ? expression_end(text, at) : kNoPosition;
    const std::string_view inner = end == kNoPosition ? "" : text.substr(at + 2, end - at - 3);
    const std::string_view name(inner.begin(), std::ranges::find_if_not(inner, is_name_character));
    // A value may be long, and be named many times.
    if (!is_variable_name(name) || result.size() > kMaxRenderInputBytes) {
      ++at;
      continue;
    }
    if (text.data() + at >= line.data() + line.size()) {
      const size_t start = text.rfind('\n', at) + 1;
      line = text.substr(start, text.find('\n', at) - start);
    }
    result.append(text.substr(copied, at - copied));
    result += replace(Expression{text.substr(at, end - at),
                                 name,
                                 inner.substr(name.size()),
                                 line,
                                 {line.data(), text.data() + at}});
    copied = at = end;
  }
  return result.append(text.substr(copied));
}

std::optional<std::string_view> default_of(std::string_view operation) {
  for (const std::string_view mark : {":=", ":-", "=", "-"}) {
    if (operation.starts_with(mark)) return operation.substr(mark.size());
  }
  return std::nullopt;
}

// ${NAME/old/new}, and with // for every occurrence.
std::string replaced(std::string value, std::string_view operation) {
  const bool everywhere = operation.starts_with("//");
  operation.remove_prefix(everywhere ? 2 : 1);
  const std::string_view old = operation.substr(0, operation.find('/'));
  const std::string_view fresh = operation.substr(std::min(old.size() + 1, operation.size()));
  for (size_t at = 0; !old.empty() && (at = value.find(old, at)) != kNoPosition;
       at += fresh.size()) {
    value.replace(at, old.size(), fresh);
    if (!everywhere) break;
  }
  return value;
}

// Empty for an operation that minke does not know.
std::optional<std::string> operate(std::string value, std::string_view operation) {
  if (operation.empty()) return value;
  if (operation == ",,") return to_lower(value);
  if (operation.starts_with('/') && operation.find_first_of("#%\\$") == kNoPosition)
    return replaced(std::move(value), operation);
  if (!operation.starts_with(':')) return std::nullopt;
  const std::vector<std::string_view> numbers = split(operation.substr(1), ':');
  const auto start = parse_integer<size_t>(numbers[0]);
  const auto length = numbers.size() > 1 ? parse_integer<size_t>(numbers[1]) : kNoPosition;
  if (!start || !length) return std::nullopt;
  return value.substr(std::min(*start, value.size()), *length);
}

std::string evaluate(const Expression& expression, const Variables& variables) {
  const auto found = variables.find(expression.name);
  const bool is_secret = found != variables.end() && !found->second;
  const std::string value = found == variables.end() ? "" : found->second.value_or("");
  const auto fallback = default_of(expression.operation);
  if (fallback && !is_secret)
    return value.empty() ? substitute_as_flux(*fallback, variables) : value;
  if (found != variables.end() && !is_secret) {
    if (auto result = operate(value, expression.operation)) return *result;
  }
  if (fallback || expression.operation.empty()) return fmt::format("${{{}}}", expression.name);
  // The result is another unknown, which changes with all that it is made of.
  return fmt::format("${{{}_{:04X}}}", expression.name,
                     hash_of_parts({expression.operation, value}) & 0xFFFF);
}

// nginx has ${names} of its own, in lower case, in snippets and annotations.
bool may_be_nginx_variable(const Expression& expression) {
  static const RE2 kPlainField(R"(\s*(- +)?(\w+: +)?[^\s;]+\s*)");
  constexpr size_t kLongestField = 400;
  return std::ranges::any_of(expression.name, is_lower) &&
         (expression.line.size() > kLongestField || !RE2::FullMatch(expression.line, kPlainField));
}

std::string stand_in_for(const Expression& expression) {
  if (!expression.operation.empty() || may_be_nginx_variable(expression))
    return std::string(expression.whole);
  const uint64_t hash = hash64(expression.name);
  const std::string_view before = expression.before;
  const std::string_view key = before.substr(0, before.find_last_not_of(" \"'") + 1);
  if (key.ends_with("number:") || key.ends_with("port:") || key.ends_with("Port:"))
    return std::to_string(49152 + hash % 16384);
  std::string word = fmt::format("{}{}{}", kStandInStart, static_cast<char>('a' + hash % 26),
                                 to_lower(expression.name));
  std::ranges::replace(word, '_', '-');
  if (word.ends_with('-')) word.back() = 'x';
  const std::scoped_lock lock(stand_ins().mutex);
  // Names that differ only in letter case may hash alike.
  while (stand_ins().names.try_emplace(word, expression.whole).first->second != expression.whole)
    word += 'x';
  return key.ends_with("path:") ? "/" + word : word;
}

}  // namespace

bool is_variable_name(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_name_character);
}

std::string substitute_as_flux(std::string_view text, const Variables& variables) {
  return rewrite(text, true, [&](const Expression& found) { return evaluate(found, variables); });
}

std::string substitute_known(std::string_view text, const Variables& variables) {
  return rewrite(text, false, [&](const Expression& found) {
    return variables.contains(found.name) ? evaluate(found, variables) : std::string(found.whole);
  });
}

std::string with_stand_ins(std::string_view text) { return rewrite(text, false, stand_in_for); }

std::string without_stand_ins(std::string text) {
  const std::scoped_lock lock(stand_ins().mutex);
  const auto& names = stand_ins().names;
  if (names.empty()) return text;
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; (at = text.find(kStandInStart, at)) != kNoPosition; ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    // Backwards, so that the longest word is met first.
    auto found = std::make_reverse_iterator(names.upper_bound(rest));
    while (found != names.rend() && !rest.starts_with(found->first)) ++found;
    if (found == names.rend() || at < copied) continue;
    result.append(text, copied, at - copied).append(found->second);
    copied = at + found->first.size();
  }
  return result.append(text, copied);
}

}  // namespace minke::repository
