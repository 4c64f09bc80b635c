#include "compiler/controllers/nginx/pcre.h"

#include <algorithm>
#include <array>

#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"
#include "runtime/model/regex.h"

namespace minke::nginx {
namespace {

// PCRE's dot takes no newline.
constexpr std::string_view kFlags = "(?i-s)";

// The length of the bracket expression at the start of `text`.
size_t class_length(std::string_view text) {
  size_t at = text.starts_with("[^") ? 2 : 1;
  if (text.substr(at).starts_with(']')) ++at;
  for (; at < text.size() && text[at] != ']'; ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (const size_t end = text.find(']', at);
               text.substr(at).starts_with("[:") && end < text.size() && text[end - 1] == ':') {
      at = end;
    }
  }
  return at + 1;
}

// An escape, a quotation, a bracket expression or one byte.
std::string_view next_token(std::string_view text) {
  if (text.starts_with("\\Q")) return text.substr(0, std::min(text.find("\\E"), text.size()) + 2);
  return text.substr(0, text[0] == '\\' ? 2 : text[0] == '[' ? class_length(text) : 1);
}

bool has_outer_choice(std::string_view text) {
  for (int depth = 0; !text.empty(); text.remove_prefix(next_token(text).size())) {
    depth += static_cast<int>(text[0] == '(') - static_cast<int>(text[0] == ')');
    if (text[0] == '|' && depth == 0) return true;
  }
  return false;
}

// These faults of RE2's are PCRE's too, unless the text has syntax that only PCRE knows.
bool is_broken_in_pcre(std::string_view text, std::string_view error) {
  constexpr std::array kPcreOnly = {"(*", "(?#", "(?x", "\\c"};
  constexpr std::array kFaults = {"missing )", "unexpected )", "missing ]", "trailing \\",
                                  "no argument for repetition"};
  if (std::ranges::any_of(kPcreOnly, [&](const char* syntax) { return text.contains(syntax); }))
    return false;
  const bool double_repeat = error.starts_with("bad repetition operator") && error.ends_with('*');
  return double_repeat ||
         std::ranges::any_of(kFaults, [&](const char* fault) { return error.starts_with(fault); });
}

}  // namespace

std::string respell(std::string_view pcre) {
  std::string regex;
  while (!pcre.empty()) {
    const bool named_group =
        pcre.size() > 3 && pcre.starts_with("(?<") && (is_alnum(pcre[3]) || pcre[3] == '_');
    const std::string_view token = named_group ? pcre.substr(0, 3) : next_token(pcre);
    // PCRE's $ also matches before a final newline.
    regex += named_group ? "(?P<" : token == "$" ? "(?:\\n?$)" : token;
    pcre.remove_prefix(token.size());
  }
  return regex;
}

size_t count_groups(std::string_view pcre) {
  const std::string regex = respell(pcre);
  size_t groups = 0;
  for (std::string_view rest = regex; !rest.empty(); rest.remove_prefix(next_token(rest).size())) {
    if (rest.starts_with("(?P<") || (rest[0] == '(' && !rest.starts_with("(?"))) ++groups;
  }
  return groups;
}

LocationRegex translate_location(std::string_view text) {
  const std::string body = respell(text);
  const std::string flagged = std::string(kFlags) + body;
  // nginx puts ^ before the text and no brackets around it, so only its first choice is anchored.
  const bool loose = has_outer_choice(text);
  if (const auto compiled = routes::has_regex_syntax(text) ? Regex::compile(body) : Result<Regex>();
      !compiled) {
    return {.reading = is_broken_in_pcre(text, compiled.error()) ? LocationRegex::Reading::kBroken
                                                                 : LocationRegex::Reading::kUnknown,
            .pattern = std::string(kFlags) +
                       (loose ? "" : routes::quote_meta(routes::literal_prefix(text))),
            .error = compiled.error()};
  }
  return {.pattern = loose ? fmt::format(".*(?:{}^{})", kFlags, body) : flagged, .groups = flagged};
}

}  // namespace minke::nginx
