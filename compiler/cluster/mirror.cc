#include "compiler/cluster/mirror.h"

#include "runtime/base/parallel.h"

namespace minke::cluster {
namespace {

// A burst ends with this much silence, or else at this age.
constexpr Duration kBurstSilence{25};
constexpr Duration kLongestBurst{200};

}  // namespace

void Mirror::replace(const Listing& listing, std::vector<Stored> objects) {
  parallel_for(objects.size(), [&](size_t i) { objects[i].parse(find(objects[i].key).get()); });
  std::ranges::sort(objects, {}, &Stored::key);
  const std::scoped_lock lock(mutex_);
  for (Key& key : keys_of(listing)) {
    if (!std::ranges::binary_search(objects, key, {}, &Stored::key)) store({.key = std::move(key)});
  }
  for (Stored& object : objects) store(std::move(object));
  listed_.emplace(listing.resource->versions()[0], listing.name_space);
  changed_.notify_all();
}

void Mirror::update(Stored object) {
  object.parse(find(object.key).get());
  const std::scoped_lock lock(mutex_);
  store(std::move(object));
  changed_.notify_all();
}

std::shared_ptr<const Stored> Mirror::find(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(key);
  return found != objects_.end() ? found->second : nullptr;
}

size_t Mirror::count(const Listing& listing) const {
  const std::scoped_lock lock(mutex_);
  return keys_of(listing).size();
}

Changes Mirror::take_changes(Duration timeout, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto ready = [&] { return listed_.size() == listing_count_ && !changes_.empty(); };
  if (!changed_.wait_for(lock, stop, timeout, ready)) return {};
  const Clock::time_point latest = Clock::now() + kLongestBurst;
  const auto burst_end = [&] { return std::min(latest, last_change_ + kBurstSilence); };
  while (Clock::now() < burst_end()) changed_.wait_until(lock, burst_end());
  return std::exchange(changes_, {});
}

manifest::Manifests Mirror::manifests() const {
  manifest::Manifests all{.from_cluster = true};
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, object] : objects_) manifest::append(all, *object->parsed);
  return all;
}

std::vector<Key> Mirror::keys_of(const Listing& listing) const {
  std::vector<Key> keys;
  for (const Resource* version : listing.resource->versions()) {
    const auto belongs = [&](const Key& key) {
      return key.resource == version &&
             (listing.name_space.empty() || key.name_space == listing.name_space);
    };
    for (auto at = objects_.lower_bound({version, listing.name_space});
         at != objects_.end() && belongs(at->first); ++at) {
      keys.push_back(at->first);
    }
  }
  return keys;
}

void Mirror::store(Stored object) {
  std::shared_ptr<const Stored>& slot = objects_[object.key];
  const Stored before = slot ? *slot : Stored{};
  if (before.source != object.source) {
    note_content_change(before);
    note_content_change(object);
  }
  changes_.status |= before.status != object.status;
  if (object.source) {
    slot = std::make_shared<const Stored>(std::move(object));
  } else {
    objects_.erase(object.key);
  }
}

void Mirror::note_content_change(const Stored& object) {
  if (!object.source) return;
  last_change_ = Clock::now();
  const auto& [resource, name_space, name] = object.key;
  if (resource->role == Role::kSecret || resource->role == Role::kData) {
    changes_.dependencies.insert(std::string(resource->kind) + "/" + name_space + "/" + name);
  } else if (resource->role == Role::kBackend) {
    const auto slices = object.parsed->store.all<manifest::EndpointSlice>();
    changes_.dependencies.insert("Service/" + name_space + "/" +
                                 (slices.empty() ? name : slices[0]->service));
  } else {
    changes_.routing = true;
  }
}

}  // namespace minke::cluster
