// minke's own annotations. Each is minke.org/NAME, and any other minke.<domain>/NAME counts too.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/objects/objects.h"

namespace minke::routes {

inline constexpr std::string_view kClassKey = "kubernetes.io/ingress.class";
inline constexpr std::string_view kPriorityName = "priority";
inline constexpr std::string_view kPathMatchName = "path-match";
inline constexpr std::string_view kClaimName = "claim";

// The NAME of a key minke.<domain>/NAME.
std::optional<std::string_view> own_annotation_name(std::string_view key);

const manifest::Entry* own_annotation(const manifest::Object& object, std::string_view name);

// metadata.annotations[KEY]
std::string annotation_field(const manifest::Entry& annotation);

struct Priority {
  // The lowest that can be read, so that a bad object keeps its place.
  std::optional<int64_t> value;
  const manifest::Entry* fault = nullptr;
  std::string problem;  // What is wrong with `fault`.
};

Priority read_priority(const manifest::Object& object);

bool wants_plain_prefixes(const manifest::Object& object);

}  // namespace minke::routes
