#include <unordered_map>

#include "runtime/admin/debug.h"
#include "runtime/admin/search.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"
#include "runtime/observe/trace/context.h"

namespace minke::admin {
namespace {

using Tallies = std::unordered_map<uint64_t, Tally>;  // By the id of a series.

Tally tally_of(const Tallies& tallies, uint64_t series) {
  const auto found = tallies.find(series);
  return found != tallies.end() ? found->second : Tally();
}

Tallies route_tallies(const observe::Metrics& metrics) {
  const net::Time now = net::Clock::now();
  Tallies tallies;
  for (const observe::WorkerCounts& worker : metrics.workers) {
    for (const auto& [id, requests, errors, recent] : worker.routes.read(now))
      tallies[id] += {.requests = requests, .errors = errors, .recent = recent};
  }
  return tallies;
}

// For a stream, connections stand for requests, and its backends' failed tries for errors.
Tallies stream_tallies(const observe::Metrics& metrics) {
  const net::Time now = net::Clock::now();
  Tallies tallies;
  for (const auto& series : metrics.streams.all())
    tallies[series->id].requests = total(*series, &observe::StreamCounts::connections);
  for (const auto& series : metrics.backends.all()) {
    Tally& tally = tallies[series->id];
    series->each([&](const observe::BackendCounts& counts) {
      for (const observe::Counter& errors : counts.errors) tally.errors += errors.get();
      tally.recent += counts.recent_failures.at(now);
    });
  }
  return tallies;
}

std::vector<Tally> matching_routes(const DebugTable& debug, const Tallies& counted,
                                   const Search& search) {
  std::vector<Tally> matching;
  for (size_t index = 0; index < debug.routes.size(); ++index) {
    const auto relevance = search.of_route(index);
    if (!relevance) continue;
    Tally tally{.index = index, .relevance = *relevance};
    for (const uint64_t series : debug.routes[index].series) tally += tally_of(counted, series);
    matching.push_back(tally);
  }
  return matching;
}

std::vector<Tally> matching_streams(const Table& table, const Tallies& counted,
                                    const Search& search) {
  std::vector<Tally> matching;
  for (size_t index = 0; index < table.streams.size(); ++index) {
    const auto relevance = search.of_stream(index);
    if (!relevance) continue;
    const std::string object = table.origins[table.streams[index].origin].id();
    Tally tally{.index = index, .relevance = *relevance};
    tally += tally_of(counted, observe::series_id({object, ""}));
    for (const BackendId id : backends_of(table.streams[index])) {
      const std::string backend = table.backends[id].id();
      tally += tally_of(counted, observe::series_id({object, backend}));
      tally += tally_of(counted, observe::series_id({backend}));
    }
    matching.push_back(tally);
  }
  return matching;
}

// Shares with one backend are counted together.
void count_shares(const Table& table, const DebugTable::Row& row, const Tallies& counted,
                  Json& shares) {
  const Forward& forward = std::get<Forward>(table.actions[row.route->action]);
  for (size_t i = 0; i < forward.shares.size(); ++i) {
    const auto* id = std::get_if<BackendId>(&forward.shares[i].to);
    const Tally tally = tally_of(
        counted, observe::route_series(row.id, id != nullptr ? table.backends[*id].id() : ""));
    shares[i]["requests"] = tally.requests;
    shares[i]["errors"] = tally.errors;
  }
}

Json route_row(const DebugTable& debug, const Tally& tally, const Tallies& counted) {
  const DebugTable::Row& row = debug.routes[tally.index];
  const Route& route = *row.route;
  Json json = route_json(debug.table, route);
  json["set"] = row.set->host;
  json["set_kind"] = name_of(row.set->kind);
  json["position"] = &route - row.set->routes.data() + 1;
  json.update(action_json(debug.table, route));
  if (debug.table.semantics->has_listeners)
    json["listener"] = listener_json(debug.table, debug.table.listeners[row.set->listener]);
  if (json.contains("shares")) count_shares(debug.table, row, counted, json["shares"]);
  json["id"] = observe::hex(row.id);
  json["requests"] = tally.requests;
  json["errors"] = tally.errors;
  add_standing(tally, json);
  return json;
}

Json stream_row(const Table& table, const Tally& tally) {
  Json json = stream_json(table, table.streams[tally.index]);
  json["connections"] = tally.requests;
  add_standing(tally, json);
  return json;
}

}  // namespace

Result<Json> debug_routes(const DebugTable& debug, const observe::Metrics& metrics,
                          const Query& query) {
  const auto listing = Listing::from(query);
  if (!listing) return fail(listing);
  const Search search(debug, listing->words, Search::Among::kRoutes);
  const Tallies counted = route_tallies(metrics);
  std::vector<Tally> matching = matching_routes(debug, counted, search);
  std::vector<Tally> streams = matching_streams(debug.table, stream_tallies(metrics), search);
  const Tally unrouted = tally_of(counted, observe::route_series(0, ""));
  Json json{{"artifact", debug.hash},
            {"total", debug.routes.size()},
            {"matched", matching.size()},
            {"offset", listing->offset}};
  json["unrouted"] = {{"requests", unrouted.requests}, {"errors", unrouted.errors}};
  add_standing(unrouted, json["unrouted"]);
  json["streams_total"] = debug.table.streams.size();
  json["streams_matched"] = streams.size();
  json["streams"] = Json::array();
  for (const Tally& tally : wanted_part(*listing, streams))
    json["streams"].push_back(stream_row(debug.table, tally));
  Json& rows = json["routes"] = Json::array();
  for (const Tally& tally : wanted_part(*listing, matching))
    rows.push_back(route_row(debug, tally, counted));
  return json;
}

}  // namespace minke::admin
