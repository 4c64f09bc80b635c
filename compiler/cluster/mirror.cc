#include "compiler/cluster/mirror.h"

#include "runtime/base/parallel.h"

namespace minke::cluster {
namespace {

// Nothing for an object that any table may depend on.
std::optional<Dependency> dependency_of(const Stored& object) {
  const auto& [resource, name_space, name] = object.key;
  if (resource->role == Role::kSecret || resource->role == Role::kData)
    return Dependency{std::string(resource->kind), name_space, name};
  if (resource->role != Role::kBackend) return std::nullopt;
  const auto slices = object.parsed->store.all<manifest::EndpointSlice>();
  return Dependency{"Service", name_space, slices.empty() ? name : slices[0]->service};
}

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
  return std::exchange(changes_, {});
}

manifest::Manifests Mirror::manifests() const {
  manifest::Manifests all{.from_cluster = true};
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, object] : objects_) manifest::append(all, *object->parsed);
  return all;
}

manifest::Manifests Mirror::manifests_of(std::span<const Dependency> dependencies) const {
  manifest::Manifests all{.from_cluster = true};
  const std::scoped_lock lock(mutex_);
  for (const Dependency& dependency : dependencies) {
    for (auto at = by_dependency_.lower_bound({dependency, nullptr});
         at != by_dependency_.end() && at->first == dependency; ++at) {
      manifest::append(all, *at->second);
    }
  }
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
    if (before.source) note(before, Move::kLeaves);
    if (object.source) note(object, Move::kArrives);
  }
  if (before.status != object.status) changes_.statuses.insert(object.key);
  if (object.source) {
    slot = std::make_shared<const Stored>(std::move(object));
  } else {
    objects_.erase(object.key);
  }
}

void Mirror::note(const Stored& object, Move move) {
  const std::optional<Dependency> dependency = dependency_of(object);
  changes_.routing |= !dependency;
  if (!dependency) return;
  changes_.dependencies.insert(*dependency);
  if (move == Move::kArrives) {
    by_dependency_.emplace(*dependency, object.parsed.get());
  } else {
    by_dependency_.erase({*dependency, object.parsed.get()});
  }
}

}  // namespace minke::cluster
