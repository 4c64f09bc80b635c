#include "compiler/repository/origins.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "compiler/repository/variables.h"
#include "compiler/yaml/parse.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

using manifest::Node;
using manifest::NodeType;

// Beyond this many, a list's elements are matched by their index alone.
constexpr size_t kMostCompared = 200;

// The tree is the caller's own, and so are the nodes that it points to.
std::span<Node> children_of(Node& node) {
  return {const_cast<Node*>(node.children.data()), node.children.size()};
}

bool is_scalar(const Node& node) { return !node.is(NodeType::kMap) && !node.is(NodeType::kList); }

std::string_view name_of(const Node& object) {
  const Node* metadata = object.find("metadata");
  return metadata != nullptr ? metadata->string_at("name") : "";
}

// How many values the two have in common, at the same places.
size_t likeness(const Node& rendered, const Node& written) {
  if (is_scalar(rendered)) return is_scalar(written) && rendered.text == written.text ? 1 : 0;
  size_t count = 0;
  for (size_t i = 0; i < rendered.children.size(); ++i) {
    const Node& child = rendered.children[i];
    const Node* other = rendered.is(NodeType::kMap)   ? written.find(child.key)
                        : i < written.children.size() ? &written.children[i]
                                                      : nullptr;
    if (other != nullptr) count += likeness(child, *other);
  }
  return count;
}

// A patch may have added or removed elements before this one.
const Node* matching_element(const Node& element, size_t index, const Node& list) {
  const Node* best = index < list.children.size() ? &list.children[index] : nullptr;
  if (list.children.size() > kMostCompared) return best;
  size_t most = best != nullptr ? likeness(element, *best) : 0;
  for (const Node& other : list.children) {
    if (const size_t count = likeness(element, other); count > most) {
      most = count;
      best = &other;
    }
  }
  return best;
}

void place_all_at(Node& node, Span span) {
  node.span = node.key_span = span;
  node.last_line = span.line;
  for (Node& child : children_of(node)) place_all_at(child, span);
}

void place_like(Node& node, const Node& written) {
  node.span = written.span;
  node.key_span = written.key_span;
  node.last_line = written.last_line;
  size_t index = 0;
  for (Node& child : children_of(node)) {
    const Node* other = node.is(NodeType::kMap) ? written.find(child.key)
                                                : matching_element(child, index++, written);
    if (other != nullptr) {
      place_like(child, *other);
    } else {
      place_all_at(child, written.key.empty() ? written.span : written.key_span);
    }
  }
}

// A template does not parse, so its keys are looked for in its text, each after the one above it.
void place_in_template(Node& node, const Place& above) {
  Place here = above;
  node.span = node.key_span = above.span;
  if (!node.key.empty()) {
    Span value = is_scalar(node) ? find_value(above, node.text, node.key) : Span();
    const Place from = value.line != 0 ? Place{above.source, value} : above;
    const Span key = find_value(from, node.key);
    if (key.line == 0) return place_all_at(node, above.span);
    const std::string_view line = above.source->raw_line(key.line);
    const std::string_view after =
        line.substr(first_characters(line, key.column + key.length).size());
    const std::string_view rest = trim(after);
    if (value.line == 0 && !rest.empty())
      value = {key.line, count_characters({line.data(), rest.data()}) + 1, count_characters(rest)};
    node.key_span = here.span = key;
    node.span = value.line != 0 ? value : key;
  }
  node.last_line = node.span.line;
  for (Node& child : children_of(node)) {
    place_in_template(child, here);
    node.last_line = std::max(node.last_line, child.last_line);
  }
  if (node.key.empty() && node.is(NodeType::kMap) && !node.children.empty()) {
    node.span = std::ranges::min(node.children, {}, [](const Node& child) {
                  return child.key_span.line;
                }).key_span;
  }
}

// The start of the document that has this kind, in a template that may hold several.
Place document_start(const SourcePtr& source, std::string_view kind) {
  uint32_t line = std::max(find_value({source}, kind, "kind").line, 1U);
  while (line > 1 && !source->raw_line(line - 1).starts_with("---")) --line;
  return {source, {line, 1, 0}};
}

bool holds(const Place& place, std::string_view text) {
  return find_value(place, text).line == place.span.line;
}

// The first value in `node` that is not written where it is placed. Null if all are.
const Node* first_edited(const Node& node, const SourcePtr& source) {
  if (!is_scalar(node)) {
    if (!node.key.empty() && holds({source, node.key_span}, node.key)) return nullptr;
    for (const Node& child : node.children) {
      if (const Node* edited = first_edited(child, source)) return edited;
    }
    return nullptr;
  }
  const bool has_key = node.key.empty() || holds({source, node.key_span}, node.key);
  const std::string_view line = source->raw_line(node.span.line);
  return has_key && line.contains(without_stand_ins(std::string(node.text))) &&
                 holds({source, node.span}, without_stand_ins(std::string(node.text)))
             ? nullptr
             : &node;
}

}  // namespace

