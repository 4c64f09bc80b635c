#include <unordered_map>

#include "runtime/admin/debug.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"
#include "runtime/observe/trace/context.h"

namespace minke::admin {
namespace {

using observe::RouteCounts;

std::vector<Tally> matching_routes(const DebugTable& debug, const observe::Metrics& metrics,
                                   const Listing& listing) {
  std::unordered_map<uint64_t, Tally> counted;
  for (const auto& series : metrics.routes.all()) {
    counted[series->id] = {0, total(*series, &RouteCounts::requests),
                           total(*series, &RouteCounts::errors)};
  }
  std::vector<Tally> matching;
  for (size_t index = 0; index < debug.routes.size(); ++index) {
    if (!listing.takes(debug.routes[index].words)) continue;
    const auto found = counted.find(debug.routes[index].series);
    matching.push_back(found != counted.end() ? found->second : Tally());
    matching.back().index = index;
  }
  return matching;
}

Json route_row(const DebugTable& debug, const Tally& tally) {
  const DebugTable::Row& row = debug.routes[tally.index];
  const Route& route = *row.route;
  Json json = route_json(debug.table, route);
  json["set"] = row.set->host;
  json["set_kind"] = name_of(row.set->kind);
  json["position"] = &route - row.set->routes.data() + 1;
  json.update(action_json(debug.table, route));
  json["id"] = observe::hex(row.series);
  json["requests"] = tally.requests;
  json["errors"] = tally.errors;
  return json;
}

Json stream_rows(const Table& table, const Listing& listing) {
  Json rows = Json::array();
  for (const Stream& stream : table.streams) {
    const std::string backend = stream.backend ? table.backends[*stream.backend].id() : "";
    const std::string words = fmt::format("{}:{} {} {}", stream.host, stream.port,
                                          table.origins[stream.origin].id(), backend);
    if (rows.size() < listing.limit && listing.takes(to_lower(words)))
      rows.push_back(stream_json(table, stream));
  }
  return rows;
}

}  // namespace

Result<Json> debug_routes(const DebugTable& debug, const observe::Metrics& metrics,
                          const Query& query) {
  const auto listing = Listing::from(query);
  if (!listing) return fail(listing);
  std::vector<Tally> matching = matching_routes(debug, metrics, *listing);
  Json json{{"artifact", debug.hash},
            {"total", debug.routes.size()},
            {"matched", matching.size()},
            {"offset", listing->offset}};
  json["streams"] = stream_rows(debug.table, *listing);
  Json& rows = json["routes"] = Json::array();
  for (const Tally& tally : wanted_part(*listing, matching))
    rows.push_back(route_row(debug, tally));
  return json;
}

}  // namespace minke::admin
