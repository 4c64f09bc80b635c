#include "compiler/convert/leaks.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/prove/diff.h"

namespace minke::convert {
namespace {

// A copy with only the named hosts that are wanted.
Table with_hosts(Table table, const std::set<std::string>& hosts) {
  std::erase_if(table.sets, [&](const Set& set) {
    return set.kind == HostKind::kExact && !hosts.contains(set.host);
  });
  return table;
}

bool may_forward(const Outcome& outcome) {
  return outcome.is(Outcome::Kind::kForwarded) || outcome.status == 503 ||
         std::ranges::any_of(outcome.shares, may_forward);
}

}  // namespace

std::vector<Leak> find_leaks(const Table& closed, const Blocks& blocks, const Table& result) {
  std::set<std::string> hosts;
  bool has_wide_host = false;
  const auto is_closed = [&](const Table& table, const Route* route) {
    return route != nullptr && !route->is_built_in() && blocks.contains(route->origin) &&
           answer_of(table.actions[route->action]).first == 500;
  };
  for (const Set& set : closed.sets) {
    if (std::ranges::none_of(set.routes, [&](auto& one) { return is_closed(closed, &one); }))
      continue;
    hosts.insert(set.host);
    has_wide_host |= set.kind != HostKind::kExact;
  }
  if (hosts.empty()) return {};
  const Table before = has_wide_host ? closed : with_hosts(closed, hosts);
  const Table after = has_wide_host ? result : with_hosts(result, hosts);
  std::vector<Leak> leaks;
  for (const prove::Subject& subject :
       prove::diff_tables(before, after, {}, prove::Depth::kBrief).subjects) {
    using Kind = prove::Subject::Kind;
    if (subject.kind != Kind::kHost && subject.kind != Kind::kOtherHosts) continue;
    for (const prove::Change& change : subject.changes) {
      if (!is_closed(before, change.before.route) || !may_forward(change.after)) continue;
      leaks.push_back(
          {after.origins[change.after.route->origin].id(), subject.name,
           fmt::format("it would take {} from {}, which is blocked", change.example.url(),
                       before.origins[change.before.route->origin].id())});
    }
    for (const prove::Doubt& doubt : subject.doubts) {
      if (hosts.contains(subject.name) && (doubt.before == nullptr || doubt.after == nullptr))
        leaks.push_back(
            {"", subject.name, "it may take a blocked object's requests: " + doubt.reason});
    }
  }
  return leaks;
}

}  // namespace minke::convert
