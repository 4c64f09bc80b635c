#include "compiler/convert/path_form.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/automaton/syntax.h"
#include "compiler/objects/words.h"
#include "compiler/prove/stems.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

using automaton::Syntax;

// Without the parts that matter only for a path with a line break.
std::string tidied(std::string_view regex) {
  std::string text(regex);
  replace_all(text, R"((?:\n?$))", "$");
  replace_all(text, "(?i-s)", "(?i)");
  return text;
}

// Lists the literal starts of a regex such as /(a|b)(/|$)(.*), after which anything may follow.
class Expansion {
 public:
  struct Way {
    enum class End : uint8_t { kOpen, kClosed, kAnything };

    std::string text;
    End end = End::kOpen;
  };
  using Ways = std::vector<Way>;

  // False if the regex is not of that kind.
  bool add(const Syntax& syntax, Ways& ways) {
    switch (syntax.kind) {
      case Syntax::Kind::kByte:
        return add_byte(syntax.bytes, ways);
      case Syntax::Kind::kAssertion:
        return add_assertion(syntax.assertion, ways);
      case Syntax::Kind::kSequence:
        return std::ranges::all_of(syntax.children, [&](auto& one) { return add(one, ways); });
      case Syntax::Kind::kChoice:
        return add_choices(syntax.children, {}, ways);
      case Syntax::Kind::kRepeat:
        break;
    }
    return add_repeat(syntax, ways);
  }

  bool is_complete = true;  // No way was passed over.

 private:
  static constexpr size_t kMostWays = 16;
  static bool is_dot(const automaton::ByteSet& bytes) { return bytes.count() >= 254; }

  bool add_byte(const automaton::ByteSet& bytes, Ways& ways) {
    if (std::ranges::count(ways, Way::End::kAnything, &Way::end) > 0) return false;
    // The dot in /robots.txt is meant as one.
    is_complete &= !is_dot(bytes);
    const automaton::ByteSet meant = is_dot(bytes) ? automaton::ByteSet().set('.') : bytes;
    if (meant.count() > 4) return false;
    Ways longer;
    for (const Way& way : ways) {
      if (way.end == Way::End::kClosed) continue;
      automaton::for_each_byte(
          meant, [&](int byte) { longer.push_back({way.text + static_cast<char>(byte)}); });
    }
    ways = std::move(longer);
    return ways.size() <= kMostWays;
  }

  static bool add_assertion(automaton::Assertion assertion, Ways& ways) {
    if (assertion == automaton::Assertion::kTextStart) {
      return std::ranges::all_of(
          ways, [](const Way& way) { return way.text.empty() && way.end == Way::End::kOpen; });
    }
    for (Way& way : ways) {
      if (way.end == Way::End::kOpen) way.end = Way::End::kClosed;
    }
    return assertion == automaton::Assertion::kTextEnd;
  }

  bool add_choices(std::span<const Syntax> choices, Ways all, Ways& ways) {
    for (const Syntax& choice : choices) {
      Ways own = ways;
      if (!add(choice, own)) return false;
      std::ranges::move(own, std::back_inserter(all));
    }
    ways = std::move(all);
    return ways.size() <= kMostWays;
  }

  bool add_repeat(const Syntax& repeat, Ways& ways) {
    const Syntax& body = repeat.children[0];
    if (body.kind == Syntax::Kind::kByte && is_dot(body.bytes) && repeat.min <= 1 &&
        repeat.max == Syntax::kUnbounded) {
      for (Way& way : ways) {
        if (way.end == Way::End::kOpen) way.end = Way::End::kAnything;
      }
      return true;
    }
    if (repeat.min == 0 && repeat.max == 1) return add_choices(repeat.children, ways, ways);
    is_complete = false;
    return repeat.min == 0;
  }
};

std::string anchor_of(std::string path) {
  if (path.ends_with('/')) path.pop_back();
  return path;
}

PathForm regex_form(const std::string& regex) {
  std::string plain = tidied(regex);
  const bool ignores_case = replace_all(plain, "(?i)", "");
  PathForm form{.stem = to_lower(prove::stem_of({MatchKind::kRegex, plain})),
                .regex = whole_regex(regex)};
  const std::optional<Syntax> syntax = automaton::parse_regex(plain);
  Expansion expansion;
  Expansion::Ways ways(1);
  if (!syntax || !expansion.add(*syntax, ways)) return form;
  form.is_literal = expansion.is_complete;
  for (const auto& [text, end] : ways) {
    if (!text.empty() && !text.starts_with('/')) continue;
    const bool has_letters = std::ranges::any_of(to_lower(text), is_lower);
    form.is_literal &= !(ignores_case && has_letters) &&
                       (end == Expansion::Way::End::kClosed || text.empty() || text.ends_with('/'));
    form.anchors.push_back(anchor_of(text));
  }
  return form;
}

}  // namespace

PathForm form_of(const Pattern& pattern) {
  if (pattern.kind == MatchKind::kRegex) return regex_form(pattern.text);
  const std::string text = pattern.kind == MatchKind::kDefault ? "" : pattern.text;
  const bool is_open = pattern.kind == MatchKind::kStringPrefix || text.empty();
  return {.anchors = {anchor_of(text)},
          .is_literal = !is_open || text.empty() || text.ends_with('/'),
          .stem = to_lower(text),
          .regex = fmt::format("^{}{}", quote_regex(text),
                               is_open                             ? ".*"
                               : pattern.kind == MatchKind::kExact ? "$"
                                                                   : "(/.*)?$")};
}

std::string whole_regex(std::string_view regex) {
  const std::string text = tidied(regex);
  std::string_view body = text;
  const std::string_view flags = body.starts_with("(?i)") ? body.substr(0, 4) : "";
  body.remove_prefix(flags.size());
  if (prove::may_have_outer_choice(body)) return fmt::format("{}^(?:{}).*", flags, body);
  if (body.starts_with('^')) body.remove_prefix(1);
  const auto ends_in = [&](std::string_view end) {
    return body.ends_with(end) && !body.substr(0, body.size() - end.size()).ends_with('\\');
  };
  const bool is_whole = ends_in("$") || ends_in(".*") || ends_in("(.*)") || ends_in(".+");
  return fmt::format("{}^{}{}", flags, body, is_whole ? "" : ".*");
}

std::string quote_regex(std::string_view text) {
  std::string regex;
  for (const char c : text) {
    if (static_cast<uint8_t>(c) < ' ' || static_cast<uint8_t>(c) >= 0x7F) {
      regex += fmt::format("\\x{:02X}", static_cast<uint8_t>(c));
      continue;
    }
    if (std::string_view(R"(\.+*?()|[]{}^$)").contains(c)) regex += '\\';
    regex += c;
  }
  return regex;
}

}  // namespace minke::convert
