// Which endpoints are failing. All workers share this, so that each need not find out by itself.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/proxy/monitor.h"

namespace minke::proxy {

// One address of one backend. After a few failures in a row it is ejected, and gets only probes:
// single requests, further and further apart. Any answer from it restores it.
//
// Two backends never share one, even at the same address, since one tenant could then have
// another's endpoint ejected by speaking the wrong protocol to it.
class Health {
 public:
  explicit Health(BackendAddress name) : name_(std::move(name)) {}

  bool ejected() const { return ejected_.load(std::memory_order_relaxed); }

  // A request that cannot be sent twice is risked only if no other has come for a while, or if the
  // endpoint fails before anything is sent.
  bool probe_is_due(net::Time now, bool repeatable) const;
  void start_probe(net::Time now);
  void abandon_probe(net::Time now);  // It ended with no verdict.

  void note_success() {
    if (failures_.load(std::memory_order_relaxed) > 0) restore();
  }
  // `is_last` says that the backend has no other address left. True if this failure ejected it.
  bool note_failure(const Try& attempt, bool was_probe, bool is_last);

  // Counts the workers whose tables have it.
  void list() { ++listings_; }
  void unlist() { --listings_; }

 private:
  friend class HealthRegistry;

  void restore();

  const BackendAddress name_;
  std::atomic<uint32_t> failures_ = 0;  // In a row.
  std::atomic<bool> ejected_ = false;
  std::atomic<uint32_t> listings_ = 0;

  mutable std::mutex mutex_;  // For the rest, which only failing endpoints need.
  net::Time probe_at_;
  net::Duration wait_{};
  bool fails_to_connect_ = false;
};

class HealthRegistry {
 public:
  // It is remembered for as long as any worker holds it.
  std::shared_ptr<Health> find(const BackendAddress& name);
  std::vector<BackendAddress> ejected() const;  // In order.

 private:
  mutable std::mutex mutex_;
  std::map<BackendAddress, std::weak_ptr<Health>> known_;
  size_t prune_at_ = 0;
};

}  // namespace minke::proxy
