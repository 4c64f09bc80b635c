#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/diag/source.h"

namespace minke::manifest {

// An input that may bear on routes, and that minke did not see into.
struct Unread {
  enum class Role : uint8_t {
    kRoutes,    // It may make routes.
    kDeployer,  // It asks Flux or Argo CD to render something, and nothing has tried to.
    kFailure,   // A render that should have given routes. No artifact is built without it.
    kPolicy,    // It makes no route, but may change how one behaves.
    kSetting,   // An opaque value, such as ciphertext. It matters only if both sides have it.
    kUnused,    // A file that nothing deploys.
  };

  Role role = Role::kRoutes;
  std::shared_ptr<const Source> source;
  Span span;
  std::string noun;    // What a summary counts it as: "HelmRelease".
  std::string name;    // "HelmRelease/shop/api". Empty for a whole file.
  std::string reason;  // Short, and the same for all that a summary counts together.
  std::string detail;  // Such as a tool's error message.
  uint64_t hash = 0;   // Of all that its routes depend on.

  struct Target {
    std::string kind, name_space;
    std::string name;  // Empty: any of that kind.
  };
  std::vector<Target> guarded;  // The objects that a policy may restrict access to.

  // Whether a report of what was not read names it.
  bool is_listed() const { return role != Role::kPolicy && role != Role::kSetting; }
};

}  // namespace minke::manifest
