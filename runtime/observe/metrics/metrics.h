#pragma once

#include <deque>
#include <functional>

#include "runtime/observe/metrics/counts.h"
#include "runtime/observe/metrics/series.h"
#include "runtime/proxy/monitor.h"

namespace minke::observe {

// The id of a route's counts. With another backend, the route starts again from nothing.
inline uint64_t route_series(uint64_t route_id, std::string_view backend) {
  return hash64(backend, route_id);
}

// Every worker's counts.
struct Metrics {
  std::deque<WorkerCounts> workers;  // Complete before any of them runs.
  SeriesSet<TrafficCounts> traffic;
  SeriesSet<StreamCounts> streams;
  SeriesSet<BackendCounts> backends;
  SeriesSet<ListenerCounts> listeners;
  SeriesSet<MirrorCounts> mirrors;

  // As in SeriesSet.
  void keep_only(const proxy::LoadedTable& table);
  void retire(net::Time now, net::Duration retention);

  // The sum over the workers of the Counter that `pick` selects.
  template <typename Pick>
  uint64_t total(Pick pick) const {
    uint64_t sum = 0;
    for (const WorkerCounts& worker : workers) sum += std::invoke(pick, worker).get();
    return sum;
  }
};

template <typename Counts, typename Pick>
uint64_t total(const Series<Counts>& series, Pick pick) {
  uint64_t sum = 0;
  series.each([&](const Counts& counts) { sum += std::invoke(pick, counts).get(); });
  return sum;
}

}  // namespace minke::observe
