#include "runtime/observe/metrics/metrics.h"

#include "runtime/proxy/table.h"

namespace minke::observe {
namespace {

// The ids of every series that a table could add to.
struct LiveSeries {
  explicit LiveSeries(const Artifact& from) : table(from) {
    for (uint32_t origin = 0; origin < table.origins.size(); ++origin) {
      object_names.push_back(proxy::object_label(table, origin));
    }
    for (const format::Backend& backend : table.backends) {
      backend_names.push_back(proxy::backend_label(table, backend));
      backends.insert(series_id({backend_names.back()}));
    }
    for (const format::Set& set : table.sets) add(set);
    for (const format::Stream& stream : table.streams) {
      streams.insert(series_id({object_names[stream.origin], backend_name(stream.backend)}));
    }
  }

  void add(const format::Set& set) {
    for (const format::Route& route : slice(table.routes, set.routes)) {
      const std::string& object = object_names[route.origin];
      traffic.insert(series_id({object, backend_name(route.backend)}));
      routes.insert(series_id(
          {object, table.text(set.host), table.text(route.field), table.text(route.path)}));
    }
  }

  std::string_view backend_name(uint32_t index) const {
    return index == format::kAbsent ? std::string_view() : backend_names[index];
  }

  const Artifact& table;
  std::vector<std::string> object_names, backend_names;
  std::unordered_set<uint64_t> traffic, routes, streams, backends;
};

}  // namespace

void Metrics::keep_only(const Artifact& table, net::Time expiry) {
  if (routes.empty() && traffic.empty() && streams.empty()) return;
  const LiveSeries live(table);
  traffic.keep_only(live.traffic, expiry);
  routes.keep_only(live.routes, expiry);
  streams.keep_only(live.streams, expiry);
  backends.keep_only(live.backends, expiry);
}

void Metrics::retire(net::Time now) {
  traffic.retire(now);
  routes.retire(now);
  streams.retire(now);
  backends.retire(now);
}

}  // namespace minke::observe
