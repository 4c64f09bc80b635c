#include "runtime/proxy/health.h"

#include <algorithm>

#include "runtime/base/limits.h"
#include "runtime/base/log.h"

namespace minke::proxy {

bool Health::probe_is_due(net::Time now, bool repeatable) const {
  constexpr std::chrono::seconds kWaitForRepeatable{5};
  const std::scoped_lock lock(mutex_);
  return now >= (repeatable || fails_to_connect_ ? probe_at_ : probe_at_ + kWaitForRepeatable);
}

// A probe may be a call that stays silent for ever, so it keeps others away only for a time.
void Health::start_probe(net::Time now) {
  const std::scoped_lock lock(mutex_);
  probe_at_ = now + std::chrono::minutes(1);
}

void Health::abandon_probe(net::Time now) {
  const std::scoped_lock lock(mutex_);
  probe_at_ = now + wait_;
}

bool Health::note_failure(const Try& attempt, bool was_probe, bool is_last) {
  const std::scoped_lock lock(mutex_);
  failures_ = std::min(failures_ + 1, kFailuresToEject);
  if (is_last) ejected_ = false;
  // Tries that began before the ejection tell nothing new.
  if (is_last || failures_ < kFailuresToEject || (ejected_ && !was_probe)) return false;
  wait_ = ejected_ ? std::min<net::Duration>(2 * wait_, kLongestProbeWait) : kFirstProbeWait;
  probe_at_ = attempt.end + wait_;
  fails_to_connect_ = attempt.connected == net::Time();
  if (ejected_.exchange(true)) return false;
  log::warning("endpoint {} of {} is ejected: {}", name_.address, name_.backend,
               cause_name(attempt.failure));
  return true;
}

void Health::restore() {
  const std::scoped_lock lock(mutex_);
  failures_ = 0;
  if (ejected_.exchange(false))
    log::info("endpoint {} of {} is back", name_.address, name_.backend);
}

std::shared_ptr<Health> HealthRegistry::find(const BackendAddress& name) {
  const std::scoped_lock lock(mutex_);
  if (known_.size() > prune_at_) {
    std::erase_if(known_, [](const auto& item) { return item.second.expired(); });
    prune_at_ = 2 * known_.size();
  }
  std::weak_ptr<Health>& slot = known_[name];
  std::shared_ptr<Health> health = slot.lock();
  if (!health) slot = health = std::make_shared<Health>(name);
  return health;
}

std::vector<BackendAddress> HealthRegistry::ejected() const {
  std::vector<BackendAddress> names;
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, slot] : known_) {
    const auto health = slot.lock();
    if (health && health->ejected() && health->listings_ > 0) names.push_back(name);
  }
  return names;
}

}  // namespace minke::proxy
