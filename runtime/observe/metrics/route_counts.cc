#include "runtime/observe/metrics/route_counts.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace minke::observe {

void RouteCounts::add_route(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  if (used_ >= slots_.size() / 4 * 3) make_room();
  put(id, 1);
}

void RouteCounts::put(uint64_t id, uint64_t requests) {
  Slot& slot = slot_for(id);
  slot.id = id;
  slot.requests.add(requests);
  ++used_;
}

void RouteCounts::make_room() {
  const auto stays = [&](const Slot& slot) {
    return slot.requests.get() > 0 && !std::ranges::binary_search(gone_, slot.id);
  };
  const size_t staying = std::ranges::count_if(slots_, stays);
  const std::vector<Slot> old =
      std::exchange(slots_, std::vector<Slot>(std::bit_ceil(std::max(2 * staying, kFewestSlots))));
  used_ = 0;
  for (const Slot& slot : old) {
    if (stays(slot)) put(slot.id, slot.requests.get());
  }
  std::erase_if(errors_, [&](const auto& of) { return slot_for(of.first).requests.get() == 0; });
}

void RouteCounts::count_error(uint64_t id, net::Time now) {
  auto found = errors_.find(id);
  if (found == errors_.end()) {
    const std::scoped_lock lock(mutex_);
    found = errors_.try_emplace(id).first;
  }
  found->second.count.add();
  found->second.recent.note(now);
}

std::vector<RouteCounts::Reading> RouteCounts::read(net::Time now) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Reading> readings;
  readings.reserve(used_);
  for (const Slot& slot : slots_) {
    if (slot.requests.get() == 0) continue;
    Reading& reading = readings.emplace_back(Reading{slot.id, slot.requests.get()});
    if (const auto found = errors_.find(slot.id); found != errors_.end()) {
      reading.errors = found->second.count.get();
      reading.recent_errors = found->second.recent.at(now);
    }
  }
  return readings;
}

void RouteCounts::keep_only(std::span<const uint64_t> live) {
  std::vector<uint64_t> gone;
  for (const Reading& route : read({})) {
    if (!std::ranges::binary_search(live, route.id)) gone.push_back(route.id);
  }
  std::ranges::sort(gone);
  const std::scoped_lock lock(mutex_);
  gone_ = std::move(gone);
}

}  // namespace minke::observe
