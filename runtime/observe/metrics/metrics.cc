#include "runtime/observe/metrics/metrics.h"

#include "runtime/proxy/loaded_table.h"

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
      backends.push_back(series_id({backend_names.back()}));
    }
    for (const format::Set& set : table.sets) add(set);
    for (const format::Stream& stream : table.streams) {
      streams.push_back(series_id({object_names[stream.origin], backend_name(stream.backend)}));
    }
  }

  void add(const format::Set& set) {
    for (const format::Route& route : slice(table.routes, set.routes)) {
      const std::string& object = object_names[route.origin];
      traffic.push_back(series_id({object, backend_name(route.backend)}));
      const uint64_t id = proxy::route_id(object, table.text(set.host), table.text(route.field),
                                          table.text(route.path));
      routes.push_back(route_series(id, backend_name(route.backend)));
    }
  }

  std::string_view backend_name(uint32_t index) const {
    return index == format::kAbsent ? std::string_view() : backend_names[index];
  }

  const Artifact& table;
  std::vector<std::string> object_names, backend_names;
  std::vector<uint64_t> traffic, routes, streams, backends;
};

}  // namespace

void Metrics::keep_only(const Artifact& table) {
  LiveSeries live(table);
  traffic.keep_only(std::move(live.traffic));
  routes.keep_only(std::move(live.routes));
  streams.keep_only(std::move(live.streams));
  backends.keep_only(std::move(live.backends));
}

void Metrics::retire(net::Time now, net::Duration retention) {
  traffic.retire(now, retention);
  routes.retire(now, retention);
  streams.retire(now, retention);
  backends.retire(now, retention);
}

}  // namespace minke::observe
