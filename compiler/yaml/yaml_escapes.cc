#include "compiler/yaml/yaml_escapes.h"

#include <fmt/core.h>

#include "compiler/yaml/limits.h"
#include "compiler/yaml/yaml_events.h"
#include "runtime/base/limits.h"

namespace minke::manifest {
namespace {

// The byte at which libyaml stops, if it stops for an escape.
std::optional<size_t> find_unknown_escape(std::string_view text) {
  YamlEvents events(text);
  int depth = 0;
  while (const yaml_event_t* event = events.next()) {
    const yaml_event_type_t type = event->type;
    if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) ++depth;
    if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) --depth;
    if (type == YAML_STREAM_END_EVENT || depth > kMaxNesting) return std::nullopt;
  }
  const char* problem = events.parser().problem;
  if (!problem || !std::string_view(problem).contains("unknown escape")) return std::nullopt;
  size_t characters = events.parser().problem_mark.index;
  for (size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0x80 && characters-- == 0) return at;
  }
  return std::nullopt;
}

// From `start` to the closing quote. Spaces after it keep the rest of the line in its place.
void unescape_apostrophes(std::string& text, size_t start) {
  size_t in = start, out = start;
  while (in < text.size() && text[in] != '"') {
    const bool escape = text[in] == '\\' && in + 1 < text.size();
    if (escape && text[in + 1] != '\'') text[out++] = text[in];
    if (escape) ++in;
    text[out++] = text[in++];
  }
  if (in < text.size()) text[out++] = text[in++];
  text.replace(out, in - out, in - out, ' ');
}

}  // namespace

bool may_differ_in_escapes(std::string_view text) {
  return text.contains("\\'") || text.contains("\\/");
}

// Only the parser knows what is in double quotes, so each value to mend costs a pass.
std::expected<std::string, SyntaxError> with_kubectl_escapes(const Piece& document) {
  std::string mended(document.text);
  for (int pass = 0;; ++pass) {
    std::string strict = mended;
    for (size_t at = 0; (at = strict.find("\\/", at)) != std::string::npos;) strict[++at] = 'q';
    const auto escape = find_unknown_escape(strict);
    if (!escape) return mended;
    if (!std::string_view(mended).substr(*escape).starts_with("\\'")) return strict;
    if (pass == kMaxEscapedApostrophes) {
      return std::unexpected(SyntaxError{
          .message = fmt::format("this document has more than the limit of {} values with \\'",
                                 kMaxEscapedApostrophes),
          .span = Cursor(document).span(document.text.substr(*escape, 2)),
          .fix = "remove the backslash: in double quotes, an apostrophe needs none",
          .past_limit = true});
    }
    unescape_apostrophes(mended, *escape);
  }
}

}  // namespace minke::manifest
