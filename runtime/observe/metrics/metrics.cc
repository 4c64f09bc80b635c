#include "runtime/observe/metrics/metrics.h"

#include "runtime/proxy/labels.h"
#include "runtime/proxy/loaded_table.h"

namespace minke::observe {
namespace {

// The ids of every series that a table could add to.
struct LiveSeries {
  explicit LiveSeries(const Artifact& from)
      : table(from), listener_names(proxy::listener_labels(from)) {
    for (uint32_t origin = 0; origin < table.origins.size(); ++origin) {
      object_names.push_back(proxy::object_label(table, origin));
    }
    for (const format::Backend& backend : table.backends) {
      backend_names.push_back(proxy::backend_label(table, backend));
      backends.push_back(series_id({backend_names.back()}));
    }
    for (const std::string& name : listener_names) listeners.push_back(series_id({name}));
    for (const format::Set& set : table.sets) add(set);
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

  void add(const format::Set& set) {
    std::string_view listener;
    if (table.details)
      listener = listener_names[table.details->set_listeners[&set - table.sets.data()]];
    for (const format::Route& route : slice(table.routes, set.routes)) {
      const std::string& object = object_names[route.origin];
      const uint64_t id = proxy::route_id_on(
          listener, proxy::route_id(object, table.text(set.host), table.text(route.field),
                                    table.text(route.path)));
      add(object, id, route.backend);
      if (table.details) add(object, id, decode_action(table, route));
    }
  }

  void add(const std::string& object, uint64_t route_id, uint32_t backend) {
    traffic.push_back(series_id({object, backend_name(backend)}));
    routes.push_back(route_series(route_id, backend_name(backend)));
  }

  void add(const std::string& object, uint64_t route_id, const Action& action) {
    const auto* forward = std::get_if<Forward>(&action);
    if (forward == nullptr) return;
    add_mirrors(object, forward->edits);
    for (const Share& share : forward->shares) {
      const auto* backend = std::get_if<BackendId>(&share.to);
      add(object, route_id, backend != nullptr ? *backend : format::kAbsent);
      add_mirrors(object, share.edits);
    }
  }

  void add_mirrors(const std::string& object, const Edits& edits) {
    for (const Mirror& mirror : edits.extras.mirrors)
      mirrors.push_back(series_id({object, backend_name(mirror.backend)}));
  }

  std::string_view backend_name(uint32_t index) const {
    return index == format::kAbsent ? std::string_view() : backend_names[index];
  }

  const Artifact& table;
  std::vector<std::string> listener_names, object_names, backend_names;
  std::vector<uint64_t> traffic, routes, streams, backends, listeners, mirrors;
};

}  // namespace

void Metrics::keep_only(const Artifact& table) {
  LiveSeries live(table);
  traffic.keep_only(std::move(live.traffic));
  routes.keep_only(std::move(live.routes));
  streams.keep_only(std::move(live.streams));
  backends.keep_only(std::move(live.backends));
  listeners.keep_only(std::move(live.listeners));
  mirrors.keep_only(std::move(live.mirrors));
}

void Metrics::retire(net::Time now, net::Duration retention) {
  traffic.retire(now, retention);
  routes.retire(now, retention);
  streams.retire(now, retention);
  backends.retire(now, retention);
  listeners.retire(now, retention);
  mirrors.retire(now, retention);
}

}  // namespace minke::observe
