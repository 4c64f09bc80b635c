#include "compiler/objects/shape.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/objects/timestamp.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

using ShapeType = Shape::Type;

const Shape* member_shape(const Shape& shape, std::string_view name) {
  const auto found = std::ranges::find(shape.members, name, &Shape::Member::name);
  return found == shape.members.end() ? nullptr : &found->shape;
}

bool has_type(const Node& node, ShapeType type) {
  const bool int32 = node.is(NodeType::kInteger) && std::in_range<int32_t>(node.integer);
  switch (type) {
    case ShapeType::kAny:
      return true;
    case ShapeType::kString:
      return node.is(NodeType::kString);
    case ShapeType::kBool:
      return node.is(NodeType::kBool);
    case ShapeType::kInt32:
      return int32;
    case ShapeType::kInt64:
      return node.is(NodeType::kInteger);
    case ShapeType::kPort:
      return int32 || node.is(NodeType::kString);
    case ShapeType::kTime:
      return node.is(NodeType::kString) && utc_timestamp(node.text);
    case ShapeType::kList:
      return node.is(NodeType::kList);
    default:
      return node.is(NodeType::kMap);
  }
}

// It never shows the value, which may be a Secret's.
std::string type_message(const Field& field, ShapeType type) {
  constexpr std::array kWanted = {"anything",
                                  "a string",
                                  "true or false",
                                  "a whole number below 2147483648",
                                  "a whole number",
                                  "a port's number or name",
                                  "a time such as 2024-05-01T12:00:00Z",
                                  "a list",
                                  "a map",
                                  "a map"};
  const NodeType found = field.node().type;
  const bool number = found == NodeType::kInteger || found == NodeType::kFloat;
  const bool near = type == ShapeType::kTime
                        ? found == NodeType::kString
                        : number && type >= ShapeType::kInt32 && type <= ShapeType::kPort;
  const char* wanted =
      type == ShapeType::kInt32 && !near ? "a number" : kWanted[std::to_underlying(type)];
  const std::string message = fmt::format("{} must be {}", field.name(), wanted);
  return near ? message : fmt::format("{}, not {}", message, type_name(found));
}

std::string type_fix(const Node& node, const Shape& shape) {
  const bool scalar = !node.is(NodeType::kList) && !node.is(NodeType::kMap);
  if (shape.type == ShapeType::kString && scalar) return "put it in quotes";
  const bool whole = shape.type == ShapeType::kInt32 || shape.type == ShapeType::kInt64;
  if (whole && parse_integer<int32_t>(node.text)) return "remove the quotes";
  if (shape.type == ShapeType::kList) return "start each element with \"- \"";
  if (member_shape(shape, "number") && scalar) return "write {number: 80} or {name: http}";
  return {};
}

std::vector<std::string> unknown_field_hint(std::string_view key, const Shape& shape,
                                            const Shape* outer) {
  if (key.contains("\u00A0")) return {"it holds a no-break space"};
  if ((key == "serviceName" || key == "servicePort") && member_shape(shape, "resource")) {
    return {"that is v1beta1; in v1, write service: {name: web, port: {number: 80}}"};
  }
  if (key == "backend" && member_shape(shape, "defaultBackend")) {
    return {"that is v1beta1; in v1, write defaultBackend"};
  }
  std::vector<std::string_view> names;
  names.reserve(shape.members.size());
  for (const auto& [name, inner] : shape.members) names.push_back(name);
  if (auto hint = did_you_mean(key, names); !hint.empty()) return hint;
  for (const auto& [name, inner] : shape.members) {
    const Shape& element = inner.type == ShapeType::kList ? inner.members[0].shape : inner;
    if (member_shape(element, key)) return {fmt::format("did you mean to put it under {}?", name)};
  }
  if (outer && member_shape(*outer, key)) return {"did you mean to indent it less?"};
  return {};
}

void check_repeat(const Field& entry) {
  const Node& node = entry.node();
  if (node.replaces_line == 0) return;
  entry
      .report(kDuplicateKey,
              fmt::format("this key replaces the one on line {}", node.replaces_line))
      .span = node.key_span;
}

class ShapeChecker {
 public:
  explicit ShapeChecker(Coverage coverage) : complete_(coverage == Coverage::kComplete) {}

  // Whether check() would find nothing. Most objects are right, and this keeps track of no path.
  bool fits(const Node& node, const Shape& shape) const {
    if (node.is(NodeType::kNull) || shape.type == ShapeType::kAny) return true;
    if (!has_type(node, shape.type) || is_garbled(node)) return false;
    return std::ranges::all_of(node.children, [&](const Node& child) {
      const Shape* inner = shape.type == ShapeType::kStruct ? member_shape(shape, child.key)
                                                            : &shape.members[0].shape;
      return child.replaces_line == 0 && (inner != nullptr ? fits(child, *inner) : !complete_);
    });
  }

  // `outer` is the shape of the nearest struct around the field.
  void check(const Field& field, const Shape& shape, const Shape* outer) const {
    if (!field || shape.type == ShapeType::kAny) return;
    if (!has_type(field.node(), shape.type)) {
      field.report(complete_ ? kWrongType : kUnreadableField, type_message(field, shape.type)).fix =
          type_fix(field.node(), shape);
      return;
    }
    if (is_garbled(field.node())) {
      field.report(kInvalidEncoding, fmt::format("{} holds bytes that are not UTF-8", field.name()))
          .fix = "save the file as UTF-8";
    }
    for (const Field& element : field.elements()) check(element, shape.members[0].shape, outer);
    for (const Field& entry : field.entries()) check_entry(entry, shape, outer);
  }

 private:
  bool is_garbled(const Node& node) const { return complete_ && node.text.contains("\uFFFD"); }

  void check_entry(const Field& entry, const Shape& shape, const Shape* outer) const {
    check_repeat(entry);
    const std::string_view key = entry.node().key;
    if (shape.type == ShapeType::kMap) return check(entry, shape.members[0].shape, &shape);
    if (const Shape* member = member_shape(shape, key)) return check(entry, *member, &shape);
    if (!complete_) return;
    Finding& finding = entry.report(kUnknownField, fmt::format("unknown field {}", in_quotes(key)));
    finding.span = entry.node().key_span;
    finding.notes = unknown_field_hint(key, shape, outer);
  }

  bool complete_;
};

}  // namespace

Shape list_of(const Shape& element) { return {ShapeType::kList, {{"", element}}}; }

Shape map_of(const Shape& value) { return {ShapeType::kMap, {{"", value}}}; }

Shape fields(std::initializer_list<Shape::Member> members) { return {ShapeType::kStruct, members}; }

void check_shape(const Field& field, const Shape& shape, Coverage coverage) {
  const ShapeChecker checker(coverage);
  if (field && !checker.fits(field.node(), shape)) checker.check(field, shape, nullptr);
}

}  // namespace minke::manifest
