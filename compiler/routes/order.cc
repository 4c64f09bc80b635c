#include "compiler/routes/order.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "runtime/model/acme.h"

namespace minke::routes {
namespace {

// One member for each Criterion, in the same order. Less comes first.
using SortKey = std::tuple<int64_t,                   // kTier
                           std::pair<bool, int64_t>,  // kPriority
                           Ordering,                  // kKindOfObject
                           int,                       // kKindOfPath
                           int64_t,                   // kLength
                           bool,                      // kExactFirst
                           std::string_view,          // kName
                           std::string_view,          // kNamespace
                           std::string_view,          // kKindName
                           size_t>;                   // kWritten

// A longer token goes first, so that a short one, as a prefix, cannot catch the others' challenges.
int64_t tier_of(const Pattern& pattern) {
  if (is_acme_challenge(pattern)) return -static_cast<int64_t>(pattern.text.size());
  return pattern.kind == MatchKind::kDefault ? 1 : 0;
}

SortKey sort_key(const Route& route, size_t position, bool longest_path_first,
                 const Declaration& declaration) {
  const MatchKind kind = route.pattern.kind;
  const bool regexes_first = declaration.ordering == Ordering::kRegexesFirst;
  const bool longest_first = regexes_first ? kind == MatchKind::kStringPrefix : longest_path_first;
  const int kind_of_path = !regexes_first || kind == MatchKind::kExact ? 0
                           : kind == MatchKind::kRegex                 ? 1
                                                                       : 2;
  const size_t length = kind == MatchKind::kRegex ? route.path.size() : route.pattern.text.size();
  return {tier_of(route.pattern),
          {!declaration.priority, declaration.priority.value_or(0)},
          declaration.ordering,
          kind_of_path,
          longest_first ? -static_cast<int64_t>(length) : 0,
          longest_first && kind != MatchKind::kExact,
          declaration.object->name.value,
          declaration.object->name_space,
          declaration.object->kind,
          position};
}

template <size_t Index = 0>
Criterion first_difference(const SortKey& a, const SortKey& b) {
  if constexpr (Index + 1 < std::tuple_size_v<SortKey>) {
    if (std::get<Index>(a) == std::get<Index>(b)) return first_difference<Index + 1>(a, b);
  }
  return static_cast<Criterion>(Index);
}

// Where regexes come first, a plain path that equals the request's is tried before them, and as a
// prefix after them. That takes a second route, which only a set with such a regex needs.
void add_equal_paths(std::vector<Route>& routes,
                     const std::vector<const Declaration*>& declarations) {
  const auto has_own_order = [&](const Route& route, MatchKind kind) {
    return route.pattern.kind == kind &&
           declarations[route.origin]->ordering == Ordering::kRegexesFirst;
  };
  if (std::ranges::none_of(
          routes, [&](const Route& route) { return has_own_order(route, MatchKind::kRegex); }))
    return;
  for (size_t i = 0, count = routes.size(); i < count; ++i) {
    if (!has_own_order(routes[i], MatchKind::kStringPrefix) || routes[i].pattern.text.empty())
      continue;
    routes.push_back(routes[i]);
    routes.back().pattern.kind = MatchKind::kExact;
  }
}

}  // namespace

void order_routes(std::vector<Route>& routes, bool longest_path_first,
                  const std::vector<const Declaration*>& declarations) {
  add_equal_paths(routes, declarations);
  std::vector<SortKey> keys;
  keys.reserve(routes.size());
  for (const Route& route : routes)
    keys.push_back(sort_key(route, keys.size(), longest_path_first, *declarations[route.origin]));
  if (!std::ranges::is_sorted(keys)) {
    std::ranges::sort(keys);
    std::vector<Route> ordered;
    ordered.reserve(routes.size());
    for (const SortKey& key : keys) ordered.push_back(std::move(routes[std::get<size_t>(key)]));
    routes = std::move(ordered);
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    routes[i].after =
        std::to_underlying(i > 0 ? first_difference(keys[i - 1], keys[i]) : Criterion::kWritten);
  }
}

void erase_routes(std::vector<Route>& routes, const std::function<bool(const Route&)>& goes) {
  std::vector<Route> kept;
  uint8_t after = UINT8_MAX;
  for (Route& route : routes) {
    route.after = after = std::min(after, route.after);
    if (goes(route)) continue;
    kept.push_back(std::move(route));
    after = UINT8_MAX;
  }
  routes = std::move(kept);
}

}  // namespace minke::routes
