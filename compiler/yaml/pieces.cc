#include "compiler/yaml/pieces.h"

#include <algorithm>
#include <cstring>

#include "compiler/yaml/encoding.h"
#include "compiler/yaml/parse.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

size_t skip_space(std::string_view text, size_t at) {
  while (at < text.size() && is_space(text[at])) ++at;
  return at;
}

const char* find_line_end(const char* from, const char* end) {
  const void* found = from == end ? nullptr : std::memchr(from, '\n', end - from);
  return found ? static_cast<const char*>(found) : end;
}

// In blocks of a fixed size, which the compiler turns into vector instructions.
size_t count_newlines(std::string_view text) {
  constexpr size_t kBlock = 128;
  size_t count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    uint8_t in_block = 0;
    for (size_t i = 0; i < kBlock; ++i) in_block += text[i] == '\n' ? 1 : 0;
    count += in_block;
  }
  return count + std::ranges::count(text, '\n');
}

// Where files were joined, any document may start with a byte order mark.
std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with("\uFEFF") ? 3 : 0);
}

// With its line ending.
std::string_view line_at(std::string_view text, size_t at) {
  const size_t end = text.find('\n', at);
  return text.substr(at, end == kNowhere ? kNowhere : end + 1 - at);
}

bool is_blank_or_comment(std::string_view line) {
  const size_t first = skip_space(line, 0);
  return first == line.size() || line[first] == '#';
}

