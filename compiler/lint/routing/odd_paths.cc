#include "compiler/lint/routing/odd_paths.h"

#include <algorithm>

#include "compiler/lint/rule.h"
#include "runtime/base/text.h"
#include "runtime/model/request_path.h"

namespace minke::lint {
namespace {

constexpr std::string_view kSyntaxButDot = R"(\+*?()|[]{}^$)";

// Nearly every path is like this, and needs no closer look.
bool is_plainly_normal(std::string_view path) {
  return !path.contains("//") && std::ranges::all_of(path, [](char c) {
    return is_alnum(c) || c == '/' || c == '-' || c == '_';
  });
}

}  // namespace

bool looks_like_pattern(std::string_view path) {
  return path.find_first_of(R"(*|\^[{)") != std::string_view::npos || path.contains(".+") ||
         path.contains("(?") || path.contains(")?") || path.ends_with('$');
}

std::string beyond_the_path(std::string_view written, const Pattern& pattern) {
  const bool regex = pattern.kind == MatchKind::kRegex;
  // In "[^?#]" or "($|\?)" they are harmless, and in a Prefix such text has a finding of its own.
  if (written.find_first_of(regex ? "[(|" : "[(|*") != std::string_view::npos) return "";
  if (written.contains(regex ? "\\?" : "?") && !written.contains("\\??")) {
    return "the query is no part of the path, and routes never look at it";
  }
  if (written.contains("%00")) return "a request with %00 is refused";
  if (written.contains('#')) return "clients do not send the fragment, from the # on";
  return written.ends_with(' ') || written.ends_with('\n') ? "it ends in white space" : "";
}

std::string never_normal(const Pattern& pattern) {
  if (is_plainly_normal(pattern.text) || !pattern.text.starts_with('/')) return "";
  std::string sample = pattern.text;
  if (pattern.kind == MatchKind::kRegex) {
    if (sample.find_first_of(kSyntaxButDot) != std::string::npos || sample.contains("%.") ||
        sample.contains("%2."))
      return "";
    std::ranges::replace(sample, '.', 'x');
  }
  const bool open_ended =
      pattern.kind == MatchKind::kRegex || pattern.kind == MatchKind::kStringPrefix;
  if (open_ended) sample += sample.ends_with('%') ? "25" : sample.ends_with("%2") ? "5" : "x";
  const std::string target = encode_path(sample);
  RequestPath path;
  if (const PathFault fault = path.assign(target); fault != PathFault::kNone) {
    return fmt::format("a request for it is refused: {}", describe(fault));
  }
  if (path.normal() == sample) return "";
  return sample.contains("//") ? "repeated slashes count as one before a path is matched"
         : sample.contains('%')
             ? "escapes are decoded before a path is matched, so write the character itself"
             : "dot segments are resolved before a path is matched";
}

}  // namespace minke::lint
