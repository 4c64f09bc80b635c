// Why one of a Gateway's matches comes before another, in words.
#include <algorithm>

#include <fmt/core.h>

#include "runtime/base/text.h"
#include "runtime/model/table.h"

namespace minke {
namespace {

size_t count_of(const Route& route, Attribute::Source source) {
  return std::ranges::count(route.conditions, source,
                            [](const Condition& one) { return one.on.source; });
}

std::string object_of(const Table& table, const Route& route) {
  return table.origins[route.origin].short_name();
}

std::string for_hostname(const Table& table, const Route& first, const Route& second) {
  return fmt::format("{} names the host more exactly than {}", object_of(table, first),
                     object_of(table, second));
}

std::string for_path_kind(const Table& /*table*/, const Route& first, const Route& second) {
  constexpr auto kKinds =
      enum_names("an exact path", "a prefix", "a prefix", "a regex", "any path");
  return fmt::format("{} comes before {}", kKinds[static_cast<size_t>(first.pattern.kind)],
                     kKinds[static_cast<size_t>(second.pattern.kind)]);
}

std::string for_sum(const Table& /*table*/, const Route& /*first*/, const Route& /*second*/) {
  return "its path's length, method, headers, query and place add up to the higher priority";
}

std::string for_length(const Table& /*table*/, const Route& first, const Route& second) {
  return longer_path(first, second);
}

std::string for_method(const Table& /*table*/, const Route& /*first*/, const Route& /*second*/) {
  return "a match with a method comes before one without";
}

template <Attribute::Source kSource>
std::string for_count(const Table& /*table*/, const Route& first, const Route& second) {
  return fmt::format("it matches {}, and the other {}",
                     plural(count_of(first, kSource),
                            kSource == Attribute::Source::kHeader ? "header" : "query parameter"),
                     count_of(second, kSource));
}

std::string for_age(const Table& table, const Route& first, const Route& second) {
  return fmt::format("{} is older than {}", object_of(table, first), object_of(table, second));
}

std::string for_name(const Table& table, const Route& first, const Route& second) {
  return fmt::format("{} comes before {} by name", object_of(table, first),
                     object_of(table, second));
}

std::string for_rule(const Table& /*table*/, const Route& /*first*/, const Route& /*second*/) {
  return "it is written first in its route";
}

}  // namespace

std::span<const OrderStep> gateway_order() {
  static constexpr auto kSteps = std::to_array<OrderStep>({
      {"names the host more exactly", for_hostname},
      {"comes first by its type of path", for_path_kind},
      {"has the higher priority", for_sum},
      {"has the longer path", for_length},
      {"names a method", for_method},
      {"matches more headers", for_count<Attribute::Source::kHeader>},
      {"matches more query parameters", for_count<Attribute::Source::kQuery>},
      {"is older", for_age},
      {"comes first by name", for_name},
      {"has an earlier rule", for_rule},
  });
  return kSteps;
}

}  // namespace minke
