#pragma once

#include <vector>

#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

// Picks the address for each try of one request: at random among the healthy ones that it has not
// tried. An ejected address is picked as a probe, or when nothing else is left.
//
// A name has addresses only once it is resolved, so an endpoint is picked first, and then a target.
class Balancer {
 public:
  // `backend` has endpoints. `repeatable` says that the request could be sent twice.
  Balancer(const LiveBackend& backend, bool repeatable)
      : backend_(backend), repeatable_(repeatable) {}

  // Makes the first try go to the address of `pool`. False if the backend has no such healthy one.
  bool prefer(const http::Pool& pool);

  Endpoint& pick_endpoint(net::Time now);
  // Of that endpoint. Null if it has no address.
  Target* pick_target(net::Time now);
  bool is_probe() const { return probe_; }

  // The last pick did not serve. With `at_fault` false, it is worth another try.
  void note_failure(bool at_fault);
  bool has_untried() const;
  bool has_other_healthy() const;  // Than the last pick.

 private:
  // Lower is better. Each failure of one address adds one to kFailed.
  enum Rank : uint32_t { kFresh, kTried, kEjected, kFailed };

  struct Visit {
    const void* place;  // A target, or an endpoint that had none.
    uint32_t rank;
  };

  uint32_t rank_by_visits(const void* place) const;
  uint32_t rank_of(const Target& target, net::Time now) const;
  uint32_t rank_of(const Endpoint& endpoint, net::Time now) const;

  const LiveBackend& backend_;
  Endpoint* endpoint_ = nullptr;
  TargetPtr target_;
  std::vector<Visit> visits_;
  bool repeatable_;
  bool preferred_ = false;
  bool probe_ = false;
};

}  // namespace minke::proxy
