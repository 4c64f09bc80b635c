#include "compiler/yaml/yaml_errors.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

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
    {"unexpected ':'", "inside { } or [ ], a value cannot end with a colon", "put it in quotes"},
    {"expected ':'", "this key has no colon", "write \"key: value\", with the space", true},
    {"end of stream", "this quote is never closed", "", true},
    {"expected ',' or ']'", "this [ is not closed, or lacks a comma", "", true},
    {"expected ',' or '}'", "this { is not closed, or lacks a comma", "", true},
    {"expected node content", "a value is missing here", ""},
    {"expected <document start>", "kubectl reads no % directives", "remove the line"},
});

// Empty for a line outside the document.
std::string_view document_line(const Piece& document, uint32_t number) {
  std::string_view text = number < document.line ? "" : document.text;
  for (uint32_t line = document.line; line < number && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return text.substr(0, text.find('\n'));
}

// What editors and web pages leave in a text. The parser may only notice it a line later.
std::optional<SyntaxError> find_pasted_cause(const Piece& document, Span place) {
  const std::string_view at_fault = document_line(document, place.line);
  if (place.column <= at_fault.size() && at_fault[place.column - 1] == '\t') {
    return SyntaxError{"a tab cannot indent YAML", place, std::string(kIndentWithSpaces)};
  }
  for (const uint32_t number : {place.line - 1, place.line}) {
    const std::string_view line = document_line(document, number), text = trim(line);
    const auto cause = [&](const char* message, std::string_view part, const char* fix) {
      return SyntaxError{message, Cursor({line, number}).span(part), fix};
    };
    if (text.starts_with("```"))
      return cause("this is Markdown, not YAML", text, "remove the line");
    if (text.starts_with("//")) return cause("JSON has no comments", text, "remove the line");
    if (text.starts_with("\u00A0") || text.contains(":\u00A0")) {
      return cause("this is a no-break space", text.substr(text.find("\u00A0"), 2),
                   "type an ordinary space");
    }
  }
  return std::nullopt;
}

}  // namespace

SyntaxError explain_yaml_error(const YamlError& error, const Piece& document) {
  Span place = error.place;
  if (place.line > document.last_line()) place = {document.last_line(), 1, 1};
  if (auto cause = find_pasted_cause(document, place)) return std::move(*cause);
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
