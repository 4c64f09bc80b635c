#include "compiler/prove/rewriting.h"

#include <algorithm>

#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/stems.h"
#include "runtime/base/text.h"

namespace minke::prove {
namespace {

using Part = Template::Part;

// Takes plain text off the start of a regex, and gives the number of bytes that it matches.
size_t take_literal(std::string_view& regex) {
  size_t length = 0;
  for (; !regex.empty(); ++length) {
    const bool is_escaped = regex.size() > 1 && regex[0] == '\\' && !is_alnum(regex[1]);
    if (!is_escaped && !is_alnum(regex[0]) && !std::string_view("/-_~").contains(regex[0])) break;
    regex.remove_prefix(is_escaped ? 2 : 1);
  }
  return length;
}

// The length of the prefix, if a rewrite such as that of /a(/|$)(.*) to /$2 only swaps one.
std::optional<size_t> swapped_prefix(std::string_view regex, const Template& result) {
  // Each captures the whole rest of the path, in as many groups as its number says.
  constexpr std::array<std::pair<std::string_view, uint8_t>, 9> kRests = {{
      {"(.*)", 1},
      {"(.+)", 1},
      {"?(.*)", 1},
      {"(/.*)", 1},
      {"(/.*)?", 1},
      {"(/|$)(.*)", 2},
      {"($|/)(.*)", 2},
      {R"((/|(?:\n?$))(.*))", 2},
      {R"(((?:\n?$)|/)(.*))", 2},
  }};
  if (regex.starts_with("(?i-s)")) regex.remove_prefix(6);
  if (regex.starts_with('^')) regex.remove_prefix(1);
  // A group that takes the whole rest is not changed by an end after it.
  if (constexpr std::string_view kEnd = R"((?:\n?$))"; regex.ends_with(kEnd))
    regex.remove_suffix(kEnd.size());
  const std::string_view whole = regex;
  size_t length = take_literal(regex);
  // A final slash counts with the rest, where the kinds of rest tell whether it is there.
  const bool ends_in_slash = whole.substr(0, whole.size() - regex.size()).ends_with('/');
  const auto* rest = std::ranges::find(kRests, regex, [](const auto& one) { return one.first; });
  if (rest == kRests.end() || (regex.starts_with('?') && !ends_in_slash)) return std::nullopt;
  if (ends_in_slash) --length;

  // The result must end with the last group, and may have the one before it just in front.
  std::span<const Template::Piece> pieces = result.pieces;
  for (uint8_t group = rest->second; group > 0; --group) {
    if (!pieces.empty() && pieces.back().part == Part::kGroup && pieces.back().group == group) {
      pieces = pieces.first(pieces.size() - 1);
    } else if (group == rest->second) {
      return std::nullopt;
    }
  }
  if (std::ranges::count(pieces, Part::kGroup, &Template::Piece::part) > 0) return std::nullopt;
  return length;
}

void add_captures(const Route& route, const Template& result, Rewriting& way) {
  // Without a regex, every group is empty.
  if (!result.uses(Part::kGroup) || route.groups.empty()) return;
  const std::optional<size_t> length = swapped_prefix(route.groups, result);
  way.captures = true;
  way.is_opaque |= !length;
  way.stripped = std::max(way.stripped, length.value_or(0));
}

void add_path_edit(const Route& route, const PathEdit& edit, Rewriting& way) {
  if (std::holds_alternative<KeepPath>(edit)) return;
  way.changes_path = true;
  if (const auto* replace = std::get_if<ReplacePrefix>(&edit)) {
    if (!replace->strips_match) return;
    way.is_opaque |= route.pattern.kind == MatchKind::kRegex;
    if (!way.is_opaque) way.stripped = route.pattern.text.size();
    return;
  }
  way.has_template = true;
  if (const auto* build = std::get_if<BuildPath>(&edit)) {
    add_captures(route, build->path, way);
    way.is_opaque |= build->query && build->query->uses(Part::kGroup);
  }
}

void add_edits(const Route& route, const Edits& edits, Rewriting& way) {
  add_path_edit(route, edits.path, way);
  way.has_template |= std::ranges::any_of(
      edits.host.pieces, [](const Template::Piece& piece) { return piece.part != Part::kText; });
  way.is_opaque |= edits.host.uses(Part::kGroup);
}

}  // namespace

Rewriting::Rewriting(const Table& table, const Route& route, const Branch* branch)
    : fixed_bytes(stem_of(route.pattern).size()) {
  const Action& action = table.actions[branch != nullptr ? branch->action : route.action];
  if (const auto* forward = std::get_if<Forward>(&action)) {
    add_edits(route, forward->edits, *this);
    for (const Share& share : forward->shares) add_edits(route, share.edits, *this);
  } else if (const auto* redirect = std::get_if<Redirect>(&action)) {
    changes_path = has_template = true;
    add_path_edit(route, redirect->path, *this);
    add_captures(route, redirect->location, *this);
  } else if (route.procedure && std::holds_alternative<Unknown>(action)) {
    changes_path = has_template = is_opaque = true;
  }
  if (branch != nullptr && branch->after_path_edit)
    add_path_edit(route, path_edit_of(table.actions[route.action]), *this);
}

const automaton::Dfa& kinds_of_rest() {
  static const automaton::Dfa kDfa = [] {
    std::vector<Pattern> kinds;
    for (const char* regex : {"$", "/$", "/.*/$", "/", R"(%2F|\\|;)", R"(\.(/|%2F|\\|;|$))",
                              R"(\.\.(/|%2F|\\|;|$))", ".*/$", ""}) {
      kinds.push_back({MatchKind::kRegex, regex});
    }
    std::vector<const Pattern*> pointers(kinds.size());
    std::ranges::transform(kinds, pointers.begin(), [](const Pattern& kind) { return &kind; });
    return automaton::build_set_dfa(pointers).dfa;
  }();
  return kDfa;
}

bool samples_decide(const Rewriting& one, const Rewriting& other, bool read_alike) {
  if (one.is_opaque || other.is_opaque) return false;
  if (one.captures && other.captures) return one.stripped == other.stripped;
  if (!one.captures && !other.captures) return true;
  // The regex may ignore case, so the other route has to say what the stripped bytes are.
  const auto& [capturing, plain] = one.captures ? std::tie(one, other) : std::tie(other, one);
  return !read_alike && plain.fixed_bytes >= capturing.stripped;
}

}  // namespace minke::prove