std::string_view template_of(std::string_view document) {
  constexpr std::string_view kMark = "# Source: ";
  if (!document.starts_with(kMark)) return {};
  return trim(document.substr(kMark.size(), document.find('\n') - kMark.size()));
}

bool is_crd(std::string_view document) {
  return document.contains("\nkind: CustomResourceDefinition");
}

const Origins::Written* Origins::find_written(const Node& object) {
  if (!std::exchange(is_indexed_, true)) {
    for (const SourcePtr& source : plan_.resources) {
      for (const manifest::Piece& document : manifest::split_documents(source->text())) {
        if (is_crd(document.text)) continue;
        manifest::Parsed tree = manifest::parse(document, {});
        if (!tree) continue;
        std::string kind(tree->root.string_at("kind"));
        by_kind_.emplace(std::move(kind), Written{source, std::move(*tree)});
      }
    }
  }
  // kustomize may have added to the name, and Flux may have filled it in.
  const Written* best = nullptr;
  std::pair<bool, size_t> most;
  const auto [first, last] = by_kind_.equal_range(object.string_at("kind"));
  const std::string_view name = name_of(object);
  for (const auto& [kind, written] : std::ranges::subrange(first, last)) {
    const std::string_view its = name_of(written.tree.root);
    const bool is_named = name.contains(its) || its.contains("${");
    if (!is_named && (most.first || !plan_.charts.empty())) continue;
    const std::pair score(is_named, likeness(object, written.tree.root));
    if (best == nullptr || score > most) {
      best = &written;
      most = score;
    }
  }
  return best;
}

SourcePtr Origins::place(Node& object, std::string_view text) {
  if (const auto found = plan_.templates.find(std::string(template_of(text)));
      found != plan_.templates.end()) {
    place_in_template(object, document_start(found->second, object.string_at("kind")));
    return found->second;
  }
  if (const Written* written = find_written(object)) {
    place_like(object, written->tree.root);
    return written->source;
  }
  place_all_at(object, plan_.declared.span);
  return plan_.declared.source;
}

const Node* node_at(const Node& object, std::string_view field) {
  if (field.starts_with('.')) field.remove_prefix(1);
  if (object.is(NodeType::kList) && field.starts_with('[')) {
    const size_t end = field.find(']');
    const size_t index = parse_integer<size_t>(field.substr(1, end - 1)).value_or(SIZE_MAX);
    if (index >= object.children.size()) return &object;
    return node_at(object.children[index], field.substr(end + 1));
  }
  // A key may have dots in it, or stand in brackets.
  const bool has_brackets = field.starts_with('[');
  if (has_brackets) field.remove_prefix(1);
  const Node* longest = nullptr;
  for (const Node& child : object.children) {
    if (child.key.empty() || !field.starts_with(child.key)) continue;
    const std::string_view rest = field.substr(child.key.size());
    if (!rest.empty() && !std::string_view(".[]").contains(rest[0])) continue;
    if (longest == nullptr || child.key.size() > longest->key.size()) longest = &child;
  }
  if (longest == nullptr) return &object;
  return node_at(
      *longest, field.substr(std::min(field.size(), longest->key.size() + (has_brackets ? 1 : 0))));
}

void move_to_editor(Finding& finding, const Node& object, const std::vector<Place>& editors) {
  const Node& marked = *node_at(object, finding.field);
  const Node* node = &marked == &object ? nullptr : first_edited(marked, finding.source);
  if (node == nullptr) return;
  const bool has_key = holds({finding.source, node->key_span}, node->key);
  const bool marks_key =
      finding.span.line == node->key_span.line && finding.span.column == node->key_span.column;
  if (has_key && marks_key) return;
  const std::string text = without_stand_ins(std::string(node->text));
  std::vector<Place> order = editors;
  std::ranges::stable_partition(order, [&](const Place& editor) {
    return editor.source->text().contains(name_of(object)) ||
           !editor.source->text().contains("kind:");
  });
  // By its key and value; by an annotation's key; and by the value under any key, as in a chart.
  const std::pair<std::string_view, std::string_view> searches[] = {
      {text, node->key},
      {node->key.contains('/') ? node->key : "", ""},
      {node->is(NodeType::kBool) || text == "true" ? "" : std::string_view(text), ""}};
  for (const auto& [wanted, key] : searches) {
    for (const Place& editor : order) {
      const Span span = find_value(editor, wanted, key);
      if (span.line == 0) continue;
      if (editor.source != finding.source && finding.helm_template.empty())
        finding.notes.push_back(
            fmt::format("the object is from {}:{}", finding.source->name(), object.span.line));
      finding.source = editor.source;
      finding.span = span;
      finding.quote_source = !editor.source->text().contains("kind: Secret");
      return;
    }
  }
}

}  // namespace minke::repository
