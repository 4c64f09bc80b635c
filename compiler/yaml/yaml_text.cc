#include "compiler/yaml/yaml_text.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <array>

#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

// yaml-cpp quotes what would break the syntax, but knows nothing of numbers, dates and booleans.
bool is_surely_string(std::string_view text) {
  constexpr std::array kWords = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  return !text.empty() && (is_lower(to_lower(text[0])) || text[0] == '/') &&
         std::ranges::all_of(text, [](char c) { return c >= ' ' && c < 0x7F; }) &&
         std::ranges::none_of(kWords, [&](auto word) { return equals_ignoring_case(text, word); });
}

void emit_string(const std::string& text, YAML::Emitter& out) {
  if (!is_surely_string(text)) out << YAML::DoubleQuoted;
  out << text;
}

void emit(const Json& value, YAML::Emitter& out) {
  if (value.is_structured() && value.empty()) out << YAML::Flow;
  if (value.is_object()) {
    out << YAML::BeginMap;
    for (const auto& [key, member] : value.items()) {
      emit_string(key, out);
      emit(member, out);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << YAML::BeginSeq;
    for (const Json& element : value) emit(element, out);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    emit_string(value.get_ref<const std::string&>(), out);
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << value.dump();  // A number or a boolean is the same in both languages.
  }
}

}  // namespace

std::string yaml_text(const Json& value) {
  YAML::Emitter out;
  out.SetOutputCharset(YAML::EscapeNonAscii);  // YAML takes some other characters for line breaks.
  emit(value, out);
  return std::string(out.c_str(), out.size()) + "\n";
}

}  // namespace minke::manifest
