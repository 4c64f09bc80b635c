#include "compiler/cases/case.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::cases {
namespace {

constexpr auto kAspectKeys =
    enum_names("backend", "status", "upstream.host", "upstream.path", "upstream.query", "object",
               "path", "location", "canary", "upstream.headers.", "response_headers.", "shares");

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

Spellings header_spellings(const Headers& headers, const std::string& name) {
  const auto found = std::ranges::find(headers, name, &Header::name);
  return {found != headers.end() ? found->value : ""};
}

// A share that the gateway answers itself goes by its status.
Spellings share_spellings(const Outcome& share) {
  if (share.backend != nullptr) return backend_spellings(share.backend);
  return {share.status != 0 ? std::to_string(share.status) : "closed"};
}

std::span<const Outcome> shares_of(const Outcome& outcome) {
  return outcome.shares.empty() ? std::span(&outcome, 1) : outcome.shares;
}

// Only the ratio of the weights counts, so they may be percentages.
std::optional<Mismatch> check_shares(const Case& test, const Outcome& outcome) {
  std::map<std::string, uint64_t> wanted;
  uint64_t wanted_sum = 0, actual_sum = 0;
  for (const auto& [aspect, value, name] : test.expectations) {
    if (aspect == Aspect::kShare)
      wanted_sum += wanted[name] = parse_integer<uint32_t>(value).value_or(0);
  }
  for (const Outcome& share : shares_of(outcome)) actual_sum += share.weight;
  const auto holds = [&](const auto& entry) {
    uint64_t weight = 0;
    for (const Outcome& share : shares_of(outcome))
      weight += std::ranges::count(share_spellings(share), entry.first) > 0 ? share.weight : 0;
    return weight * wanted_sum == entry.second * actual_sum;
  };
  if (std::ranges::all_of(wanted, holds)) return std::nullopt;
  const auto listed = [](const std::map<std::string, uint64_t>& weights) {
    std::vector<std::string> parts;
    parts.reserve(weights.size());
    for (const auto& [name, weight] : weights) parts.push_back(fmt::format("{}: {}", name, weight));
    return "{" + join(parts, ", ") + "}";
  };
  return Mismatch{"shares", listed(wanted), listed(weights_of(outcome))};
}

Spellings spellings(Aspect aspect, const std::string& name, const Table& table,
                    const Outcome& outcome) {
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
    case Aspect::kUpstreamHeader:
      return upstream ? header_spellings(upstream->headers, name) : Spellings{};
    case Aspect::kResponseHeader:
      return header_spellings(outcome.response_edits.applied_to({}), name);
    case Aspect::kShare:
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

std::map<std::string, uint64_t> weights_of(const Outcome& outcome) {
  std::map<std::string, uint64_t> weights;
  for (const Outcome& share : shares_of(outcome))
    weights[share_spellings(share)[0]] += share.weight;
  return weights;
}

std::vector<Mismatch> check(const Case& test, const Table& table, const Outcome& outcome) {
  if (outcome.is(Outcome::Kind::kRefused))
    return {{"outcome", "an answer", "none, since nginx refuses the configuration"}};
  if (outcome.is_unknown()) return {{"outcome", "an answer", "unknown"}};
  std::vector<Mismatch> mismatches;
  if (auto mismatch = check_shares(test, outcome)) mismatches.push_back(std::move(*mismatch));
  for (const auto& [aspect, value, name] : test.expectations) {
    const Spellings actual = spellings(aspect, name, table, outcome);
    if (aspect == Aspect::kShare || std::ranges::count(actual, value) > 0) continue;
    mismatches.push_back({std::string(kAspectKeys[static_cast<size_t>(aspect)]) + name, value,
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
