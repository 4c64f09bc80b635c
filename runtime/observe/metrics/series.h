// Counts by label. A series is made by its first request, is found again by its labels after a
// reload, and is retired a while after its labels have left the table.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "runtime/base/hash.h"
#include "runtime/net/clock.h"
#include "runtime/observe/metrics/counter.h"

namespace minke::observe {

using LabelViews = std::initializer_list<std::string_view>;

inline uint64_t series_id(LabelViews labels) {
  uint64_t id = 0;
  for (const std::string_view label : labels) id = hash64(label, id + 1);
  return id;
}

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

// Safe to share between threads. A worker comes here once for each route of each table.
template <typename Counts>
class SeriesSet {
 public:
  // The series is kept for at least as long as the result is.
  std::shared_ptr<Counts> counts_for(LabelViews labels, size_t worker, size_t workers) {
    std::vector<std::string> key(labels.begin(), labels.end());
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Series<Counts>>& series = entries_[key].series;
    if (!series) {
      series = std::make_shared<Series<Counts>>(std::move(key), series_id(labels),
                                                std::vector<Lazy<Counts>>(workers));
    }
    return {series, &series->by_worker[worker].for_writer()};
  }

  // In the order of their labels.
  std::vector<std::shared_ptr<const Series<Counts>>> all() const {
    std::vector<std::shared_ptr<const Series<Counts>>> list;
    const std::scoped_lock lock(mutex_);
    list.reserve(entries_.size());
    for (const auto& [labels, entry] : entries_) list.push_back(entry.series);
    return list;
  }

  bool empty() const {
    const std::scoped_lock lock(mutex_);
    return entries_.empty();
  }

  // Every series that is not among `live` may go at `expiry`, or when it was already due to.
  void keep_only(const std::unordered_set<uint64_t>& live, net::Time expiry) {
    const std::scoped_lock lock(mutex_);
    for (auto& [labels, entry] : entries_) {
      entry.expiry = live.contains(entry.series->id) ? net::kNever : std::min(entry.expiry, expiry);
    }
  }

  void retire(net::Time now) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& item) {
      return item.second.expiry <= now && item.second.series.use_count() == 1;
    });
  }

 private:
  struct Entry {
    std::shared_ptr<Series<Counts>> series;
    net::Time expiry = net::kNever;
  };

  mutable std::mutex mutex_;
  std::map<std::vector<std::string>, Entry> entries_;
};

}  // namespace minke::observe
