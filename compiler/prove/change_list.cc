#include "compiler/prove/change_list.h"

#include <algorithm>

namespace minke::prove {

WrittenPath written_path(const Route* route) {
  return route ? WrittenPath(route->origin, route->field) : WrittenPath(UINT32_MAX, "");
}

void ChangeList::add(const Request& request, Outcome before, Outcome after, Cause cause,
                     bool is_escaped) {
  const auto ending = [](const Outcome& outcome) {
    return Ending(written_path(outcome.route), outcome.backend, outcome.status,
                  outcome.shares.size());
  };
  const auto scheme_of = [&](Change& change) -> bool& {
    return request.https ? change.over_https : change.over_http;
  };
  GroupKey key(ending(before), ending(after), request.port, cause, false);

  // A change of the ordinary paths may stand for this request too.
  if (const auto ordinary = places_.find(key); is_escaped && ordinary != places_.end()) {
    Group& group = groups_[ordinary->second];
    if (group.methods.contains(request.method) && scheme_of(group.change)) return;
  }
  std::get<bool>(key) = is_escaped;
  const auto [place, is_new] = places_.try_emplace(key, groups_.size());
  if (is_new)
    groups_.push_back({{request, std::move(before), std::move(after), cause}, {}, is_escaped});
  scheme_of(groups_[place->second].change) = true;
  groups_[place->second].methods.insert(request.method);
}

std::vector<Change> ChangeList::take(bool escaped, const std::vector<MethodClass>& methods) {
  const std::string& other = std::ranges::find(methods, true, &MethodClass::is_other)->example;
  std::vector<Change> changes;
  for (auto& [change, seen, is_escaped] : groups_) {
    if (is_escaped != escaped) continue;
    change.all_but = seen.contains(other);
    for (const MethodClass& method : methods) {
      if (seen.contains(method.example) != change.all_but) change.methods.push_back(method.example);
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace minke::prove
