// One worker's counts for each route that it has served. They are only for the debug page, since
// Prometheus would pay dearly for them. A table may have 100,000 routes, so one that has had no
// error takes 16 bytes.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/observe/metrics/counter.h"
#include "runtime/observe/metrics/recent.h"

namespace minke::observe {

class alignas(kCacheLine) RouteCounts {
 public:
  struct Reading {
    uint64_t id = 0;
    uint64_t requests = 0;
    uint64_t errors = 0;
    Recent recent_errors;
  };

  // For the worker alone, which takes the lock only to add a route. `id` is a route_series().
  void count_request(uint64_t id) {
    Slot& slot = slot_for(id);
    if (slot.requests.get() == 0) [[unlikely]]
      return add_route(id);
    slot.requests.add();
  }
  void count_error(uint64_t id, net::Time now);

  std::vector<Reading> read(net::Time now) const;

  // `live` is sorted. The other routes are forgotten when their room is needed.
  void keep_only(std::span<const uint64_t> live);

 private:
  struct Slot {
    uint64_t id = 0;
    Counter requests;  // 0 in a free slot.
  };

  struct Errors {
    Counter count;
    RecentRate recent;
  };

  static constexpr size_t kFewestSlots = 64;

  // The route's slot, or the free one where it belongs.
  Slot& slot_for(uint64_t id) {
    for (size_t probe = id;; ++probe) {
      Slot& slot = slots_[probe & (slots_.size() - 1)];
      if (slot.id == id || slot.requests.get() == 0) return slot;
    }
  }

  void add_route(uint64_t id);
  void put(uint64_t id, uint64_t requests);
  void make_room();

  std::vector<Slot> slots_ = std::vector<Slot>(kFewestSlots);  // A power of two.
  std::unordered_map<uint64_t, Errors> errors_;
  size_t used_ = 0;
  mutable std::mutex mutex_;
  std::vector<uint64_t> gone_;  // Sorted.
};

}  // namespace minke::observe
