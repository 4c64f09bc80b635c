#include <algorithm>
#include <set>
#include <unordered_map>

#include "runtime/admin/debug.h"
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
  std::map<std::string_view, uint64_t> failed_tries;  // By cause.
  uint64_t retries = 0;
  std::map<std::string, EndpointFailures> endpoints;
  std::set<std::string> ejected;

  void add(const observe::TrafficCounts& counts) {
    for (const auto& status_class : counts.by_class) {
      const observe::ResponseCounts* responses = status_class.for_reader();
      if (responses == nullptr) continue;
      for (const observe::Counter& bucket : responses->buckets) tally.requests += bucket.get();
      tally.errors += responses->errors.get();
    }
  }

  void add(const observe::BackendCounts& counts) {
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
  uint64_t trouble() const {
    uint64_t sum = tally.errors;
    for (const auto& [address, failures] : endpoints) sum += failures.count;
    return sum;
  }
};

std::unordered_map<std::string, BackendTotals> totals_by_backend(const observe::Metrics& metrics) {
  std::unordered_map<std::string, BackendTotals> totals;
  for (const auto& series : metrics.traffic.all()) {
    series->each([&](const auto& counts) { totals[series->labels[1]].add(counts); });
  }
  for (const auto& series : metrics.backends.all()) {
    series->each([&](const auto& counts) { totals[series->labels[0]].add(counts); });
  }
  return totals;
}

Json endpoint_row(const std::string& address, bool listed, bool ejected,
                  const EndpointFailures& failures) {
  const bool any = failures.count > 0;
  return {{"address", address},
          {"listed", listed},
          {"ejected", ejected},
          {"ejections", failures.ejections},
          {"failures", failures.count},
          {"last_cause", any ? Json(cause_name(failures.last_cause)) : Json()},
          {"last_failure",
           any ? Json(observe::time_text(observe::WallClock().at(failures.last_time))) : Json()}};
}

// The table's endpoints, then what names resolved to, and those that a reload took away.
Json endpoint_rows(const Backend& backend, const BackendTotals& totals) {
  auto failing = totals.endpoints;
  Json rows = Json::array();
  for (const HostPort& endpoint : backend.endpoints) {
    const auto parsed = net::Address::parse(endpoint.host, endpoint.port);
    const std::string address = parsed ? parsed->to_string() : to_string(endpoint);
    const auto failures = failing.extract(address);
    rows.push_back(endpoint_row(address, true, totals.ejected.contains(address),
                                failures ? failures.mapped() : EndpointFailures()));
  }
  for (const auto& [address, failures] : failing) {
    const bool ejected = totals.ejected.contains(address);
    if (ejected || net::Clock::now() - failures.last_time < kUnlistedShownFor)
      rows.push_back(endpoint_row(address, false, ejected, failures));
  }
  return rows;
}

Json backend_row(const Backend& backend, const BackendTotals& totals) {
  Json json = backend_json(backend);
  json["id"] = backend.id();
  json["requests"] = totals.tally.requests;
  json["errors"] = totals.tally.errors;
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
  std::vector<Tally> matching;
  for (size_t index = 0; index < backends.size(); ++index) {
    if (!listing->takes(debug.backend_words[index])) continue;
    const auto found = totals.find(backends[index].id());
    matching.push_back(found == totals.end()
                           ? Tally{index}
                           : Tally{index, found->second.tally.requests, found->second.trouble()});
  }
  Json json{{"artifact", debug.hash},
            {"total", backends.size()},
            {"matched", matching.size()},
            {"offset", listing->offset}};
  Json& rows = json["backends"] = Json::array();
  for (const Tally& tally : wanted_part(*listing, matching)) {
    rows.push_back(backend_row(backends[tally.index], totals[backends[tally.index].id()]));
  }
  return json;
}

}  // namespace minke::admin
