#include "compiler/apis/gateway/read/fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::gateway {

Reference read_reference(const Field& field, const Resource& referrer, std::string_view group,
                         std::string_view kind) {
  const auto text_or = [&](const char* key, std::string_view otherwise) {
    const manifest::Node* node = field.node().find(key);
    return std::string(node != nullptr && node->is(manifest::NodeType::kString) ? node->text
                                                                                : otherwise);
  };
  const Field port = field["port"];
  return {.group = text_or("group", group),
          .kind = text_or("kind", kind),
          .name_space = text_or("namespace", referrer.name_space),
          .name = field["name"].text(),
          .section = field["sectionName"].text(),
          .port = {port.int32(), port.span()},
          .names_namespace = !field.node().string_at("namespace").empty()};
}

std::vector<Reference> read_references(const Field& list, const Resource& referrer,
                                       std::string_view group, std::string_view kind) {
  std::vector<Reference> references;
  for (const Field& field : list.elements())
    references.push_back(read_reference(field, referrer, group, kind));
  return references;
}

std::vector<std::string> read_strings(const Field& list) {
  std::vector<std::string> strings;
  for (const Field& field : list.elements()) strings.push_back(field.string());
  return strings;
}

std::string one_line(const manifest::Node& node) {
  const bool is_map = node.is(manifest::NodeType::kMap);
  if (!is_map && !node.is(manifest::NodeType::kList)) return std::string(node.text);
  std::vector<std::string> parts;
  for (const manifest::Node& child : node.children)
    parts.push_back(is_map ? fmt::format("{}: {}", child.key, one_line(child)) : one_line(child));
  if (!is_map) return "[" + join(parts, ", ") + "]";
  std::ranges::sort(parts);
  return "{" + join(parts, ", ") + "}";
}

void keep_opaque(const Field& field, Resource& object) {
  if (field) object.opaque.push_back({field.path(), {one_line(field.node()), field.span()}});
}

}  // namespace minke::gateway
