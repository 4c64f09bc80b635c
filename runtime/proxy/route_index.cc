#include "runtime/proxy/route_index.h"

#include <array>

#include "runtime/artifact/route_action.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/proxy/labels.h"

namespace minke::proxy {
namespace {

// Everything that RouteCache reads of a route, but for its object.
using GroupKey = std::array<uint32_t, 4>;

GroupKey group_key(const Artifact& artifact, const format::Route& route, uint32_t listener) {
  if (artifact.details) return {detail_of(artifact, route).action, listener};
  return {route.backend, route.policy, route.status,
          route.status != 0 ? static_cast<uint32_t>(route.note) : 0};
}

// Compares a route only with its object's latest groups. That is several times quicker than a map
// of them all, and a group that is missed costs only memory.
class Grouper {
 public:
  explicit Grouper(size_t origins) : latest_(origins, format::kAbsent) {}

  // A new group gets the next number.
  uint32_t number_for(uint32_t origin, const GroupKey& key) {
    constexpr int kMostCompared = 32;
    uint32_t number = latest_[origin];
    for (int i = 0; i < kMostCompared && number != format::kAbsent; ++i) {
      if (seen_[number].key == key) return number;
      number = seen_[number].earlier;
    }
    seen_.push_back({key, latest_[origin]});
    return latest_[origin] = seen_.size() - 1;
  }

 private:
  struct Seen {
    GroupKey key;
    uint32_t earlier;  // Of the same object.
  };

  std::vector<uint32_t> latest_;
  std::vector<Seen> seen_;
};

std::string conditions_label(const Conditions& conditions) {
  std::vector<std::string> texts;
  for (const Condition& condition : conditions) texts.push_back(describe(condition));
  return join(texts, ", ").substr(0, RouteMatch::kMaxTextBytes);
}

}  // namespace

RouteIndex::RouteIndex(const Artifact& artifact)
    : artifact_(&artifact),
      listener_labels_(proxy::listener_labels(artifact)),
      ids_(artifact.routes.size()),
      group_numbers_(artifact.routes.size()) {
  const Details* const details = artifact.details.get();
  std::vector<std::string> objects(artifact.origins.size());
  for (uint32_t i = 0; i < objects.size(); ++i) objects[i] = object_label(artifact, i);
  Grouper grouper(artifact.origins.size());
  for (const format::Set& set : artifact.sets) {
    const uint32_t listener =
        details != nullptr ? details->set_listeners[&set - artifact.sets.data()] : 0;
    for (const format::Route& route : slice(artifact.routes, set.routes)) {
      const size_t number = &route - artifact.routes.data();
      const uint64_t id = hash_of_parts({objects[route.origin], artifact.text(set.host),
                                         artifact.text(route.field), artifact.text(route.path)});
      // A written route is served on each of its listeners.
      ids_[number] = details != nullptr ? hash64(listener_labels_[listener], id) : id;
      group_numbers_[number] =
          grouper.number_for(route.origin, group_key(artifact, route, listener));
      if (group_numbers_[number] == groups_.size()) groups_.push_back({&route, listener});
    }
  }
  if (details == nullptr) return;
  for (const RouteDetail& route : details->routes)
    conditions_.push_back(conditions_label(route.conditions));
}

RouteMatch RouteIndex::match(size_t route) const {
  return {
      .id = ids_[route],
      .path = artifact_->text(artifact_->routes[route].path).substr(0, RouteMatch::kMaxTextBytes),
      .conditions = conditions_.empty() ? std::string_view() : conditions_[route]};
}

}  // namespace minke::proxy
