// From nlohmann's events to a tree. They carry no places, so the iterator tells how far it has got.
#include "runtime/base/json.h"

#include <iterator>

#include "compiler/manifest/syntax/builder.h"
#include "compiler/manifest/syntax/parse.h"
#include "compiler/manifest/syntax/scalars.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

// All copies move one position, which belongs to the reader.
struct SharedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return **position; }
  SharedIterator& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const SharedIterator& other) const { return *position == *other.position; }

  const char** position;
};

// nlohmann's message ends by quoting the input, which may be a Secret.
std::string json_problem(std::string_view message) {
  const size_t dash = message.find(" - ");
  if (dash == std::string_view::npos) return "invalid JSON: a number is out of range";
  message.remove_prefix(dash + 3);
  return "invalid JSON: " + std::string(message.substr(0, message.find("; last read")));
}

class JsonReader {
 public:
  JsonReader(const Piece& document, const ParseOptions& options)
      : text_(document.text), cursor_(document), builder_(text_.size(), options) {}

  Parsed read() {
    const char* end = text_.end();
    Json::sax_parse(SharedIterator{&position_}, SharedIterator{&end}, this);
    return builder_.finish();
  }

  bool null() { return scalar({}); }
  bool boolean(bool value) { return scalar({.type = NodeType::kBool, .integer = value ? 1 : 0}); }
  bool number_integer(int64_t value) {
    return scalar({.type = NodeType::kInteger, .integer = value});
  }
  bool number_unsigned(uint64_t value) {
    return std::in_range<int64_t>(value) ? number_integer(static_cast<int64_t>(value))
                                         : scalar({.type = NodeType::kFloat});
  }
  bool number_float(double value, const std::string& /*text*/) {
    Node node;
    set_number(node, value);
    return scalar(node);
  }
  bool string(const std::string& value) {
    return scalar({.type = NodeType::kString, .text = value});
  }
  bool key(const std::string& value) { return string(value); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return builder_.open(NodeType::kMap, bracket()); }
  bool start_array(size_t /*size*/) { return builder_.open(NodeType::kList, bracket()); }
  bool end_object() { return builder_.close(bracket().line); }
  bool end_array() { return builder_.close(bracket().line); }

  bool parse_error(size_t /*offset*/, const std::string& /*token*/, const std::exception& error) {
    const char* start = token_start();
    const bool at_end = start == text_.end();
    return builder_.refuse(json_problem(error.what()),
                           cursor_.span({at_end ? token_end_ : start, 0}));
  }

 private:
  const char* token_start() const {
    const char* start = token_end_;
    while (start < position_ && (*start == ',' || *start == ':' || is_blank(*start))) ++start;
    return start;
  }

  static bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

  Span bracket() {
    token_end_ = position_;
    return cursor_.span({position_ - 1, 1});
  }

  bool scalar(Node node) {
    std::string_view token(token_start(), position_);
    if (!node.is(NodeType::kString)) {
      // The parser finds the end of a number by reading past it.
      if (!is_alnum(token.back())) token.remove_suffix(1);
      node.text = token;
    }
    token_end_ = token.end();
    node.span = cursor_.span(token);
    node.last_line = node.span.line;
    return builder_.scalar(node);
  }

  std::string_view text_;
  const char* position_ = text_.begin();
  const char* token_end_ = text_.begin();
  Cursor cursor_;
  TreeBuilder builder_;
};

}  // namespace

Parsed parse_json(const Piece& document, const ParseOptions& options) {
  return JsonReader(document, options).read();
}

bool is_json(std::string_view text) {
  return parse_json({.text = text}, {.take_item = [](const Node&) {}}).has_value();
}

}  // namespace minke::manifest
