// The words for the order of minke's own profiles. There is one step for each Criterion.
#include <fmt/format.h>

#include <array>

#include "runtime/model/acme.h"
#include "runtime/model/table.h"

namespace minke {
namespace {

// Two routes, with the objects that they came from.
struct Pair {
  const Route &a, &b;
  const Origin &first, &second;

  // Between two objects, every step but the first two only breaks a tie of priorities.
  std::string as_tie(std::string reason) const {
    if (a.origin == b.origin) return reason;
    if (first.priority)
      return fmt::format("both have priority {}, and {}", *first.priority, reason);
    return "neither has a priority, and " + reason;
  }
};

std::string by_tier(const Pair& pair) {
  return is_acme_challenge(pair.a.pattern)
             ? "an ACME challenge comes first, the longest token before the others"
             : "a default backend comes after every path";
}

std::string by_name(const Pair& pair) {
  return pair.as_tie(fmt::format(R"("{}" sorts before "{}")", pair.first.name, pair.second.name));
}

std::string by_priority(const Pair& pair) {
  const auto& [a, b, first, second] = pair;
  if (!first.priority) return by_name(pair);
  if (second.priority)
    return fmt::format("priority {} comes before priority {}", *first.priority, *second.priority);
  return fmt::format("{} has priority {}, and {} has none", first.short_name(), *first.priority,
                     second.short_name());
}

std::string by_kind_of_object(const Pair& pair) {
  return pair.as_tie(
      fmt::format("{} objects come before {} objects", pair.first.kind, pair.second.kind));
}

std::string by_kind_of_path(const Pair& pair) {
  return pair.as_tie(pair.a.pattern.kind == MatchKind::kExact
                         ? "a path equal to the request's comes first"
                         : "a regex comes before a plain prefix");
}

std::string by_length(const Pair& pair) { return pair.as_tie(longer_path(pair.a, pair.b)); }

std::string by_exactness(const Pair& pair) {
  return pair.as_tie("Exact comes first among paths of one length");
}

std::string by_namespace(const Pair& pair) {
  return pair.as_tie(fmt::format(R"(with equal names, namespace "{}" sorts before "{}")",
                                 pair.first.name_space, pair.second.name_space));
}

std::string by_kind_name(const Pair& pair) {
  return pair.as_tie(
      fmt::format("with equal names, {} sorts before {}", pair.first.kind, pair.second.kind));
}

std::string as_written(const Pair& pair) {
  return fmt::format("it is written first in {}", pair.first.short_name());
}

template <auto kReason>
constexpr OrderStep step(std::string_view label) {
  return {label, [](const Table& table, const Route& a, const Route& b) {
            return kReason({a, b, table.origins[a.origin], table.origins[b.origin]});
          }};
}

}  // namespace

std::span<const OrderStep> own_order() {
  static constexpr std::array kSteps = {
      step<by_tier>("comes before every default backend"),
      step<by_priority>("comes first by priority"),
      step<by_kind_of_object>("comes first by kind"),
      step<by_kind_of_path>("comes first by its type of path"),
      step<by_length>("comes first by the length of its path"),
      step<by_exactness>("comes first by its type of path"),
      step<by_name>("comes first by name"),
      step<by_namespace>("comes first by namespace"),
      step<by_kind_name>("comes first by kind"),
      step<as_written>("comes first as written"),
  };
  static_assert(kSteps.size() == static_cast<size_t>(Criterion::kWritten) + 1);
  return kSteps;
}

}  // namespace minke
