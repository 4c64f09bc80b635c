// From simdjson's values to a tree. It validates only what is visited, so this visits everything.
#include <simdjson.h>

#include "compiler/yaml/builder.h"
#include "compiler/yaml/json_errors.h"
#include "compiler/yaml/parse.h"
#include "compiler/yaml/scalars.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

namespace ondemand = simdjson::ondemand;

bool is_json_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// Each step returns false if the text is invalid, or if the builder has refused it.
class JsonReader {
 public:
  JsonReader(const Piece& document, const ParseOptions& options)
      : builder_(document.text.size(), options),
        document_{builder_.adopt(document.text, simdjson::SIMDJSON_PADDING), document.line,
                  document.column},
        cursor_(document_) {}

  Parsed read(ondemand::parser& parser) {
    ondemand::document document;
    ondemand::value root;
    const simdjson::padded_string_view padded(document_.text,
                                              document_.text.size() + simdjson::SIMDJSON_PADDING);
    const bool valid = !parser.iterate(padded).get(document) && !document.get_value().get(root) &&
                       read_value(root) && trim({token_end_, document_.text.end()}).empty();
    Parsed tree = builder_.finish();
    if (tree && !valid) return std::unexpected(explain_json_error(document_));
    return tree;
  }

 private:
  bool read_value(ondemand::value& value) {
    const std::string_view token = value.raw_json_token();
    if (token.starts_with('{')) return open(NodeType::kMap, token) && read_map(value) && close();
    if (token.starts_with('[')) return open(NodeType::kList, token) && read_list(value) && close();
    Node node{.text = without_space(token)};
    const std::string_view written = node.text;
    return read_scalar(value, node) && add(node, written);
  }

  bool read_map(ondemand::value& value) {
    ondemand::object object;
    if (value.get_object().get(object)) return false;
    for (auto entry : object) {
      ondemand::field field;
      if (std::move(entry).get(field)) return false;
      const std::string_view to_value(field.key().raw() - 1,
                                      field.value().raw_json_token().begin());
      const std::string_view written = to_value.substr(0, to_value.rfind('"') + 1);
      std::string_view key = without_quotes(written);
      if (key.contains('\\') && field.unescaped_key().get(key)) return false;
      if (!builder_.key(key, take(written)) || !read_value(field.value())) return false;
    }
    return true;
  }

  bool read_list(ondemand::value& value) {
    ondemand::array array;
    if (value.get_array().get(array)) return false;
    for (auto entry : array) {
      ondemand::value element;
      if (std::move(entry).get(element) || !read_value(element)) return false;
    }
    return true;
  }

  static bool read_scalar(ondemand::value& value, Node& node) {
    if (node.text.starts_with('"')) {
      node.type = NodeType::kString;
      node.text = without_quotes(node.text);
      if (node.text.contains('\\')) return !value.get_string().get(node.text);
      return !value.get_raw_json_string().error();
    }
    double number = 0;
    const bool word = node.text == "true" || node.text == "false" || node.text == "null";
    if (!word && value.get_double().get(number)) return false;
    resolve_plain(node);  // JSON's words and numbers mean the same in YAML.
    return true;
  }

  // A string with no escape in it is its own value. simdjson's first pass has checked its bytes.
  static std::string_view without_quotes(std::string_view token) {
    return token.substr(1, token.size() - 2);
  }

  static std::string_view without_space(std::string_view token) {
    while (!token.empty() && is_json_space(token.back())) token.remove_suffix(1);
    return token;
  }

  Span take(std::string_view token) {
    token_end_ = token.end();
    return cursor_.span(token);
  }

  bool add(Node& node, std::string_view token) {
    node.span = take(token);
    node.last_line = node.span.line;
    return builder_.scalar(node);
  }

  bool open(NodeType type, std::string_view token) {
    return builder_.open(type, take(token.substr(0, 1)));
  }

  bool close() {
    while (is_json_space(*token_end_)) ++token_end_;
    return builder_.close(take({token_end_, 1}).line);
  }

  TreeBuilder builder_;
  Piece document_;
  Cursor cursor_;
  const char* token_end_ = nullptr;
};

}  // namespace

Parsed parse_json(const Piece& document, const ParseOptions& options) {
  // Setting a parser up is a good part of reading a small item. One that has grown large is not
  // kept, and take_item must be free to parse.
  constexpr size_t kSmallDocumentBytes = 64 << 10;
  thread_local ondemand::parser kept;
  ondemand::parser own;
  const bool is_small = document.text.size() <= kSmallDocumentBytes && !options.take_item;
  return JsonReader(document, options).read(is_small ? kept : own);
}

bool is_json(std::string_view text) {
  return parse_json({.text = text}, {.take_item = [](const Node&) {}}).has_value();
}

}  // namespace minke::manifest
