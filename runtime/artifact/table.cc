#include "runtime/artifact/table.h"

#include <algorithm>

namespace minke {

bool Route::takes(std::string_view method) const {
  return methods.empty() || std::ranges::binary_search(methods, method, std::less<>());
}

size_t Table::route_count() const {
  size_t count = 0;
  for (const Set& set : sets) count += set.routes.size();
  return count;
}

std::string Table::where(const Route& route) const {
  return fmt::format("{}:{}", origins[route.origin].file, route.place.line);
}

}  // namespace minke
