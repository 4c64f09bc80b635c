#include "compiler/controllers/traefik/bounds.h"

#include <algorithm>
#include <set>

#include "compiler/prove/overlap.h"
#include "compiler/prove/stems.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::traefik {
namespace {

using Subject = Matcher::On;

void loosen(Bounds& bounds, std::string_view why) {
  if (bounds.loose.empty()) bounds.loose = why;
}

// The labels at the end of a regex such as ^.+\.example\.com$, and what stands before them.
std::pair<std::string_view, std::string> split_off_domain(std::string_view regex) {
  if (regex.starts_with("(?i)")) regex.remove_prefix(4);
  if (!regex.ends_with('$') || regex.contains('|')) return {regex, ""};
  std::string_view front = regex.substr(0, regex.size() - 1);
  std::string domain;
  for (size_t dot = 0; (dot = front.rfind("\\.")) != std::string_view::npos;) {
    const std::string_view label = front.substr(dot + 2);
    const auto is_plain = [](char c) { return is_lower(c) || is_digit(c) || c == '-'; };
    if (label.empty() || !std::ranges::all_of(label, is_plain) ||
        front.substr(0, dot).ends_with('\\'))
      break;
    domain.insert(0, fmt::format(".{}", label));
    front = front.substr(0, dot);
  }
  return {domain.empty() ? regex : front, domain};
}

// The narrowest host pattern that holds the matcher's hosts. True if it holds no others.
bool bound_hosts(const Matcher& matcher, Bounds& bounds) {
  if (!matcher.regex) {
    bounds.host_kind = matcher.value.starts_with("*.") ? HostKind::kOneLabel : HostKind::kExact;
    bounds.host = matcher.value;
    return true;
  }
  const auto [front, domain] = split_off_domain(matcher.value);
  constexpr std::array<std::string_view, 9> kAnything = {"",     "^.+",  "^.*",   ".+",   ".*",
                                                         "^.+$", "^.*$", "^(.+)", "^(.*)"};
  const bool is_one_label = front == "^[^.]+" && !domain.empty();
  if (!domain.empty()) {
    bounds.host_kind = is_one_label ? HostKind::kOneLabel : HostKind::kSuffix;
    bounds.host = "*" + domain;
  }
  return is_one_label || std::ranges::count(kAnything, front) > 0;
}

bool add_hosts(const Term& term, Bounds& bounds) {
  const Matcher* chosen = nullptr;
  bool is_exact = true;
  for (const Matcher& matcher : term) {
    if (matcher.on != Subject::kHost || matcher.negated) continue;
    Bounds own;
    const bool fits = bound_hosts(matcher, own);
    if (chosen != nullptr && own.host_kind >= bounds.host_kind) continue;
    chosen = &matcher;
    is_exact = fits;
    bounds.host_kind = own.host_kind;
    bounds.host = own.host;
  }
  for (const Matcher& matcher : term) {
    if (matcher.on != Subject::kHost || (&matcher == chosen && is_exact)) continue;
    if (bounds.host_kind != HostKind::kExact) {
      loosen(bounds, matcher.negated ? "its rule leaves out some hosts"
                                     : "its rule takes hosts by " + matcher.value);
    } else if (takes_host(matcher, bounds.host) == matcher.negated) {
      return false;
    }
  }
  return true;
}

bool takes_path(const Pattern& literal, std::string_view path) {
  if (literal.kind == MatchKind::kExact) return path == literal.text;
  return path.starts_with(literal.text) &&
         (literal.kind != MatchKind::kPrefix || path.size() == literal.text.size() ||
          path[literal.text.size()] == '/');
}

bool narrow_paths(Bounds& bounds, const Pattern& other) {
  Pattern& own = bounds.pattern;
  const Pattern everything = Bounds().pattern;
  if (other == everything || other.kind == MatchKind::kDefault || other == own) return true;
  if (own.kind == MatchKind::kRegex || other.kind == MatchKind::kRegex) {
    if (!may_share_paths(own, other)) return false;
    if (prove::compare_patterns(own, other) == prove::Overlap::kNarrower) return true;
    if (own != everything && prove::compare_patterns(other, own) != prove::Overlap::kNarrower)
      loosen(bounds, "its rule has a regex beside another path");
    if (own.kind != MatchKind::kExact) own = other;
    return true;
  }
  // Of two literal patterns that share a path, one holds the other.
  const auto breadth = [](const Pattern& one) {
    return std::pair(-std::ssize(one.text), one.kind);
  };
  const auto [narrow, wide] = std::ranges::minmax({own, other}, {}, breadth);
  own = narrow;
  return takes_path(wide, narrow.text);
}

// A regex for what may follow `start` in a path that none of the literal `holes` matches.
std::string rests_outside(const std::vector<Pattern>& holes, const std::string& start) {
  std::set<char> next;
  for (const Pattern& hole : holes) {
    if (hole.text.size() > start.size() && hole.text.starts_with(start))
      next.insert(hole.text[start.size()]);
  }
  const auto is_hole = [&](MatchKind kind, const std::string& text) {
    return std::ranges::count(holes, Pattern{kind, text}) > 0;
  };
  const auto spelt = [](char c) {
    return is_alnum(c) || c == '/' ? std::string(1, c)
                                   : fmt::format("\\x{:02X}", static_cast<uint8_t>(c));
  };
  std::string others, longer;
  for (const char c : next) {
    others += spelt(c);
    if (!is_hole(MatchKind::kStringPrefix, start + c))
      longer += "|" + spelt(c) + rests_outside(holes, start + c);
  }
  return fmt::format("(?:{}{}{})", is_hole(MatchKind::kExact, start) ? "" : "$|",
                     next.empty() ? "." : "[^" + others + "]", longer);
}

bool cut_holes(Bounds& bounds, std::vector<Pattern> holes) {
  constexpr size_t kMaxHoleBytes = 500;  // The regex nests a group for each.
  Pattern& own = bounds.pattern;
  std::erase_if(holes, [&](const Pattern& hole) { return !may_share_paths(own, hole); });
  size_t bytes = 0;
  for (const Pattern& hole : holes) {
    bytes += hole.kind == MatchKind::kRegex ? kMaxHoleBytes : hole.text.size();
    if (hole.kind != MatchKind::kRegex && own.kind != MatchKind::kRegex &&
        takes_path(hole, own.text) && hole.kind >= own.kind)
      return false;
  }
  if (holes.empty()) return true;
  if (own.kind == MatchKind::kStringPrefix && bytes < kMaxHoleBytes) {
    own = {MatchKind::kRegex, routes::quote_meta(own.text) + rests_outside(holes, own.text)};
  } else {
    loosen(bounds, "its rule leaves out some paths");
  }
  return true;
}

// Traefik matches these characters and their escapes apart, and a table does not.
bool tells_escapes_apart(const Matcher& matcher) {
  const std::string& text = matcher.value;
  for (size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
    if (text.compare(at, 3, "%2F") != 0 && text.compare(at, 3, "%25") != 0) return true;
  }
  return !matcher.regex && text.find_first_of("?#[]") != std::string::npos;
}

bool is_plain_ascii(std::string_view text) {
  return !text.contains("\\p") && !text.contains("\\P") &&
         std::ranges::all_of(text, [](char c) { return static_cast<uint8_t>(c) < 0x80; });
}

bool has_byte_regex(const Matcher& matcher) {
  return is_plain_ascii(matcher.value) && Regex::compile(matcher.regex->anchored());
}

bool add_paths(const Term& term, Bounds& bounds) {
  std::vector<Pattern> holes;
  for (const Matcher& matcher : term) {
    if (matcher.on != Subject::kPath && matcher.on != Subject::kPathPrefix) continue;
    Pattern pattern{matcher.on == Subject::kPath ? MatchKind::kExact : MatchKind::kStringPrefix,
                    matcher.value};
    if (matcher.regex) pattern = {MatchKind::kRegex, matcher.regex->anchored()};
    if (tells_escapes_apart(matcher) || (matcher.regex && !has_byte_regex(matcher))) {
      loosen(bounds, fmt::format("its path {} depends on how a request is spelt", matcher.value));
      if (matcher.negated || matcher.regex) continue;
      pattern = {MatchKind::kStringPrefix,
                 matcher.value.substr(0, matcher.value.find_first_of("%?#[]"))};
    }
    if (matcher.negated) {
      holes.push_back(std::move(pattern));
    } else if (!narrow_paths(bounds, pattern)) {
      return false;
    }
  }
  return cut_holes(bounds, std::move(holes));
}

bool add_condition(Bounds& bounds, const Condition& condition) {
  const auto* wanted = std::get_if<OneOf>(&condition.test);
  for (const Condition& own : bounds.conditions) {
    if (own == condition) return true;
    // Each has one value. A header or a parameter could be repeated to meet two.
    const bool is_single =
        own.on.source == Attribute::Source::kMethod || own.on.source == Attribute::Source::kScheme;
    if (own.on == condition.on && wanted != nullptr && is_single) return false;
  }
  bounds.conditions.push_back(condition);
  return true;
}

// The provider for ingress-nginx's annotations looks for a canary's cookie with such a regex.
std::optional<Condition> as_cookie(const Matcher& matcher) {
  constexpr std::string_view kStart = R"((^|;\s*))", kEnd = "(;|$)";
  const std::string_view text = matcher.value;
  if (matcher.name != "cookie" || !text.starts_with(kStart) || !text.ends_with(kEnd))
    return std::nullopt;
  const std::string_view pair =
      text.substr(kStart.size(), text.size() - kStart.size() - kEnd.size());
  const std::vector<std::string_view> sides = split(pair, '=');
  if (sides.size() != 2 || routes::quote_meta(pair) != pair) return std::nullopt;
  return Condition{{Attribute::Source::kCookie, std::string(sides[0])},
                   OneOf{{std::string(sides[1])}}};
}

Condition condition_of(const Matcher& matcher) {
  if (matcher.on == Subject::kMethod) return method_is({matcher.value});
  const Attribute on{
      matcher.on == Subject::kHeader ? Attribute::Source::kHeader : Attribute::Source::kQuery,
      matcher.name};
  if (!matcher.regex) return {on, OneOf{{matcher.value}}};
  return as_cookie(matcher).value_or(
      Condition{on, RegexText{matcher.regex->anchored(), matcher.value}});
}

bool add_conditions(const Term& term, Bounds& bounds) {
  for (const Matcher& matcher : term) {
    const bool is_attribute = matcher.on == Subject::kHeader || matcher.on == Subject::kQuery;
    bounds.has_odd_requests |= is_attribute || matcher.regex;
    if (matcher.on == Subject::kOpen) {
      bounds.loose = "its rule depends on " + matcher.value;
    } else if (!is_attribute && matcher.on != Subject::kMethod) {
      continue;
    } else if (matcher.negated) {
      loosen(bounds, "its rule leaves out " + describe(condition_of(matcher)));
    } else if (matcher.regex && !has_byte_regex(matcher)) {
      loosen(bounds, "its rule has the regex " + matcher.value);
    } else if ((matcher.on == Subject::kHeader && matcher.name == "host") ||  // Go takes it out.
               !add_condition(bounds, condition_of(matcher))) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Bounds> bounds_of(const Term& term) {
  Bounds bounds;
  if (add_hosts(term, bounds) && add_paths(term, bounds) && add_conditions(term, bounds))
    return bounds;
  return std::nullopt;
}

bool intersect(Bounds& bounds, const Bounds& other) {
  if (bounds.pattern.kind == MatchKind::kDefault) bounds.pattern = Bounds().pattern;
  const auto is_other_value = [&](const Condition& theirs) {
    return std::ranges::any_of(bounds.conditions, [&](const Condition& own) {
      return own.on == theirs.on && own != theirs && std::holds_alternative<OneOf>(own.test) &&
             std::holds_alternative<OneOf>(theirs.test);
    });
  };
  return std::ranges::none_of(other.conditions, is_other_value) &&
         std::ranges::all_of(other.conditions,
                             [&](const Condition& one) { return add_condition(bounds, one); }) &&
         narrow_paths(bounds, other.pattern);
}

bool may_share_paths(const Pattern& one, const Pattern& other) {
  return one.kind == MatchKind::kDefault || other.kind == MatchKind::kDefault ||
         prove::compare_patterns(one, other) != prove::Overlap::kNone;
}

}  // namespace minke::traefik
