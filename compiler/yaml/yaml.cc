// From libyaml's events to a tree.
#include <algorithm>
#include <new>
#include <vector>

#include "compiler/yaml/builder.h"
#include "compiler/yaml/parse.h"
#include "compiler/yaml/scalars.h"
#include "compiler/yaml/yaml_errors.h"
#include "compiler/yaml/yaml_escapes.h"
#include "compiler/yaml/yaml_events.h"

namespace minke::manifest {
namespace {

std::string_view view(const yaml_char_t* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

// False if the text is not what its tag says. `decoded` holds the bytes of !!binary.
bool resolve_tagged(Node& node, std::string_view tag, std::string& decoded) {
  if (tag == "tag:yaml.org,2002:binary") {
    const auto bytes = decode_base64(node.text);
    node.text = decoded = bytes.value_or("");
    return bytes.has_value();
  }
  const bool number = tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG;
  if (!number && tag != YAML_BOOL_TAG && tag != YAML_NULL_TAG) return true;
  resolve_plain(node);
  if (tag == YAML_BOOL_TAG) return node.is(NodeType::kBool);
  if (tag == YAML_NULL_TAG) return node.is(NodeType::kNull);
  if (tag == YAML_INT_TAG) return node.is(NodeType::kInteger) && !node.text.contains('.');
  return node.is(NodeType::kInteger) || node.is(NodeType::kFloat);
}

// To libyaml these end a line too. To git, and to the rest of minke, only LF does.
constexpr std::string_view kOtherBreaks[] = {"\r", "\u0085", "\u2028", "\u2029"};

// 0 if the text starts with none. A CR before an LF is none, since the LF counts for both.
size_t other_break_size(std::string_view text) {
  for (const std::string_view mark : kOtherBreaks) {
    if (text.starts_with(mark)) return text.starts_with("\r\n") ? 0 : mark.size();
  }
  return 0;
}

bool has_other_break(std::string_view text) {
  for (const std::string_view mark : kOtherBreaks) {
    for (size_t at = 0; (at = text.find(mark, at)) != std::string_view::npos; ++at) {
      if (other_break_size(text.substr(at)) > 0) return true;
    }
  }
  return false;
}

// Where each of libyaml's lines starts. Empty if they are the document's own lines.
std::vector<Span> find_line_starts(const Piece& document) {
  if (!has_other_break(document.text)) return {};
  Cursor cursor(document);
  std::vector<Span> starts = {{document.line, document.column}};
  for (std::string_view rest = document.text; !rest.empty();) {
    const size_t break_size = rest[0] == '\n' ? 1 : other_break_size(rest);
    rest.remove_prefix(std::max<size_t>(break_size, 1));
    if (break_size > 0) starts.push_back(cursor.span(rest.substr(0, 0)));
  }
  return starts;
}

// libyaml skips a byte order mark at the start of any line, and to kubectl it is text there. So
// libyaml is shown a noncharacter of the same length in its place.
constexpr std::string_view kMarkedLine = "\n\uFEFF", kHiddenMark = "\uFDD0";

std::string with_marks_hidden(std::string text) {
  for (size_t at = 0; (at = text.find(kMarkedLine, at)) != std::string::npos;)
    text.replace(++at, kHiddenMark.size(), kHiddenMark);
  return text;
}

class YamlReader {
 public:
  YamlReader(const Piece& document, const ParseOptions& options)
      : document_(document),
        line_starts_(find_line_starts(document)),
        events_(document.text),
        builder_(document.text.size(), options) {}

  Parsed read() {
    for (;;) {
      const yaml_event_t* event = events_.next();
      if (!event) return std::unexpected(error());
      if (event->type == YAML_STREAM_END_EVENT || !take(*event)) return builder_.finish();
      if (event->type == YAML_DOCUMENT_END_EVENT) return finish();
    }
  }

 private:
  Span line_start(size_t line) const {
    if (line_starts_.empty())
      return {static_cast<uint32_t>(document_.line + line), line == 0 ? document_.column : 1};
    return line_starts_[std::min(line, line_starts_.size() - 1)];
  }

  Span place(const yaml_mark_t& mark, size_t length = 1) const {
    const Span start = line_start(mark.line);
    return {start.line, static_cast<uint32_t>(start.column + mark.column),
            static_cast<uint32_t>(length)};
  }

  Span place(const yaml_event_t& event) const {
    const bool one_line = event.start_mark.line == event.end_mark.line;
    return place(event.start_mark, one_line ? event.end_mark.column - event.start_mark.column : 1);
  }

  bool take(const yaml_event_t& event) {
    const Span span = place(event);
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return take_scalar(event, span);
      case YAML_ALIAS_EVENT:
        return builder_.alias(view(event.data.alias.anchor), span);
      case YAML_SEQUENCE_START_EVENT:
        enter(event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
        return builder_.open(NodeType::kList, span, view(event.data.sequence_start.anchor));
      case YAML_MAPPING_START_EVENT:
        enter(event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
        return builder_.open(NodeType::kMap, span, view(event.data.mapping_start.anchor));
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        if (open_brackets_ > 0) --open_brackets_;
        // Without a bracket, the end is placed at whatever comes next.
        return builder_.close(span.length > 0 ? span.line : 0);
      default:
        return true;
    }
  }

  void enter(bool bracket) {
    if (bracket || open_brackets_ > 0) ++open_brackets_;
  }

  bool take_scalar(const yaml_event_t& event, Span span) {
    const auto& scalar = event.data.scalar;
    const Span end = place(event.end_mark);
    const bool ends_with_line = end.column == 1 && event.end_mark.line > 0;
    Node node{.type = NodeType::kString,
              .span = span,
              .last_line = end.line - (ends_with_line ? 1 : 0),
              .text = {reinterpret_cast<const char*>(scalar.value), scalar.length}};
    const bool plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (plain && open_brackets_ > 0 && node.text.contains('?')) {
      return builder_.refuse("inside { } or [ ], kubectl reads no value with a bare ?", span,
                             "put it in quotes");
    }
    const bool merges = scalar.tag ? view(scalar.tag) == "tag:yaml.org,2002:merge" : plain;
    if (merges && node.text == "<<" && builder_.expects_key()) return builder_.merge_key(span);
    std::string decoded;
    if (node.text.starts_with(kHiddenMark))
      node.text = decoded.assign("\uFEFF").append(node.text.substr(kHiddenMark.size()));
    if (scalar.tag) {
      if (!resolve_tagged(node, view(scalar.tag), decoded)) {
        return builder_.refuse("this value is not of the type that its tag names", span);
      }
    } else if (plain) {
      resolve_plain(node);
    }
    if (!fits_json(node) && !builder_.expects_key()) {
      return builder_.refuse("Kubernetes has no infinity and no NaN", span, "put it in quotes");
    }
    return builder_.scalar(node, view(scalar.anchor));
  }

  // kubectl reads one document between two separators, and drops in silence what follows it.
  Parsed finish() {
    Parsed tree = builder_.finish();
    const yaml_event_t* event = events_.next();
    if (!event) {
      tree->ignored = place(events_.parser().problem_mark);
    } else if (event->type != YAML_STREAM_END_EVENT) {
      tree->ignored = place(event->start_mark);
    }
    return tree;
  }

  SyntaxError error() const {
    const yaml_parser_t& parser = events_.parser();
    if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser.error == YAML_READER_ERROR) {
      const size_t offset = std::min(parser.problem_offset, document_.text.size());
      return {parser.problem, Cursor(document_).span(document_.text.substr(offset, 1))};
    }
    return explain_yaml_error({.problem = parser.problem,
                               .place = place(parser.problem_mark),
                               .context = parser.context ? parser.context : "",
                               .context_place = place(parser.context_mark)},
                              document_);
  }

  const Piece& document_;
  const std::vector<Span> line_starts_;
  YamlEvents events_;
  TreeBuilder builder_;
  int open_brackets_ = 0;
};

}  // namespace

Parsed parse_yaml(const Piece& document, const ParseOptions& options) {
  if (document.text.starts_with("---")) {
    return std::unexpected(SyntaxError{"kubectl allows only a comment after ---",
                                       {document.line, document.column, 3},
                                       "put --- on a line of its own"});
  }
  if (document.text.contains(kMarkedLine)) {
    const std::string text = with_marks_hidden(std::string(document.text));
    Piece piece = document;
    piece.text = text;
    return parse_yaml(piece, options);
  }
  if (!may_differ_in_escapes(document.text)) return YamlReader(document, options).read();
  const auto mended = with_kubectl_escapes(document);
  if (!mended) return std::unexpected(mended.error());
  Piece piece = document;
  piece.text = *mended;
  return YamlReader(piece, options).read();
}

}  // namespace minke::manifest
