#include "compiler/manifest/syntax/yaml_errors.h"

#include <algorithm>
#include <array>

namespace minke::manifest {
namespace {

struct Explanation {
  std::string_view problem;  // A part of libyaml's words.
  std::string_view message;
  std::string_view fix;
  bool at_context = false;
};

constexpr std::string_view kIndentWithSpaces = "indent with spaces";
constexpr std::string_view kCheckIndentation = "check the indentation and quotes here and above";

constexpr auto kExplanations = std::to_array<Explanation>({
    {"alphabetic or numeric", "a value that starts with * or & is read as an alias or an anchor",
     "put it in quotes", true},
    {"unknown escape", "this is not an escape that YAML knows",
     "use single quotes, in which a backslash is only a backslash"},
    {"tab character", "a tab cannot indent YAML", kIndentWithSpaces},
    {"cannot start any token", "a value cannot start with this character", "put it in quotes"},
    {"mapping values are not allowed", "a key cannot start here",
     "check the indentation here and above, or put a value that holds \": \" in quotes"},
    {"sequence entries are not allowed", "a list cannot start here", "start it on the next line"},
    {"expected key", "this does not line up with the keys above it", kCheckIndentation},
    {"expected '-'", "this does not line up with the list above it", kCheckIndentation},
    {"expected ':'", "this key has no colon", "write \"key: value\", with the space", true},
    {"end of stream", "this quote is never closed", "", true},
    {"expected ',' or ']'", "this [ is not closed, or lacks a comma", "", true},
    {"expected ',' or '}'", "this { is not closed, or lacks a comma", "", true},
    {"expected node content", "a value is missing here", ""},
    {"expected <document start>", "kubectl reads no % directives", "remove the line"},
});

bool is_at_tab(const Piece& document, Span place) {
  std::string_view text = document.text;
  for (uint32_t line = document.line; line < place.line && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return place.column <= text.size() && text[place.column - 1] == '\t';
}

}  // namespace

SyntaxError explain_yaml_error(const YamlError& error, const Piece& document) {
  Span place = error.place;
  if (place.line > document.last_line()) place = {document.last_line(), 1, 1};
  if (is_at_tab(document, place)) {
    return {"a tab cannot indent YAML", place, std::string(kIndentWithSpaces)};
  }
  for (const Explanation& known : kExplanations) {
    if (!error.problem.contains(known.problem)) continue;
    return {std::string(known.message), known.at_context ? error.context_place : place,
            std::string(known.fix)};
  }
  std::string message(error.problem);
  if (!error.context.empty()) message.append(" ").append(error.context);
  return {message, place};
}

}  // namespace minke::manifest
