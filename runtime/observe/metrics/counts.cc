#include "runtime/observe/metrics/counts.h"

#include <algorithm>

namespace minke::observe {

void FailingEndpoints::note(const proxy::Try& failed) {
  const std::scoped_lock lock(mutex_);
  auto entry = std::ranges::find(endpoints_, failed.endpoint, &EndpointFailures::endpoint);
  if (entry == endpoints_.end()) {
    entry = endpoints_.size() < kMost
                ? endpoints_.emplace(endpoints_.end())
                : std::ranges::min_element(endpoints_, {}, &EndpointFailures::last_time);
    *entry = {};
  }
  *entry = {failed.endpoint, entry->count + 1, failed.failure, failed.end,
            entry->ejections + (failed.ejected ? 1 : 0)};
}

std::vector<EndpointFailures> FailingEndpoints::list() const {
  const std::scoped_lock lock(mutex_);
  return endpoints_;
}

}  // namespace minke::observe
