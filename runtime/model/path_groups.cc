#include "runtime/model/path_groups.h"

#include <map>

namespace minke {

std::vector<std::vector<uint32_t>> group_by_written_path(const Set& set) {
  std::vector<std::vector<uint32_t>> paths;
  std::map<std::pair<uint32_t, std::string_view>, size_t> known;
  for (uint32_t number = 0; number < set.routes.size(); ++number) {
    const Route& route = set.routes[number];
    if (route.implicit) continue;
    const auto [entry, is_new] = known.try_emplace({route.origin, route.field}, paths.size());
    if (is_new) paths.emplace_back();
    paths[entry->second].push_back(number);
  }
  return paths;
}

}  // namespace minke
