// Files that may make or change routes, though no render shows how.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/repository/part.h"

namespace minke::repository {

// Its hash follows the file's content, and not its layout or comments.
manifest::Unread unread_file(const SourcePtr& source, manifest::Unread::Role role, std::string noun,
                             std::string reason);

// For a file with no object, if it looks like values: by its name, by a key `ingress`, or by having
// mostly the top-level keys of the repository's charts.
std::optional<manifest::Unread> as_unused_values(const SourcePtr& source,
                                                 const std::set<std::string>& chart_keys = {});

// The files under these inputs that write routes in a language that minke does not run.
std::vector<manifest::Unread> find_programs(std::span<const std::string> inputs,
                                            std::span<const std::string> excludes);

// Notes in each part its templates of routes that gave nothing in any of the parts, where values or
// a cluster that minke does not know may switch them on.
void note_idle_templates(std::span<Part* const> parts);

}  // namespace minke::repository
