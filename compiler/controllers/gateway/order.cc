#include "compiler/controllers/gateway/order.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

// As Traefik counts. The prefix / counts for less than any other path.
int64_t priority_of(const Match& match, size_t from_end) {
  const bool is_root = match.type == Match::Type::kPrefix && match.path.value == "/";
  const int64_t by_path = match.type == Match::Type::kExact ? 100'000
                          : is_root                         ? 1
                                    : 10'000 + 100 * std::ssize(match.path.value);
  return by_path + (match.method.empty() ? 0 : 1000) + 100 * std::ssize(match.headers) +
         10 * std::ssize(match.query) + static_cast<int64_t>(from_end);
}

// Files have no dates. Applied in another order than by name, these two would swap.
void note_undated(const Table& table, Route& first, const Route& second) {
  if (second.after != RankedRoute::kName || first.pattern != second.pattern ||
      first.conditions != second.conditions || !table.origins[first.origin].created.empty()) {
    return;
  }
  first.caveat = gateway_order()[RankedRoute::kName].reason(table, first, second) +
                 ", but in a cluster the older one wins";
}

}  // namespace

RankedRoute::Rank rank_of(const Match& match, size_t from_end, bool is_grpc,
                          const Implementation& implementation) {
  using RegexRank = Implementation::RegexRank;
  constexpr int64_t kExact = 0, kEarlyRegex = 1, kPrefix = 2, kLateRegex = 3;
  if (implementation.ranks_by_sum && !is_grpc)
    return {0, match.type == Match::Type::kExact ? kExact : kPrefix, -priority_of(match, from_end)};
  constexpr int64_t kPastLongestMethod = 2048;
  int64_t kind = kExact;
  int64_t length = std::ssize(match.path.value);
  if (is_grpc) {
    length = std::ssize(match.grpc_service) * kPastLongestMethod + std::ssize(match.grpc_method);
    if (length == 0) kind = kPrefix;
  } else if (match.type == Match::Type::kPrefix) {
    kind = kPrefix;
    length -= match.path.value.ends_with('/') ? 1 : 0;
  } else if (match.type == Match::Type::kRegex) {
    kind = implementation.rank == RegexRank::kBeforePrefixes  ? kEarlyRegex
           : implementation.rank == RegexRank::kAfterPrefixes ? kLateRegex
                                                              : kPrefix;
  }
  return {0,
          kind,
          0,
          -length,
          match.method.empty() ? 1 : 0,
          -std::ssize(match.headers),
          -std::ssize(match.query)};
}

int64_t hostname_rank(std::string_view hostname) {
  constexpr int64_t kPastLongestName = 256;
  return -std::ssize(hostname) * (hostname.starts_with('*') ? 1 : kPastLongestName);
}

std::vector<Route> in_order(std::vector<RankedRoute> routes, const Table& table) {
  std::vector<uint32_t> order(routes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) -> const auto& { return routes[i].rank; });
  std::vector<Route> sorted;
  sorted.reserve(routes.size());
  for (size_t i = 0; i < order.size(); ++i) {
    auto& [route, rank] = routes[order[i]];
    if (i > 0) {
      const auto differs = std::ranges::mismatch(rank, routes[order[i - 1]].rank).in1;
      route.after = std::min<uint8_t>(differs - rank.begin(), RankedRoute::kRule);
      note_undated(table, sorted.back(), route);
    }
    sorted.push_back(std::move(route));
  }
  return sorted;
}

}  // namespace minke::gateway
