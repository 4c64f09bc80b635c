// The precedence of Gateway API's matches.
#pragma once

#include <array>

#include "compiler/apis/gateway/topology.h"

namespace minke::gateway {

// A route of the table, with what decides its place in a set.
struct RankedRoute {
  // One value for each of gateway_order() up to the rule's number. The lower comes first.
  using Rank = std::array<int64_t, 10>;
  enum Step : uint8_t {
    kHostname,
    kPathKind,
    kSum,
    kLength,
    kMethod,
    kHeaders,
    kQuery,
    kAge,
    kName,
    kRule
  };

  Route route;
  Rank rank{};
};

// Sets the steps that the match alone decides. `from_end` is 1 in its route's last rule.
RankedRoute::Rank rank_of(const Match& match, size_t from_end, bool is_grpc,
                          const Implementation& implementation);

// A name comes before a wildcard, and a longer one before a shorter.
int64_t hostname_rank(std::string_view hostname);

// Sorts them, and says for each which step puts it after the one before.
std::vector<Route> in_order(std::vector<RankedRoute> routes, const Table& table);

}  // namespace minke::gateway
