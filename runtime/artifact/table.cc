#include "runtime/artifact/table.h"

#include <algorithm>

#include "runtime/base/text.h"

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

std::string Table::describe(const Canary& canary) const {
  std::vector<std::string> rules;
  if (!canary.header.empty()) {
    const std::string value = !canary.header_value.empty() ? ": " + canary.header_value
                              : !canary.header_pattern.empty()
                                  ? " matching " + canary.header_pattern
                                  : ": always";
    rules.push_back("header " + canary.header + value);
  }
  if (!canary.cookie.empty()) rules.push_back("cookie " + canary.cookie + "=always");
  if (canary.weight > 0) {
    rules.push_back(canary.weight_total == 100
                        ? fmt::format("{}% of requests", canary.weight)
                        : fmt::format("{} in {} requests", canary.weight, canary.weight_total));
  }
  return backends[canary.backend].id() + " takes " + join(rules, ", else ");
}

std::string Table::effects_key(const Route& route) const {
  const Effects& own = effects[route.effects];
  std::string key;
  if (!own.redirect.empty()) key += "redirect " + own.redirect + "\n";
  if (!own.rewrite_target.empty()) key += "rewrite " + own.rewrite_target + "\n";
  if (key.contains('$')) key += "groups " + own.rewrite_regex + "\n";
  if (own.drops_slash) key += "drop slash\n";
  if (own.canary) key += describe(*own.canary);
  return key;
}

}  // namespace minke
