#include "compiler/cases/case.h"

#include <algorithm>

namespace minke::cases {
namespace {

constexpr auto kAspectKeys = enum_names("backend", "status", "upstream.host", "upstream.path",
                                        "upstream.query", "object", "path", "location", "canary");

// The ways to write a value, the fullest first. None if the outcome has no such value.
using Spellings = std::vector<std::string>;

Spellings backend_spellings(const Backend* backend) {
  if (backend == nullptr) return {};
  return {backend->id(), backend->name_space + "/" + backend->name,
          backend->name + ":" + backend->port, backend->name};
}

Spellings object_spellings(const Table& table, const Outcome& outcome) {
  if (outcome.route == nullptr && outcome.stream == nullptr) return {};
  const Origin& origin =
      table.origins[outcome.route != nullptr ? outcome.route->origin : outcome.stream->origin];
  return {origin.id(), origin.short_name(), origin.name};
}

Spellings spellings(Aspect aspect, const Table& table, const Outcome& outcome) {
  const std::optional<Upstream>& upstream = outcome.upstream;
  switch (aspect) {
    case Aspect::kBackend:
      return backend_spellings(outcome.backend);
    case Aspect::kStatus:
      return outcome.status != 0 ? Spellings{std::to_string(outcome.status)} : Spellings{};
    case Aspect::kUpstreamHost:
      return upstream ? Spellings{upstream->host} : Spellings{};
    case Aspect::kUpstreamPath:
      return upstream ? Spellings{upstream->path} : Spellings{};
    case Aspect::kUpstreamQuery:
      return upstream ? Spellings{upstream->query.substr(upstream->query.empty() ? 0 : 1)}
                      : Spellings{};
    case Aspect::kObject:
      return object_spellings(table, outcome);
    case Aspect::kPath:
      return outcome.route != nullptr ? Spellings{outcome.route->path} : Spellings{};
    case Aspect::kLocation:
      return outcome.location.empty() ? Spellings{} : Spellings{outcome.location};
    case Aspect::kCanary:
      break;
  }
  return backend_spellings(canary_of(table, outcome));
}

}  // namespace

const Backend* canary_of(const Table& table, const Outcome& outcome) {
  if (!outcome.upstream || outcome.route == nullptr || !outcome.route->canary) return nullptr;
  for (const Branch& branch : outcome.route->branches) {
    const std::optional<BackendId> backend = backend_of(table.actions[branch.action]);
    if (backend) return &table.backends[*backend];  // The branch to the canary comes first.
  }
  return outcome.shares.empty() ? outcome.backend : outcome.shares.back().backend;
}

std::vector<Mismatch> check(const Case& test, const Table& table, const Outcome& outcome) {
  if (outcome.is(Outcome::Kind::kRefused))
    return {{"outcome", "an answer", "none, since nginx refuses the configuration"}};
  if (outcome.is_unknown()) return {{"outcome", "an answer", "unknown"}};
  std::vector<Mismatch> mismatches;
  for (const auto& [aspect, value] : test.expectations) {
    const Spellings actual = spellings(aspect, table, outcome);
    if (std::ranges::count(actual, value) > 0) continue;
    mismatches.push_back({std::string(kAspectKeys[static_cast<size_t>(aspect)]), value,
                          actual.empty() ? "none" : actual[0]});
  }
  const auto asks = [&](Aspect aspect) {
    return std::ranges::count(test.expectations, aspect, &Expectation::aspect) > 0;
  };
  if (asks(Aspect::kBackend) && !asks(Aspect::kStatus) && outcome.status != 0) {
    mismatches.push_back({"status", "none", std::to_string(outcome.status)});
  }
  return mismatches;
}

}  // namespace minke::cases
