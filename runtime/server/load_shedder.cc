#include "runtime/server/load_shedder.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/base/log.h"

namespace minke::server {

LoadShedder::LoadShedder(net::Loop& loop, proxy::Capacity& capacity, WorkerPool& workers)
    : loop_(loop),
      capacity_(capacity),
      workers_(workers),
      rest_(loop.timers(), net::Callback::to<&LoadShedder::end_rest>(this)) {}

// It frees a batch at a time, and then rests, since looking through every connection takes time.
void LoadShedder::relieve() {
  const net::Time start = net::Clock::now();
  const size_t most = capacity_.limits().buffer_bytes;
  if (const size_t used = capacity_.buffer_bytes(); used > most) {
    const size_t excess = used - most + most / 16;
    shed(Resource::kMemory, find_heaviest(Resource::kMemory), static_cast<double>(excess));
  }
  relieve_sockets();
  rest_.start(std::chrono::milliseconds(10) + 5 * (net::Clock::now() - start));
}

void LoadShedder::end_rest() {
  capacity_.relief_done();
  capacity_.add_buffer_bytes(0);  // Asks again if memory is still short.
}

void LoadShedder::relieve_sockets() {
  const std::optional<uint64_t> waiter = capacity_.take_waiter();
  const bool blocked =
      waiter && (*waiter == 0 ? !capacity_.may_accept() : capacity_.out_of_sockets());
  if (!blocked && capacity_.sockets_in_reserve() == 0) return;
  const size_t batch = 1 + capacity_.clients() / 64;
  const size_t evicted = evict_idle(batch + capacity_.sockets_in_reserve());
  const Heaviest heaviest = find_heaviest(Resource::kSockets);
  capacity_.set_heaviest(heaviest.owner);
  if (!blocked || evicted > 0 || *waiter == heaviest.owner) return;
  const Resource scarce = capacity_.out_of_sockets() ? Resource::kSockets : Resource::kClientSlots;
  shed(scarce, heaviest, static_cast<double>(batch));
}

size_t LoadShedder::evict_idle(size_t wanted) {
  std::atomic<size_t> evicted = 0;
  workers_.on_each([&](Worker& worker, size_t /*index*/) {
    while (evicted < wanted && worker.loop().evict_one()) ++evicted;
  });
  return evicted;
}

// At the limit on clients, newcomers can wait in the kernel's queue for short requests to end.
double LoadShedder::amount_of(Resource resource, const net::Holding& held) {
  if (resource == Resource::kMemory) return static_cast<double>(held.bytes);
  return resource == Resource::kSockets || held.long_lived ? held.sockets : 0;
}

LoadShedder::Heaviest LoadShedder::find_heaviest(Resource resource) {
  using Amounts = std::unordered_map<uint64_t, double>;  // By owner.
  std::vector<Amounts> by_worker(workers_.size());
  workers_.on_each([&](Worker& worker, size_t index) {
    worker.loop().for_each_resident([&](const net::Resident& resident) {
      const net::Holding held = resident.holding();
      by_worker[index][held.owner] += amount_of(resource, held);
    });
  });
  Amounts totals;
  Heaviest heaviest;
  for (const Amounts& amounts : by_worker) {
    for (const auto& [owner, amount] : amounts) {
      if (const double total = totals[owner] += amount; total > heaviest.total)
        heaviest = {owner, total};
    }
  }
  for (Amounts& amounts : by_worker) heaviest.by_worker.push_back(amounts[heaviest.owner]);
  return heaviest;
}

void LoadShedder::shed(Resource resource, const Heaviest& heaviest, double wanted) {
  if (heaviest.total == 0) return;
  std::atomic<size_t> count = 0;
  workers_.on_each([&](Worker& worker, size_t index) {
    count += shed_on(worker.loop(), resource, heaviest.owner,
                     wanted * heaviest.by_worker[index] / heaviest.total);
  });
  if (count == 0 || loop_.now() < next_warning_) return;
  next_warning_ = loop_.now() + std::chrono::minutes(1);
  log::warning("short of {}: requests of the backend that holds most are being ended",
               resource == Resource::kMemory ? "buffer memory" : "connections");
}

size_t LoadShedder::shed_on(net::Loop& loop, Resource resource, uint64_t owner, double wanted) {
  struct Victim {
    net::Time active_at;
    double amount;
    net::Resident* resident;
  };
  std::vector<Victim> victims;
  loop.for_each_resident([&](net::Resident& resident) {
    const net::Holding held = resident.holding();
    const double amount = amount_of(resource, held);
    // A silent stream with empty buffers is not what memory is short for.
    const bool slight =
        resource == Resource::kMemory && held.bytes < http::BufferBudget::kSmallestPiece;
    if (held.owner == owner && amount > 0) {
      victims.push_back({slight ? net::kNever : held.active_at, amount, &resident});
    }
  });
  std::ranges::sort(victims, {}, &Victim::active_at);
  size_t count = 0;
  for (; count < victims.size() && wanted > 0; ++count) {
    if (!victims[count].resident->retired()) victims[count].resident->shed();
    wanted -= victims[count].amount;
  }
  return count;
}

}  // namespace minke::server
