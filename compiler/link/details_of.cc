#include "compiler/link/details_of.h"

#include <unordered_map>

namespace minke::link {

Details details_of(const Table& table) {
  Details details{.listeners = table.listeners,
                  .authorities = table.authorities,
                  .absentees = table.absentees,
                  .certificates = table.certificates,
                  .streams = table.streams};
  for (const Origin& origin : table.origins) details.origin_dates.push_back(origin.created);
  for (const Backend& backend : table.backends) details.backend_tls.push_back(backend.tls);

  // Equal actions are stored once, in the order of first use, so the table's numbering does not
  // show.
  std::unordered_map<std::string, uint32_t> numbers;
  std::vector<std::optional<uint32_t>> stored(table.actions.size());
  const auto number_of = [&](ActionId action) {
    if (stored[action]) return *stored[action];
    const auto [entry, is_new] = numbers.try_emplace(pack(table.actions[action]), numbers.size());
    if (is_new) details.actions.push_back(entry->first);
    return stored[action].emplace(entry->second);
  };
  for (const Set& set : table.sets) {
    details.set_listeners.push_back(set.listener);
    for (const Route& route : set.routes)
      details.routes.push_back({number_of(route.action), route.conditions, route.caveat});
  }
  return details;
}

}  // namespace minke::link
