#include "compiler/repository/value.h"

#include <cstdlib>

#include "runtime/base/text.h"

namespace minke::repository {

using manifest::NodeType;

Value to_value(const manifest::Node& node) {
  if (node.is(NodeType::kString)) return node.text;
  if (node.is(NodeType::kBool)) return node.integer != 0;
  if (node.is(NodeType::kInteger)) return node.integer;
  if (node.is(NodeType::kFloat)) return std::strtod(std::string(node.text).c_str(), nullptr);
  if (node.is(NodeType::kNull)) return nullptr;
  Value value = node.is(NodeType::kMap) ? Value::object() : Value::array();
  for (const manifest::Node& child : node.children) {
    if (value.is_object()) {
      value[std::string(child.key)] = to_value(child);
    } else {
      value.push_back(to_value(child));
    }
  }
  return value;
}

Result<Value> parse_value(std::string_view text) {
  const auto trees = manifest::parse_documents(text);
  if (!trees) return fail("line {}: {}", trees.error().span.line, trees.error().message);
  return trees->empty() ? Value() : to_value(trees->front().root);
}

Value value_or_null(std::string_view text) { return parse_value(text).value_or(Value()); }

std::string to_text(const Value& value) {
  return value.dump(-1, ' ', false, Value::error_handler_t::replace);
}

const Value& value_at(const Value& value, std::string_view path) {
  static const Value kNothing;
  const Value* at = &value;
  for (const std::string_view key : split(path, '.')) {
    const auto found = at->find(key);
    if (found == at->end()) return kNothing;
    at = &*found;
  }
  return *at;
}

std::string text_at(const Value& value, std::string_view path) {
  return scalar_text(value_at(value, path));
}

const Value::array_t& list_at(const Value& value, std::string_view path) {
  static const Value::array_t kEmpty;
  const Value& found = value_at(value, path);
  return found.is_array() ? found.get_ref<const Value::array_t&>() : kEmpty;
}

std::string scalar_text(const Value& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

void merge_values(Value& into, const Value& more) {
  if (!more.is_object()) return;
  if (!into.is_object()) into = Value::object();
  for (const auto& [key, value] : more.items()) {
    if (value.is_object()) {
      merge_values(into[key], value);
    } else {
      into[key] = value;
    }
  }
}

}  // namespace minke::repository
