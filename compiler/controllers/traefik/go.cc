#include "compiler/controllers/traefik/go.h"

#include <re2/re2.h>

#include <algorithm>

#include "compiler/prove/stems.h"
#include "runtime/base/limits.h"
#include "runtime/base/percent.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

bool is_word_byte(char c) { return is_alnum(c) || c == '_'; }

// Go also takes (?<name>, which older releases of RE2 do not.
std::string with_python_names(std::string_view text) {
  std::string respelt;
  for (size_t i = 0; i < text.size(); ++i) {
    respelt += text[i];
    if (text[i] == '\\' && i + 1 < text.size()) {
      respelt += text[++i];
    } else if (text.substr(i).starts_with("(?<") && i + 3 < text.size() &&
               is_word_byte(text[i + 3])) {
      (respelt += text[++i]) += 'P';
    }
  }
  return respelt;
}

void expand_groups(const RE2& regex, std::span<const re2::StringPiece> groups,
                   std::string_view replacement, std::string& out) {
  for (size_t at = 0; (at = replacement.find('$')) != std::string_view::npos;) {
    out += replacement.substr(0, at);
    const auto [name, length] = group_reference_at(replacement.substr(at));
    replacement.remove_prefix(at + length);
    const auto named = regex.NamedCapturingGroups().find(std::string(name));
    size_t number = named != regex.NamedCapturingGroups().end() ? named->second : groups.size();
    if (name.size() == 1 || !name.starts_with('0'))
      number = parse_integer<size_t>(name).value_or(number);
    if (name.empty()) out += '$';
    if (number < groups.size()) out.append(groups[number].begin(), groups[number].end());
  }
  out += replacement;
}

std::string default_spelling(std::string_view decoded) {
  std::string spelt;
  for (const char c : decoded) {
    const bool stays = is_alnum(c) || std::string_view("-._~$&+,/:;=@").contains(c);
    spelt += stays ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return spelt;
}

}  // namespace

Result<GoRegex> GoRegex::compile(std::string_view text) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_max_mem(kMaxRegexBytes);
  GoRegex regex;
  regex.re2_ = std::make_shared<const RE2>(with_python_names(text), options);
  if (regex.re2_->ok() || regex.re2_->error_code() == RE2::ErrorPatternTooLarge) return regex;
  return fail("Go cannot read the regex {}: {}", text, regex.re2_->error());
}

bool GoRegex::is_usable() const { return re2_->ok(); }

bool GoRegex::matches(std::string_view text) const {
  return re2_->Match(text, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

std::optional<std::string_view> GoRegex::first_match(std::string_view text) const {
  re2::StringPiece match;
  if (!re2_->Match(text, 0, text.size(), RE2::UNANCHORED, &match, 1)) return std::nullopt;
  return std::string_view(match.data(), match.size());
}

std::string GoRegex::replace_all(std::string_view text, std::string_view replacement) const {
  std::vector<re2::StringPiece> groups(re2_->NumberOfCapturingGroups() + 1);
  std::string out;
  size_t copied = 0;
  for (size_t from = 0; from <= text.size() && re2_->Match(text, from, text.size(), RE2::UNANCHORED,
                                                           groups.data(), groups.size());) {
    const size_t start = groups[0].data() - text.data(), end = start + groups[0].size();
    out += text.substr(copied, start - copied);
    // An empty match right after another match does not count.
    if (end > copied || start == 0) expand_groups(*re2_, groups, replacement, out);
    copied = end;
    from = std::max(end, from + 1);
  }
  return out.append(text.substr(copied));
}

std::string GoRegex::anchored() const {
  const std::string& text = re2_->pattern();
  // To a route's pattern a dot is any byte, and to Go it is no line break.
  const bool has_dot = text.contains('.');
  if (text.starts_with('^') && !prove::stem_of({MatchKind::kRegex, text}).empty())
    return has_dot ? "(?-s)" + text : text;
  if ((text.starts_with("^/") || text.starts_with("(?i)^/")) && !text.contains('|'))
    return has_dot ? "(?-s)" + text : text;
  return fmt::format(".*(?{}:{})", has_dot ? "-s" : "", text);
}

GroupReference group_reference_at(std::string_view text) {
  if (text.starts_with("$$")) return {.length = 2};
  const bool is_braced = text.starts_with("${");
  const std::string_view rest = text.substr(is_braced ? 2 : 1);
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_word_byte));
  if (name.empty() || (is_braced && !rest.substr(name.size()).starts_with('}'))) return {};
  return {name, name.size() + (is_braced ? 3 : 1)};
}

std::string go_quoted(std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\a\b\f\n\r\t\v", kLetters = R"("\abfnrtv)";
  std::string quoted = "\"";
  for (const char c : text) {
    if (const size_t at = kSpecial.find(c); at != std::string_view::npos) {
      (quoted += '\\') += kLetters[at];
    } else if (static_cast<uint8_t>(c) < ' ' || c == 0x7F) {
      quoted += fmt::format("\\x{:02x}", static_cast<uint8_t>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

UrlPath UrlPath::from_escaped(std::string_view escaped) {
  UrlPath path{percent_decode(escaped)};
  if (escaped != default_spelling(path.decoded)) path.raw = escaped;
  return path;
}

std::string UrlPath::escaped() const {
  const bool fits = !raw.empty() && is_valid_spelling(raw) && percent_decode(raw) == decoded;
  return fits ? raw : default_spelling(decoded);
}

void UrlPath::clean() {
  const std::string spelt = escaped();
  std::string cleaned;
  for (const std::string_view segment : split(spelt, '/')) {
    if (segment == "..") {
      cleaned.resize(cleaned.empty() ? 0 : cleaned.rfind('/'));
    } else if (!segment.empty() && segment != ".") {
      (cleaned += '/') += segment;
    }
  }
  *this = from_escaped(cleaned.empty() || spelt.ends_with('/') ? cleaned + '/' : cleaned);
}

bool has_broken_escape(std::string_view text) {
  for (size_t at = 0; (at = text.find('%', at)) != std::string_view::npos; ++at) {
    if (at + 2 >= text.size() || hex_value(text[at + 1]) < 0 || hex_value(text[at + 2]) < 0)
      return true;
  }
  return false;
}

bool is_valid_spelling(std::string_view path) {
  return !has_broken_escape(path) && std::ranges::all_of(path, [](char c) {
    return is_alnum(c) || std::string_view("-._~!$&'()*+,/:;=@[]%").contains(c);
  });
}

}  // namespace minke::traefik
