// Counts by label. A series is made by its first request, is found again by its labels after a
// reload, and is retired a while after its labels have left the table.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/hash.h"
#include "runtime/net/clock.h"
#include "runtime/observe/metrics/counter.h"

namespace minke::observe {

using LabelViews = std::initializer_list<std::string_view>;

inline uint64_t series_id(LabelViews labels) { return hash_of_parts(labels); }

template <typename Counts>
struct Series {
  std::vector<std::string> labels;
  uint64_t id = 0;
  std::vector<Lazy<Counts>> by_worker;

  // Calls `visit` for each worker that has counted anything here.
  template <typename Visit>
  void each(Visit visit) const {
    for (const Lazy<Counts>& slot : by_worker) {
      if (const Counts* counts = slot.for_reader()) visit(*counts);
    }
  }
};

// Safe to share between threads. A worker comes here once for each group of routes in a table.
template <typename Counts>
class SeriesSet {
 public:
  // The series is kept for at least as long as the result is.
  std::shared_ptr<Counts> counts_for(LabelViews labels, size_t worker, size_t workers) {
    const std::vector<std::string> texts(labels.begin(), labels.end());
    const std::scoped_lock lock(mutex_);
    auto found = retained_.find(&texts);
    if (found == retained_.end()) {
      const auto made = std::make_shared<Series<Counts>>(texts, series_id(labels),
                                                         std::vector<Lazy<Counts>>(workers));
      found = retained_.emplace(&made->labels, Retained{made}).first;
    }
    const std::shared_ptr<Series<Counts>>& series = found->second.series;
    return {series, &series->by_worker[worker].for_writer()};
  }

  // In the order of their labels.
  std::vector<std::shared_ptr<const Series<Counts>>> all() const {
    std::vector<std::shared_ptr<const Series<Counts>>> list;
    const std::scoped_lock lock(mutex_);
    list.reserve(retained_.size());
    for (const auto& [key, retained] : retained_) list.push_back(retained.series);
    return list;
  }

  // The ids that the table in use can add to. They are remembered, because a request that outlasts
  // its table may yet make a series.
  void keep_only(std::vector<uint64_t> live) {
    std::ranges::sort(live);
    const std::scoped_lock lock(mutex_);
    live_ = std::move(live);
  }

  // Any other series goes `retention` after a call first finds that no request holds it, so that
  // its last counts can be scraped.
  void retire(net::Time now, net::Duration retention) {
    const std::scoped_lock lock(mutex_);
    if (!live_) return;
    for (auto& [key, retained] : retained_) {
      const bool needed = retained.series.use_count() > 1 ||
                          std::ranges::binary_search(*live_, retained.series->id);
      retained.expiry = needed ? net::kNever : std::min(retained.expiry, now + retention);
    }
    std::erase_if(retained_, [&](const auto& item) { return item.second.expiry <= now; });
  }

 private:
  using Key = const std::vector<std::string>*;  // The labels of its series.

  struct ByLabels {
    bool operator()(Key a, Key b) const { return *a < *b; }
  };

  struct Retained {
    std::shared_ptr<Series<Counts>> series;
    net::Time expiry = net::kNever;
  };

  mutable std::mutex mutex_;
  std::map<Key, Retained, ByLabels> retained_;
  std::optional<std::vector<uint64_t>> live_;  // None until a table is replaced.
};

}  // namespace minke::observe
