// sync's copy of the cluster. Followers write to it, and the loop that compiles waits on it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/cluster/stored.h"
#include "compiler/cluster/waiting.h"

namespace minke::cluster {

// A Service together with its endpoints, a Secret or a ConfigMap. Most matter to no route.
struct Dependency {
  std::string kind;
  std::string name_space;
  std::string name;

  auto operator<=>(const Dependency&) const = default;
};

// What has happened since the last look.
struct Changes {
  bool routing = false;  // To an object that any table may depend on.
  std::set<Dependency> dependencies;
  std::set<Key> statuses;

  bool empty() const { return !routing && dependencies.empty() && statuses.empty(); }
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

  // Waits for a change. There is none until every listing is in.
  Changes take_changes(Duration timeout, const std::stop_token& stop);

  manifest::Manifests manifests() const;
  manifest::Manifests manifests_of(std::span<const Dependency> dependencies) const;

 private:
  using Objects = std::map<Key, std::shared_ptr<const Stored>>;
  enum class Move { kLeaves, kArrives };

  std::vector<Key> keys_of(const Listing& listing) const;  // In every version of its kind.
  void store(Stored object);
  void note(const Stored& object, Move move);

  const size_t listing_count_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Objects objects_;
  std::set<std::pair<Dependency, const manifest::Manifests*>> by_dependency_;
  std::set<std::pair<const Resource*, std::string>> listed_;
  Changes changes_{.routing = true};
};

}  // namespace minke::cluster
