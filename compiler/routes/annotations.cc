#include "compiler/routes/annotations.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/routes/go_values.h"

namespace minke::routes {

std::optional<std::string_view> own_annotation_name(std::string_view key) {
  const size_t slash = key.find('/');
  if (!key.starts_with("minke.") || slash == std::string_view::npos) return std::nullopt;
  return key.substr(slash + 1);
}

const manifest::Entry* own_annotation(const manifest::Object& object, std::string_view name) {
  const auto found =
      std::ranges::find_if(object.annotations, [&](const manifest::Entry& annotation) {
        return own_annotation_name(annotation.key.value) == name;
      });
  return found != object.annotations.end() ? &*found : nullptr;
}

std::string annotation_field(const manifest::Entry& annotation) {
  return fmt::format("metadata.annotations[{}]", annotation.key.value);
}

Priority read_priority(const manifest::Object& object) {
  Priority priority;
  const manifest::Entry* first = nullptr;
  for (const manifest::Entry& annotation : object.annotations) {
    if (own_annotation_name(annotation.key.value) != kPriorityName) continue;
    const std::string_view text = annotation.value.value;
    const auto number = parse_go_integer(text);
    if (!number) {
      priority.fault = &annotation;
      priority.problem = fmt::format("the priority \"{}\" is not an integer", text);
      continue;
    }
    if (first == nullptr) {
      first = &annotation;
    } else if (number != priority.value) {
      priority.fault = &annotation;
      priority.problem = fmt::format("the priority {} disagrees with {}, which is {}", text,
                                     first->key.value, first->value.value);
    }
    priority.value = std::min(*number, priority.value.value_or(*number));
  }
  return priority;
}

bool wants_plain_prefixes(const manifest::Object& object) {
  const manifest::Entry* annotation = own_annotation(object, kPathMatchName);
  return annotation != nullptr && annotation->value.value == "prefix";
}

}  // namespace minke::routes
