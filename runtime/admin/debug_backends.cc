#include <algorithm>
#include <set>
#include <unordered_map>

#include "runtime/admin/debug.h"
#include "runtime/admin/search.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"
#include "runtime/observe/output/wall_time.h"

namespace minke::admin {
namespace {

using observe::EndpointFailures;

// How long a failure is shown of an address that the table does not list.
constexpr std::chrono::minutes kUnlistedShownFor{10};

// All workers' counts for one backend.
struct BackendTotals {
  Tally tally;
  observe::Recent answers, tries;                     // Those that failed.
  std::map<std::string_view, uint64_t> failed_tries;  // By cause.
  uint64_t retries = 0;
  uint64_t connections = 0;  // Of streams.
  std::map<std::string, EndpointFailures> endpoints;
  std::set<std::string> ejected;

  void add(const observe::TrafficCounts& counts, net::Time now) {
    for (const auto& status_class : counts.by_class) {
      const observe::ResponseCounts* responses = status_class.for_reader();
      if (responses == nullptr) continue;
      for (const observe::Counter& bucket : responses->buckets) tally.requests += bucket.get();
      tally.errors += responses->errors.get();
      answers += responses->recent_errors.at(now);
    }
  }

  void add(const observe::BackendCounts& counts, net::Time now) {
    tries += counts.recent_failures.at(now);
    for (size_t i = 0; i < proxy::kCauseCount; ++i) {
      if (const uint64_t count = counts.errors[i].get())
        failed_tries[cause_name(static_cast<proxy::Cause>(i))] += count;
      retries += counts.retries[i].get();
    }
    for (const EndpointFailures& failures : counts.endpoints.list()) {
      EndpointFailures& merged = endpoints[failures.endpoint.to_string()];
      const uint64_t count = merged.count + failures.count;
      const uint64_t ejections = merged.ejections + failures.ejections;
      if (failures.last_time >= merged.last_time) merged = failures;
      merged.count = count;
      merged.ejections = ejections;
    }
  }

  // An endpoint may be failing while retries hide it from every client.
  Tally standing(size_t index, Relevance relevance) const {
    uint64_t errors = tally.errors;
    for (const auto& [address, failures] : endpoints) errors += failures.count;
    // One failure often counts as both, so the two are not added.
    const observe::Recent recent{std::max(answers.per_second, tries.per_second),
                                 std::max(answers.last, tries.last)};
    return {index, tally.requests + connections, errors, recent, relevance};
  }
};

std::unordered_map<std::string, BackendTotals> totals_by_backend(const observe::Metrics& metrics) {
  std::unordered_map<std::string, BackendTotals> totals;
  const net::Time now = net::Clock::now();
  for (const auto& series : metrics.streams.all())
    totals[series->labels[1]].connections += total(*series, &observe::StreamCounts::connections);
  for (const auto& series : metrics.traffic.all()) {
    series->each([&](const auto& counts) { totals[series->labels[1]].add(counts, now); });
  }
  for (const auto& series : metrics.backends.all()) {
    series->each([&](const auto& counts) { totals[series->labels[0]].add(counts, now); });
  }
  return totals;
}

struct EndpointRow {
  std::string address;
  bool listed = false;
  bool removed = false;
  bool ejected = false;
  EndpointFailures failures;
};

Json endpoint_json(const EndpointRow& row) {
  const EndpointFailures& failures = row.failures;
  const bool any = failures.count > 0;
  return {{"address", row.address},
          {"listed", row.listed},
          {"removed", row.removed},
          {"ejected", row.ejected},
          {"ejections", failures.ejections},
          {"failures", failures.count},
          {"last_cause", any ? Json(cause_name(failures.last_cause)) : Json()},
          {"last_failure",
           any ? Json(observe::time_text(observe::WallClock().at(failures.last_time))) : Json()}};
}

// Those in use come first, and of them the ejected, and then those that failed last.
Json endpoint_rows(const Backend& backend, const BackendTotals& totals) {
  auto failing = totals.endpoints;
  std::vector<EndpointRow> rows;
  std::set<uint16_t> ports_of_names;  // An unlisted address may be what such a name resolves to.
  for (const HostPort& endpoint : backend.endpoints) {
    const auto parsed = net::Address::parse(endpoint.host, endpoint.port);
    if (!parsed) ports_of_names.insert(endpoint.port);
    const std::string address = parsed ? parsed->to_string() : to_string(endpoint);
    const auto failures = failing.extract(address);
    rows.push_back({.address = address,
                    .listed = true,
                    .ejected = totals.ejected.contains(address),
                    .failures = failures ? failures.mapped() : EndpointFailures()});
  }
  for (const auto& [address, failures] : failing) {
    const bool ejected = totals.ejected.contains(address);
    if (!ejected && net::Clock::now() - failures.last_time >= kUnlistedShownFor) continue;
    rows.push_back({.address = address,
                    .removed = !ports_of_names.contains(failures.endpoint.port()),
                    .ejected = ejected,
                    .failures = failures});
  }
  std::ranges::stable_sort(rows, std::greater(), [](const EndpointRow& row) {
    return std::tuple(!row.removed, row.ejected, row.failures.last_time);
  });
  Json json = Json::array();
  for (const EndpointRow& row : rows) json.push_back(endpoint_json(row));
  return json;
}

Json backend_row(const DebugTable& debug, const Tally& standing, const BackendTotals& totals) {
  const Backend& backend = debug.table.backends[standing.index];
  Json json = backend_json(backend);
  json["id"] = backend.id();
  json["requests"] = totals.tally.requests;
  json["errors"] = totals.tally.errors;
  add_standing(standing, json);
  json["routes"] = debug.backends[standing.index].routes;
  json["streams"] = debug.backends[standing.index].streams;
  json["connections"] = totals.connections;
  json["retries"] = totals.retries;
  Json& failed = json["failed_tries"] = Json::object();
  for (const auto& [cause, count] : totals.failed_tries) failed[std::string(cause)] = count;
  json["endpoints"] = endpoint_rows(backend, totals);
  return json;
}

}  // namespace

Result<Json> debug_backends(const DebugTable& debug, const observe::Metrics& metrics,
                            std::span<const proxy::BackendAddress> ejected, const Query& query) {
  const auto listing = Listing::from(query);
  if (!listing) return fail(listing);
  const std::vector<Backend>& backends = debug.table.backends;
  auto totals = totals_by_backend(metrics);
  for (const auto& [backend, address] : ejected) totals[backend].ejected.insert(address);
  const Search search(debug, listing->words, Search::Among::kBackends);
  std::vector<Tally> matching;
  for (size_t index = 0; index < backends.size(); ++index) {
    const auto relevance = search.of_backend(index);
    if (!relevance) continue;
    const auto found = totals.find(backends[index].id());
    matching.push_back(found == totals.end() ? Tally{.index = index, .relevance = *relevance}
                                             : found->second.standing(index, *relevance));
  }
  Json json{{"artifact", debug.hash},
            {"total", backends.size()},
            {"matched", matching.size()},
            {"offset", listing->offset}};
  Json& rows = json["backends"] = Json::array();
  for (const Tally& tally : wanted_part(*listing, matching)) {
    rows.push_back(backend_row(debug, tally, totals[backends[tally.index].id()]));
  }
  return json;
}

}  // namespace minke::admin