size_t json_string_end(std::string_view text, size_t quote) {
  for (size_t at = quote + 1; at < text.size(); ++at) {
    if (text[at] == '"' || text[at] == '\n') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

// Past the bracket that closes the one at `start`, or the end of the text.
size_t json_brackets_end(std::string_view text, size_t start) {
  size_t depth = 0;
  for (size_t at = start; at < text.size();) {
    // Half of a dump is indentation.
    while (text.size() - at > 4 && std::memcmp(&text[at], "    ", 4) == 0) at += 4;
    const char c = text[at];
    at = c == '"' ? json_string_end(text, at) : at + 1;
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return at;
  }
  return text.size();
}

// A separator with more than a comment after it stays with its document, for the parser to refuse.
void split_yaml(std::string_view text, Cursor& cursor, std::vector<Piece>& documents) {
  size_t start = 0;
  const auto end_document = [&](size_t end) {
    const std::string_view document = without_mark(text.substr(start, end - start));
    if (!trim(document).empty()) documents.push_back(cursor.piece(document, Format::kYaml));
  };
  for (size_t at = 0; at < text.size();) {
    const std::string_view line = line_at(text, at);
    if (line.starts_with("---")) {
      end_document(at);
      start = is_blank_or_comment(line.substr(3)) ? at + line.size() : at;
    }
    at += line.size();
  }
  end_document(text.size());
}

// kubectl turns to YAML when the first or second value is no JSON. A last value needs no test here,
// since parse() gives it that second chance.
bool continues_as_yaml(std::string_view value, std::string_view after) {
  if (!value.starts_with('{')) return true;
  if (trim(after).empty()) return value.contains("\n---");
  return !trim(after).starts_with('{') && !is_json(value);
}

// Just after the `[` of the outermost object's "items".
size_t find_json_items(std::string_view text) {
  for (size_t at = 1; at < text.size() && text[at] != '}';) {
    if (text[at] == '{' || text[at] == '[') {
      at = json_brackets_end(text, at);
    } else if (text.substr(at).starts_with("\"items\"")) {
      const size_t bracket = text.find_first_not_of(" \t\r\n:", json_string_end(text, at));
      return bracket != kNowhere && text[bracket] == '[' ? bracket + 1 : kNowhere;
    } else {
      at = text[at] == '"' ? json_string_end(text, at) : at + 1;
    }
  }
  return kNowhere;
}

// In indented JSON, as kubectl prints it, an item ends at the first brace right below its own.
// That is quicker to find than by counting brackets.
size_t json_item_end(std::string_view text, size_t start) {
  const size_t line = text.find_last_not_of(" \t", start - 1);
  const std::string_view margin = text.substr(line, start - line);
  if (margin.size() < 2 || margin[0] != '\n' || !text.substr(start).starts_with("{\n"))
    return json_brackets_end(text, start);
  for (size_t brace = start; (brace = text.find('}', brace + 1)) != kNowhere;) {
    if (text.substr(0, brace).ends_with(margin)) return brace + 1;
  }
  return text.size();
}

std::optional<ListOutline> outline_json_list(const Piece& document) {
  const std::string_view text = document.text;
  const size_t first = find_json_items(text);
  if (first == kNowhere) return std::nullopt;
  ListOutline outline{.shell = std::string(text.substr(0, first))};
  Cursor cursor(document);
  for (size_t at = skip_space(text, first); at < text.size() && text[at] == '{';) {
    const size_t end = json_item_end(text, at);
    outline.items.push_back(cursor.piece(text.substr(at, end - at), Format::kJson));
    at = skip_space(text, end);
    if (text.substr(at).starts_with(']')) {
      outline.shell += text.substr(at);
      return outline;
    }
    if (!text.substr(at).starts_with(',')) break;
    at = skip_space(text, at + 1);
  }
  return std::nullopt;
}

// The first line that is not blank after a line `items:`.
size_t find_yaml_items(std::string_view text) {
  bool found = false;
  for (size_t at = 0; at < text.size();) {
    const std::string_view line = line_at(text, at);
    if (found && !is_blank_or_comment(line)) return at;
    found = found || (line.starts_with("items:") && is_blank_or_comment(line.substr(6)));
    at += line.size();
  }
  return kNowhere;
}

std::optional<ListOutline> outline_yaml_list(const Piece& document) {
  const std::string_view text = document.text;
  const size_t first = find_yaml_items(text);
  if (first == kNowhere) return std::nullopt;
  const size_t indent = skip_space(text, first) - first;
  ListOutline outline;
  Cursor cursor(document);
  size_t start = first, at = first;
  const auto end_item = [&] {
    outline.items.push_back(cursor.piece(text.substr(start, at - start), Format::kYaml));
    start = at;
  };
  for (std::string_view line; !(line = line_at(text, at)).empty(); at += line.size()) {
    const size_t depth = line.find_first_not_of(' ');
    if (depth > indent || is_blank_or_comment(line)) continue;
    const bool dash = line[depth] == '-' && (depth + 1 == line.size() || is_space(line[depth + 1]));
    if (depth < indent || !dash) break;
    if (at != first) end_item();
  }
  if (at == first) return std::nullopt;
  end_item();
  outline.shell.append(text.substr(0, first)).append(" []\n").append(text.substr(at));
  return outline;
}

}  // namespace

uint32_t Piece::last_line() const {
  return line + count_newlines(text) - (text.ends_with('\n') ? 1 : 0);
}

Cursor::Cursor(const Piece& piece)
    : ascii_(is_ascii(piece.text)),
      at_(piece.text.begin()),
      end_(piece.text.end()),
      line_end_(find_line_end(at_, end_)),
      line_(piece.line),
      column_(piece.column) {}

void Cursor::move_to_line_of(const char* target) {
  while (line_end_ < target) {
    at_ = line_end_ + 1;
    line_end_ = find_line_end(at_, end_);
    ++line_;
  }
  column_ = 1;
}

Piece Cursor::piece(std::string_view part, Format format) {
  // Pieces lie many lines apart, which are quicker to count than to visit.
  const std::string_view passed(at_, part.begin());
  if (line_end_ < part.begin()) {
    line_ += count_newlines(passed) - 1;
    line_end_ = at_ + passed.rfind('\n');
  }
  move_to(part.begin());
  return {part, line_, column_, format};
}

std::vector<Piece> split_documents(std::string_view text) {
  text = without_mark(text);
  std::vector<Piece> documents;
  Cursor cursor({.text = text});
  size_t at = skip_space(text, 0);
  if (!text.substr(at).starts_with('{')) {
    split_yaml(text, cursor, documents);
    return documents;
  }
  while (at < text.size()) {
    const size_t end = text[at] == '{' ? json_brackets_end(text, at) : text.size();
    const std::string_view value = text.substr(at, end - at);
    if (documents.size() < 2 && continues_as_yaml(value, text.substr(end))) {
      split_yaml(text.substr(at), cursor, documents);
      break;
    }
    documents.push_back(cursor.piece(value, Format::kJson));
    documents.back().may_be_yaml = documents.size() <= 2;
    at = skip_space(text, end);
  }
  return documents;
}

std::optional<ListOutline> outline_list(const Piece& document) {
  return document.format == Format::kJson ? outline_json_list(document)
                                          : outline_yaml_list(document);
}

}  // namespace minke::manifest
