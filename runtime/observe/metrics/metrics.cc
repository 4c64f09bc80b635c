#include "runtime/observe/metrics/metrics.h"

#include <algorithm>

#include "runtime/proxy/labels.h"
#include "runtime/proxy/loaded_table.h"

namespace minke::observe {
namespace {

// The ids of every series that a table could add to.
struct LiveSeries {
  explicit LiveSeries(const proxy::LoadedTable& from) : table(from.artifact()) {
    for (uint32_t origin = 0; origin < table.origins.size(); ++origin) {
      object_names.push_back(proxy::object_label(table, origin));
    }
    for (const format::Backend& backend : table.backends) {
      backend_names.push_back(proxy::backend_label(table, backend));
      backends.push_back(series_id({backend_names.back()}));
    }
    for (const std::string& name : from.index.listener_labels())
      listeners.push_back(series_id({name}));
    add_routes(from.index);
    for (const format::Stream& stream : table.streams) {
      streams.push_back(series_id({object_names[stream.origin], backend_name(stream.backend)}));
    }
    if (!table.details) return;
    for (const Stream& stream : table.details->streams) {
      for (const StreamShare& share : stream.shares)
        streams.push_back(series_id(
            {object_names[stream.origin], backend_name(share.backend.value_or(format::kAbsent))}));
    }
  }

  void add_routes(const proxy::RouteIndex& index) {
    std::vector<std::vector<uint32_t>> backends_by_group;
    for (const proxy::RouteIndex::Group& group : index.groups())
      backends_by_group.push_back(add_group(*group.first));
    routes.push_back(route_series(0, ""));  // Requests that no route took.
    for (size_t route = 0; route < table.routes.size() && !index.groups().empty(); ++route) {
      for (const uint32_t backend : backends_by_group[index.group_of(route)])
        routes.push_back(route_series(index.id(route), backend_name(backend)));
    }
  }

  // Gives the backends under which its requests may be counted.
  std::vector<uint32_t> add_group(const format::Route& route) {
    const std::string& object = object_names[route.origin];
    std::vector<uint32_t> counted{route.backend};
    const Action action = table.details ? decode_action(table, route) : Action(Respond());
    if (const auto* forward = std::get_if<Forward>(&action)) {
      add_mirrors(object, forward->edits);
      for (const Share& share : forward->shares) {
        const auto* backend = std::get_if<BackendId>(&share.to);
        counted.push_back(backend != nullptr ? *backend : format::kAbsent);
        add_mirrors(object, share.edits);
      }
    }
    for (const uint32_t backend : counted)
      traffic.push_back(series_id({object, backend_name(backend)}));
    return counted;
  }

  void add_mirrors(const std::string& object, const Edits& edits) {
    for (const Mirror& mirror : edits.extras.mirrors)
      mirrors.push_back(series_id({object, backend_name(mirror.backend)}));
  }

  std::string_view backend_name(uint32_t index) const {
    return index == format::kAbsent ? std::string_view() : backend_names[index];
  }

  const Artifact& table;
  std::vector<std::string> object_names, backend_names;
  std::vector<uint64_t> traffic, routes, streams, backends, listeners, mirrors;
};

}  // namespace

void Metrics::keep_only(const proxy::LoadedTable& table) {
  LiveSeries live(table);
  traffic.keep_only(std::move(live.traffic));
  std::ranges::sort(live.routes);
  for (WorkerCounts& worker : workers) worker.routes.keep_only(live.routes);
  streams.keep_only(std::move(live.streams));
  backends.keep_only(std::move(live.backends));
  listeners.keep_only(std::move(live.listeners));
  mirrors.keep_only(std::move(live.mirrors));
}

void Metrics::retire(net::Time now, net::Duration retention) {
  traffic.retire(now, retention);
  streams.retire(now, retention);
  backends.retire(now, retention);
  listeners.retire(now, retention);
  mirrors.retire(now, retention);
}

}  // namespace minke::observe
