#include "compiler/manifest/yaml_text.h"

#include <yaml.h>

#include <algorithm>

#include "compiler/manifest/syntax/parse.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

// libyaml quotes what would break the syntax, but knows nothing of numbers, dates and booleans.
bool is_surely_string(std::string_view text) {
  if (text.empty() || !(is_lower(to_lower(text[0])) || text[0] == '/')) return false;
  constexpr std::string_view kWords[] = {"y",   "n",    "yes",   "no",  "on",
                                         "off", "true", "false", "null"};
  return std::ranges::none_of(
      kWords, [&](std::string_view word) { return equals_ignoring_case(text, word); });
}

class YamlWriter {
 public:
  YamlWriter() {
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_width(&emitter_, -1);
    yaml_emitter_set_output(&emitter_, append, &text_);
  }
  YamlWriter(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  Result<std::string> write(const Node& root) {
    emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, /*implicit=*/1);
    add(root);
    emit(yaml_document_end_event_initialize, /*implicit=*/1);
    if (failed_)
      return fail("cannot write YAML: {}",
                  emitter_.problem != nullptr ? emitter_.problem : "a text is not UTF-8");
    return std::move(text_);
  }

 private:
  static int append(void* text, unsigned char* bytes, size_t size) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void emit(auto initialize, auto... arguments) {
    yaml_event_t event;
    failed_ = failed_ || initialize(&event, arguments...) == 0 ||
              yaml_emitter_emit(&emitter_, &event) == 0;
  }

  void add_scalar(std::string_view text, bool plain) {
    const auto* bytes = reinterpret_cast<const yaml_char_t*>(text.empty() ? "" : text.data());
    emit(yaml_scalar_event_initialize, nullptr, nullptr, bytes, static_cast<int>(text.size()), 1, 1,
         plain ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  }

  void add_string(std::string_view text) { add_scalar(text, is_surely_string(text)); }

  void add(const Node& node) {
    if (node.is(NodeType::kMap)) {
      emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE);
      for (const Node& child : node.children) {
        add_string(child.key);
        add(child);
      }
      emit(yaml_mapping_end_event_initialize);
    } else if (node.is(NodeType::kList)) {
      emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE);
      for (const Node& child : node.children) add(child);
      emit(yaml_sequence_end_event_initialize);
    } else if (node.is(NodeType::kString)) {
      add_string(node.text);
    } else {
      add_scalar(node.is(NodeType::kNull) ? "null" : node.text, /*plain=*/true);
    }
  }

  yaml_emitter_t emitter_{};
  std::string text_;
  bool failed_ = false;
};

}  // namespace

Result<std::string> json_to_yaml(std::string_view json) {
  const Parsed tree = parse_json({.text = json, .format = Format::kJson}, {});
  if (!tree) return fail("cannot write YAML: {}", tree.error().message);
  return YamlWriter().write(tree->root);
}

}  // namespace minke::manifest
