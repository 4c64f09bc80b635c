#include "runtime/proxy/balancer.h"

#include <algorithm>

#include "runtime/proxy/random.h"

namespace minke::proxy {
namespace {

// One of the items of the lowest rank, each as likely as the others. Nearly always a few draws find
// one of rank 0, and the rest need not be looked at.
template <typename Items, typename RankOf>
const auto& pick_best(const Items& items, RankOf rank_of) {
  constexpr int kDraws = 4;
  if (items.size() == 1) return items[0];
  for (int i = 0; i < kDraws; ++i) {
    const auto& drawn = items[random_below(items.size())];
    if (rank_of(*drawn) == 0) return drawn;
  }
  size_t best = 0;
  size_t ties = 0;
  uint32_t lowest = UINT32_MAX;
  for (size_t i = 0; i < items.size(); ++i) {
    const uint32_t rank = rank_of(*items[i]);
    if (rank > lowest) continue;
    ties = std::exchange(lowest, rank) == rank ? ties + 1 : 1;
    if (random_below(ties) == 0) best = i;
  }
  return items[best];
}

}  // namespace

bool Balancer::prefer(const http::Pool& pool) {
  for (const auto& endpoint : backend_.endpoints) {
    for (const TargetPtr& target : endpoint->targets()) {
      if (target.get() != &pool || target->health->ejected()) continue;
      endpoint_ = endpoint.get();
      target_ = target;
      return preferred_ = true;
    }
  }
  return false;
}

Endpoint& Balancer::pick_endpoint(net::Time now) {
  probe_ = false;
  if (preferred_) return *endpoint_;
  target_.reset();
  endpoint_ =
      pick_best(backend_.endpoints, [&](const Endpoint& each) { return rank_of(each, now); }).get();
  return *endpoint_;
}

Target* Balancer::pick_target(net::Time now) {
  if (target_ || endpoint_->targets().empty()) return target_.get();
  target_ = pick_best(endpoint_->targets(), [&](const Target& each) { return rank_of(each, now); });
  probe_ = target_->health->ejected() && rank_of(*target_, now) == kFresh;
  if (probe_) target_->health->start_probe(now);
  return target_.get();
}

void Balancer::note_failure(bool at_fault) {
  preferred_ = false;
  const void* const place = target_ ? static_cast<const void*>(target_.get()) : endpoint_;
  auto visit = std::ranges::find(visits_, place, &Visit::place);
  if (visit == visits_.end()) visit = visits_.insert(visit, {place, kTried});
  if (at_fault) visit->rank = std::max<uint32_t>(visit->rank + 1, kFailed);
}

bool Balancer::has_untried() const {
  return std::ranges::any_of(backend_.endpoints, [&](const auto& endpoint) {
    return rank_of(*endpoint, net::Time()) < kFailed;
  });
}

bool Balancer::has_other_healthy() const {
  return std::ranges::any_of(backend_.endpoints, [&](const auto& endpoint) {
    return std::ranges::any_of(endpoint->targets(), [&](const TargetPtr& other) {
      return other->health != target_->health && !other->health->ejected();
    });
  });
}

uint32_t Balancer::rank_by_visits(const void* place) const {
  const auto visit = std::ranges::find(visits_, place, &Visit::place);
  return visit == visits_.end() ? uint32_t{kFresh} : visit->rank;
}

// Only a first try is a probe, so that no request meets two bad endpoints by choice.
uint32_t Balancer::rank_of(const Target& target, net::Time now) const {
  const uint32_t rank = rank_by_visits(&target);
  if (!target.health->ejected()) return rank;
  if (visits_.empty() && target.health->probe_is_due(now, repeatable_)) return kFresh;
  return std::max<uint32_t>(rank, kEjected);
}

uint32_t Balancer::rank_of(const Endpoint& endpoint, net::Time now) const {
  if (endpoint.targets().empty()) return rank_by_visits(&endpoint);
  uint32_t lowest = UINT32_MAX;
  for (const TargetPtr& target : endpoint.targets())
    lowest = std::min(lowest, rank_of(*target, now));
  return lowest;
}

}  // namespace minke::proxy
