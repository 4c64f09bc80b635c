#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace minke::manifest {

// An object of a custom kind that minke does not read. It matters if a route names it, or if it
// attaches to one.
struct CustomObject {
  // What a policy attaches to, or the Secret that a Certificate fills.
  struct Target {
    std::string kind, name_space;
    std::string name;  // Empty: it selects by labels.
    std::string section;
    std::map<std::string, std::string> labels;
    std::vector<std::string> tested_labels;  // The keys of its matchExpressions.
  };

  std::string kind, name_space, name;
  uint64_t hash = 0;
  bool is_unread = false;  // It is in Manifests::unread too.
  std::vector<Target> targets;
  std::string certificate;  // Of cert-manager's Certificate: the names and the issuer.

  std::string id() const { return kind + "/" + name_space + "/" + name; }
};

}  // namespace minke::manifest
