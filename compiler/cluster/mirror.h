// sync's copy of the cluster. Followers write to it, and the loop that compiles waits on it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/cluster/stored.h"
#include "compiler/cluster/waiting.h"

namespace minke::cluster {

// What has happened since the last look.
struct Changes {
  bool routing = false;  // To an object that any table may depend on.
  // The ids of Services, whose addresses count too, Secrets and ConfigMaps. Most matter to no
  // route.
  std::set<std::string> dependencies;
  bool status = false;

  bool empty() const { return !routing && dependencies.empty() && !status; }
};

// Safe on any thread.
class Mirror {
 public:
  explicit Mirror(size_t listing_count) : listing_count_(listing_count) {}

  // These two parse what has changed, on the caller's thread. An object without a source is gone.
  void replace(const Listing& listing, std::vector<Stored> objects);
  void update(Stored object);

  std::shared_ptr<const Stored> find(const Key& key) const;
  size_t count(const Listing& listing) const;

  // Waits for a change, and then for its burst to end. There is none until every listing is in.
  Changes take_changes(Duration timeout, const std::stop_token& stop);

  manifest::Manifests manifests() const;

 private:
  using Objects = std::map<Key, std::shared_ptr<const Stored>>;

  std::vector<Key> keys_of(const Listing& listing) const;  // In every version of its kind.
  void store(Stored object);
  void note_content_change(const Stored& object);

  const size_t listing_count_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Objects objects_;
  std::set<std::pair<const Resource*, std::string>> listed_;
  Changes changes_{.routing = true};
  Clock::time_point last_change_;
};

}  // namespace minke::cluster
