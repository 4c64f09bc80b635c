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

// https://example.com and https://example.com/ are one URL.
Spellings location_spellings(const std::string& location) {
  if (location.empty()) return {};
  const size_t path = location.find('/', location.find("//") + 2);
  if (path == std::string::npos) return {location, location + "/"};
  return path + 1 == location.size() ? Spellings{location, location.substr(0, path)}
                                     : Spellings{location};
}

// Under a Gateway, a canary is another share, or another rule of the route for the same path.
Spellings rival_spellings(const Table& table, const Outcome& outcome) {
  Spellings all;
  for (const Set& set : outcome.upstream ? std::span(table.sets) : std::span<const Set>()) {
    for (const Route& route : set.routes) {
      const auto* forward = std::get_if<Forward>(&table.actions[route.action]);
      if (forward == nullptr || route.origin != outcome.route->origin ||
          route.pattern != outcome.route->pattern) {
        continue;
      }
      for (const Share& share : forward->shares) {
        const auto* id = std::get_if<BackendId>(&share.to);
        if (id != nullptr && (route.is_conditional() || forward->shares.size() > 1))
          std::ranges::move(backend_spellings(&table.backends[*id]), std::back_inserter(all));
      }
    }
  }
  return all;
}

bool asks_for(const Case& test, Aspect aspect) {
  return std::ranges::count(test.expectations, aspect, &Expectation::aspect) > 0;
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
      return location_spellings(outcome.location);
    case Aspect::kUpstreamHeader:
      return upstream ? header_spellings(upstream->headers, name) : Spellings{};
    case Aspect::kResponseHeader:
      return header_spellings(outcome.response_edits.applied_to({}), name);
    case Aspect::kShare:
    case Aspect::kCanary:
      break;
  }
  return table.semantics->has_listeners ? rival_spellings(table, outcome)
                                        : backend_spellings(canary_of(table, outcome));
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
    // An Ingress names a backend even for a path that only redirects, and a Gateway's rule cannot.
    if (aspect == Aspect::kBackend && table.semantics->has_listeners && !outcome.location.empty())
      continue;
    mismatches.push_back({std::string(kAspectKeys[static_cast<size_t>(aspect)]) + name, value,
                          actual.empty() ? "none" : actual[0]});
  }
  if (asks_for(test, Aspect::kBackend) && !asks_for(test, Aspect::kStatus) && outcome.status != 0) {
    mismatches.push_back({"status", "none", std::to_string(outcome.status)});
  }
  return mismatches;
}

std::vector<Mismatch> check_answer(const Case& test, int status, const Headers& headers) {
  const Headers received = HeaderEdits().applied_to(headers);
  const std::string location = header_spellings(received, "location")[0];
  std::vector<Mismatch> mismatches;
  for (const auto& [aspect, value, name] : test.expectations) {
    Spellings actual = {value};
    if (aspect == Aspect::kStatus) actual = {std::to_string(status)};
    if (aspect == Aspect::kLocation) actual = location_spellings(location);
    if (aspect == Aspect::kResponseHeader) actual = header_spellings(received, name);
    if (std::ranges::count(actual, value) > 0) continue;
    mismatches.push_back({std::string(kAspectKeys[static_cast<size_t>(aspect)]) + name, value,
                          actual.empty() || actual[0].empty() ? "none" : actual[0]});
  }
  if (asks_for(test, Aspect::kStatus) || asks_for(test, Aspect::kLocation)) return mismatches;
  // No client can tell which backend answered. These are what gateways say when none did.
  constexpr std::array kGatewayStatuses = {404, 421, 426, 500, 502, 503, 504};
  Request secure = test.request;
  secure.https = true;
  const bool is_upgraded =
      !test.request.https && std::ranges::count(location_spellings(location), secure.url()) > 0;
  if (is_upgraded || std::ranges::count(kGatewayStatuses, status) > 0)
    mismatches.push_back({"status", "a backend's answer", std::to_string(status)});
  return mismatches;
}

}  // namespace minke::cases
