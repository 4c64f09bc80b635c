// How a manifest says that a finding is meant: a comment or an annotation that names rules or
// groups.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diag/finding.h"
#include "compiler/objects/objects.h"

namespace minke::lint {

inline constexpr std::string_view kIgnoreName = "ignore";  // minke.org/ignore

// "a, b -- why" names a and b.
std::vector<std::string_view> suppressed_names(std::string_view list);

// "# minke: ignore NAMES", or "# minke: ignore-file NAMES".
struct IgnoreComment {
  Span span;
  std::vector<std::string_view> names;
  uint32_t first_line = 0;  // What it covers.
  uint32_t last_line = 0;
};

std::vector<IgnoreComment> find_ignore_comments(const Source& source);

class Suppressions {
 public:
  // `object` is the one that the finding concerns, if any.
  bool covers(const Finding& finding, const manifest::Object* object);

 private:
  // For each name, the last line that is covered by the comments that start at or before a line.
  using Ranges = std::map<std::string_view, std::map<uint32_t, uint32_t>>;

  const Ranges& ranges_of(const Source& source);

  std::map<const Source*, Ranges> ranges_;
};

}  // namespace minke::lint
