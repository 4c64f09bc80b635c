#include "runtime/match/order_reason.h"

#include <algorithm>

#include "runtime/match/acme.h"

namespace minke {
namespace {

std::string priority_reason(const Origin& first, const Origin& second) {
  if (second.priority)
    return fmt::format("priority {} comes before priority {}", *first.priority, *second.priority);
  return fmt::format("{} has priority {}, and {} has none", first.short_name(), *first.priority,
                     second.short_name());
}

std::string tie_breaker(Criterion criterion, const Route& a, const Route& b, const Origin& first,
                        const Origin& second) {
  switch (criterion) {
    case Criterion::kKindOfObject:
      return fmt::format("{} objects come before {} objects", first.kind, second.kind);
    case Criterion::kKindOfPath:
      return a.pattern.kind == MatchKind::kExact ? "a path equal to the request's comes first"
                                                 : "a regex comes before a plain prefix";
    case Criterion::kLength:
      return fmt::format("{} is longer than {}", a.path, b.path.empty() ? "an empty path" : b.path);
    case Criterion::kExactFirst:
      return "Exact comes first among paths of one length";
    case Criterion::kNamespace:
      return fmt::format("with equal names, namespace \"{}\" sorts before \"{}\"", first.name_space,
                         second.name_space);
    case Criterion::kKindName:
      return fmt::format("with equal names, {} sorts before {}", first.kind, second.kind);
    default:
      return fmt::format("\"{}\" sorts before \"{}\"", first.name, second.name);
  }
}

std::string age_reason(const Origin& first, const Origin& second) {
  if (&first == &second) return fmt::format("it is written first in {}", first.short_name());
  if (first.created == second.created) {
    return fmt::format(
        "{}, and of such objects {} comes before {}, by descending name",
        first.created.empty() ? "neither has a creationTimestamp" : "both are of one age",
        first.short_name(), second.short_name());
  }
  if (second.created.empty())
    return fmt::format("{} has no creationTimestamp, so it counts as newer", second.short_name());
  return fmt::format("{} is older than {}", first.short_name(), second.short_name());
}

std::string nginx_reason(const Table& table, const Route& a, const Route& b) {
  if (a.implicit && a.pattern.kind == MatchKind::kExact) return a.note;
  if (a.pattern.kind == MatchKind::kDefault &&
      (b.pattern.kind == MatchKind::kDefault || b.after == Criterion::kWritten)) {
    return "only the first Ingress to claim the root gets it, and " +
           age_reason(table.origins[a.origin], table.origins[b.origin]);
  }
  if (a.pattern.kind == MatchKind::kDefault)
    return "the root location is listed first, and as a regex it matches every path";
  if (b.pattern.kind == MatchKind::kDefault) return "the root location takes only what is left";
  if (a.pattern.kind == MatchKind::kExact && a.pattern != b.pattern)
    return "nginx takes an exact location first";
  if (a.pattern.kind == MatchKind::kStringPrefix && a.pattern != b.pattern)
    return "nginx takes the longest prefix";
  if (a.path == b.path && a.origin == b.origin && a.field == b.field)
    return "both locations stand for one path";
  if (a.path.size() > b.path.size())
    return fmt::format("{} is longer than {}", a.path, b.path.empty() ? "an empty path" : b.path);
  if (a.path != b.path) return "paths of one length are tried in descending order";
  if (b.after == Criterion::kLocationOrder && a.path == "/")
    return "Prefix / is always listed before Exact /";
  return "the paths are equal, and " + age_reason(table.origins[a.origin], table.origins[b.origin]);
}

}  // namespace

std::string order_reason(const Table& table, const Route& a, const Route& b, Criterion criterion) {
  if (table.profile == Profile::kIngressNginx) return nginx_reason(table, a, b);
  const Origin& first = table.origins[a.origin];
  const Origin& second = table.origins[b.origin];
  if (criterion == Criterion::kTier) {
    return is_acme_challenge(a.pattern)
               ? "an ACME challenge comes first, the longest token before the others"
               : "a default backend comes after every path";
  }
  if (criterion == Criterion::kWritten)
    return fmt::format("it is written first in {}", first.short_name());
  if (criterion == Criterion::kPriority && first.priority) return priority_reason(first, second);

  std::string reason = tie_breaker(criterion, a, b, first, second);
  if (a.origin == b.origin) return reason;
  if (first.priority) return fmt::format("both have priority {}, and {}", *first.priority, reason);
  return "neither has a priority, and " + reason;
}

std::string describe(const Set& set) {
  if (set.kind == HostKind::kAny) return "the hostless set";
  return "set " + set.host + (set.kind == HostKind::kSuffix ? " (any number of labels)" : "");
}

}  // namespace minke
