// What all workers need to know of a table's routes, besides what the artifact says.
#pragma once

#include <string>
#include <vector>

#include "runtime/artifact/artifact.h"
#include "runtime/proxy/observer.h"

namespace minke::proxy {

class RouteIndex {
 public:
  // Routes of one object that are served alike, whatever their hosts and paths.
  struct Group {
    const format::Route* first;
    uint32_t listener;
  };

  // The artifact must outlive it.
  explicit RouteIndex(const Artifact& artifact);

  // A route's number is its place in the artifact.
  RouteMatch match(size_t route) const;
  uint64_t id(size_t route) const { return ids_[route]; }
  uint32_t group_of(size_t route) const { return group_numbers_[route]; }
  const std::vector<Group>& groups() const { return groups_; }

  // For each listener. There are none in a table of Ingresses.
  const std::vector<std::string>& listener_labels() const { return listener_labels_; }

 private:
  const Artifact* artifact_;
  std::vector<std::string> listener_labels_;
  std::vector<uint64_t> ids_;
  std::vector<uint32_t> group_numbers_;
  std::vector<Group> groups_;
  std::vector<std::string> conditions_;  // Empty in a table of Ingresses.
};

}  // namespace minke::proxy
