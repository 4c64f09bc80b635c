#include "runtime/artifact/prefilter.h"

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/base/text.h"

namespace minke {

std::span<const format::Filtered> prefilter(std::span<const format::Filtered> members,
                                            Runnable finder, std::string_view path) {
  thread_local std::string small;
  thread_local std::vector<bool> is_found;
  thread_local std::vector<format::Filtered> found;
  small.assign(path.size() + 1 + kPathPadding, '\0');
  std::ranges::transform(path, small.begin(),
                         [](char c) { return is_upper(c) ? static_cast<char>(c | ' ') : c; });
  is_found.assign(members.size(), false);
  found.clear();
  for (size_t start = 0; start <= path.size(); ++start) {
    // All that follow a member were found with it, so a repeated literal costs one step.
    for (uint32_t at = finder(&small[start]); at < members.size() && !is_found[at];
         at = members[at].next) {
      is_found[at] = true;
      found.push_back(members[at]);
    }
  }
  std::ranges::sort(found, {}, &format::Filtered::route);
  return found;
}

}  // namespace minke
