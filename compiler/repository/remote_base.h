#pragma once

#include <optional>
#include <string>

namespace minke::repository {

// A resource of a kustomization that is not in the repository.
struct RemoteBase {
  std::string url;
  bool is_file = false;  // One file of manifests. Otherwise it is a git repository.
  std::string folder;
  std::string revision;
};

// Empty for a path.
std::optional<RemoteBase> parse_remote_base(std::string_view reference);

}  // namespace minke::repository
