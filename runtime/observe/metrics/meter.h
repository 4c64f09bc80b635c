#pragma once

#include "runtime/observe/metrics/metrics.h"

namespace minke::observe {

// One worker's side of the metrics. Once a route is warm, a request takes no lock and
// allocates nothing.
class Meter {
 public:
  explicit Meter(Metrics& metrics)
      : metrics_(metrics),
        worker_(metrics.workers.size()),
        counts_(metrics.workers.emplace_back()) {}

  WorkerCounts& counts() { return counts_; }

  void count_request(const proxy::RequestRecord& request);
  void count_failed_try(const proxy::RouteLabel& route, const proxy::Try& attempt);
  void count_retry(const proxy::RouteLabel& route, proxy::Cause after);
  void count_mirror(const proxy::RouteLabel& mirror, proxy::MirrorResult result);

  void open_relay(const proxy::RelayRecord& relay);
  void close_relay(const proxy::RelayRecord& relay);

 private:
  // This worker's counts for one group of routes, kept in its label. Each is found when first
  // needed.
  struct Memo {
    std::shared_ptr<TrafficCounts> traffic;
    std::shared_ptr<ListenerCounts> listener;  // Stays null for a route without one.
    std::shared_ptr<MirrorCounts> mirror;
    std::shared_ptr<StreamCounts> stream;
    std::shared_ptr<BackendCounts> backend;
  };

  static Memo& memo_of(const proxy::RouteLabel& label);

  template <typename Counts>
  Counts& find(std::shared_ptr<Counts>& memo, SeriesSet<Counts>& set, LabelViews labels) {
    if (!memo) [[unlikely]]
      memo = set.counts_for(labels, worker_, metrics_.workers.size());
    return *memo;
  }

  BackendCounts& backend_of(const proxy::RouteLabel& label);
  StreamCounts& stream_of(const proxy::RelayRecord& relay);

  Metrics& metrics_;
  size_t worker_;
  WorkerCounts& counts_;
  proxy::RouteLabel unrouted_;
};

}  // namespace minke::observe
