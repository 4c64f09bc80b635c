#include "compiler/objects/kind.h"

#include <algorithm>
#include <array>

#include "compiler/yaml/encoding.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

template <typename Predicate>
KindVersion find_kind_if(Predicate fits) {
  for (const Kind& kind : kinds()) {
    for (const Version& version : kind.versions) {
      if (fits(TypeName{version.api_version, kind.name})) return {&kind, &version};
    }
  }
  return {};
}

std::string_view group_of(std::string_view api_version) {
  return api_version.substr(0, api_version.contains('/') ? api_version.find('/') : 0);
}

bool resembles(std::string_view word, std::string_view ours) {
  return closest(word, std::span(&ours, 1)).has_value();
}

// Kubernetes keeps these domains for itself.
bool is_reserved(std::string_view group) {
  return group == "k8s.io" || group.ends_with(".k8s.io") || group.ends_with(".kubernetes.io");
}

bool is_like_group(std::string_view group, std::string_view ours) {
  return resembles(group, ours) || (is_reserved(group) && is_reserved(ours));
}

}  // namespace

KindVersion find_kind(TypeName type) {
  return find_kind_if([&](const TypeName& ours) {
    return ours.kind == type.kind && ours.api_version == type.api_version;
  });
}

KindVersion find_current_version(std::string_view kind) {
  return find_kind_if([&](const TypeName& ours) { return ours.kind == kind; });
}

// A group of somebody else's has a dot, and is not like ours.
KindVersion find_near_miss(TypeName type) {
  const std::string_view group = group_of(type.api_version);
  const auto same_name = [&](const TypeName& ours) {
    return equals_ignoring_case(type.kind, ours.kind) &&
           (!group.contains('.') || is_like_group(group, group_of(ours.api_version)));
  };
  const auto same_version = [&](const TypeName& ours) {
    if (type.api_version != ours.api_version) return false;
    const bool names_a_kind = !type.kind.empty() && is_ascii(type.kind);
    return resembles(type.kind, ours.kind) || (!names_a_kind && !group.empty());
  };
  KindVersion meant = find_kind_if(same_name);
  if (!meant) meant = find_kind_if(same_version);
  return meant && meant.kind->is_incidental ? KindVersion() : meant;
}

}  // namespace minke::manifest
