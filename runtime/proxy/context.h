#pragma once

#include "runtime/net/loop.h"
#include "runtime/proxy/capacity.h"
#include "runtime/proxy/health.h"
#include "runtime/proxy/observer.h"
#include "runtime/proxy/relay_hops.h"
#include "runtime/proxy/settings.h"

namespace minke::proxy {

// What all workers write to. It outlives them.
struct SharedState {
  Capacity capacity;
  HealthRegistry health;
  RelayHops relay_hops;
  std::atomic<size_t> open_mirrors = 0, mirror_bytes = 0;
};

// What every request on one worker works with.
struct WorkerContext {
  net::Loop& loop;
  const Settings& settings;
  SharedState& shared;
  Observer& observer;
};

}  // namespace minke::proxy
