#pragma once

#include <vector>

#include "runtime/server/worker_pool.h"

namespace minke::server {

// Makes room when workers run short of sockets or buffer memory. It closes idle connections first.
// If that is not enough, it ends requests of the backend that holds most, those that have been
// silent longest first, so that other backends are still served.
//
// Nothing is counted by backend until then: the main thread has each worker look through its loop.
class LoadShedder {
 public:
  LoadShedder(net::Loop& loop, proxy::Capacity& capacity, WorkerPool& workers);

  void relieve();

 private:
  enum class Resource : uint8_t { kSockets, kClientSlots, kMemory };

  struct Heaviest {
    uint64_t owner = 0;
    double total = 0;
    std::vector<double> by_worker;
  };

  static double amount_of(Resource resource, const net::Holding& held);
  static size_t shed_on(net::Loop& loop, Resource resource, uint64_t owner, double wanted);

  void relieve_sockets();
  size_t evict_idle(size_t wanted);
  Heaviest find_heaviest(Resource resource);
  void shed(Resource resource, const Heaviest& heaviest, double wanted);
  void end_rest();

  net::Loop& loop_;
  proxy::Capacity& capacity_;
  WorkerPool& workers_;
  net::Timer rest_;
  net::Time next_warning_;
};

}  // namespace minke::server
