#include "compiler/prove/causes.h"

#include <algorithm>
#include <set>

#include "compiler/prove/fates.h"
#include "runtime/model/host.h"

namespace minke::prove {
namespace {

// Without a final slash, and without a port that the scheme implies.
std::string plain_location(std::string location) {
  if (location.ends_with('/')) location.pop_back();
  const std::string_view port = location.starts_with("https://") ? ":443" : ":80";
  const size_t start = location.find("://");
  if (start == std::string::npos) return location;
  const size_t end = std::min(location.find_first_of("/?", start + 3), location.size());
  if (std::string_view(location).substr(0, end).ends_with(port))
    location.erase(end - port.size(), port.size());
  return location;
}

bool sends_to_https(const Request& request, const Outcome& outcome) {
  std::string scratch;
  const std::string origin =
      fmt::format("https://{}", normalize_host(request.authority, scratch).value_or(""));
  return !request.https && (outcome.status == 426 || plain_location(outcome.location) ==
                                                         plain_location(origin + request.target));
}

std::span<const Outcome> shares_of(const Outcome& outcome) {
  return outcome.shares.empty() ? std::span(&outcome, 1) : outcome.shares;
}

// Whether the two are the same once `forget` has taken a part out of every share.
bool same_but_for(Outcome before, Outcome after, auto forget) {
  for (Outcome* outcome : {&before, &after}) {
    forget(*outcome);
    std::ranges::for_each(outcome->shares, forget);
  }
  return same_fate(before, after);
}

void forget_headers(Outcome& outcome) { outcome.request_edits = outcome.response_edits = {}; }

void forget_extras(Outcome& outcome) {
  outcome.extras = {};
  outcome.mirrors = {};
}

Cause cause_of_answers(const Request& request, const Outcome& before, const Outcome& after) {
  if (same_but_for(before, after, forget_extras)) return Cause::kFilters;
  const auto forget_slash = [](Outcome& one) { one.location = plain_location(one.location); };
  if (same_but_for(before, after, forget_slash)) return Cause::kRedirectSlash;
  // One side passes the request's query on, and the other sends every request to one URL.
  const size_t mark = std::min(request.target.find('?'), request.target.size());
  const std::string_view query = std::string_view(request.target).substr(mark);
  const auto forget_query = [&](Outcome& one) {
    if (one.location.ends_with(query)) one.location.resize(one.location.size() - query.size());
    forget_slash(one);
  };
  if (same_but_for(before, after, forget_query)) return Cause::kRedirectQuery;
  if (before.status == after.status && before.status != 503 &&
      plain_location(before.location) == plain_location(after.location)) {
    return Cause::kHeaders;
  }
  const bool is_other_redirect = std::ranges::any_of(
      std::array{&before, &after},
      [&](const Outcome* one) { return !one->location.empty() && !sends_to_https(request, *one); });
  if (is_other_redirect) return Cause::kRedirect;
  if (sends_to_https(request, before) || sends_to_https(request, after))
    return Cause::kHttpsRedirect;
  return before.status == after.status ? Cause::kBackend : Cause::kStatus;
}

Cause cause_of_forwards(const Outcome& before, const Outcome& after) {
  if (same_but_for(before, after, forget_headers)) return Cause::kHeaders;
  const auto forget_target = [](Outcome& one) {
    forget_headers(one);
    one.upstream.reset();
  };
  if (same_but_for(before, after, forget_target)) return Cause::kRewrite;
  const auto backends = [](const Outcome& outcome) {
    std::set<std::string> ids;
    for (const Outcome& share : shares_of(outcome))
      ids.insert(share.backend ? share.backend->id() : "");
    return ids;
  };
  const std::set<std::string> old_ids = backends(before), new_ids = backends(after);
  const auto forget_timeouts = [&](Outcome& one) {
    forget_target(one);
    one.timeouts = {};
  };
  if (same_but_for(before, after, forget_timeouts)) return Cause::kTimeouts;
  const auto forget_filters = [&](Outcome& one) {
    forget_timeouts(one);
    forget_extras(one);
  };
  if (same_but_for(before, after, forget_filters)) return Cause::kFilters;
  if (old_ids == new_ids && before.backend && after.backend &&
      before.backend->tls != after.backend->tls)
    return Cause::kBackendTls;
  const bool is_split = old_ids.size() > 1 || new_ids.size() > 1;
  return is_split && (std::ranges::includes(old_ids, new_ids) ||
                      std::ranges::includes(new_ids, old_ids))
             ? Cause::kShares
             : Cause::kBackend;
}

}  // namespace

Cause cause_of(const Request& request, const Outcome& before, const Outcome& after) {
  const auto either_is = [&](Outcome::Kind kind) { return before.is(kind) || after.is(kind); };
  if (either_is(Outcome::Kind::kRefused)) return Cause::kRefused;
  if (either_is(Outcome::Kind::kRelayed)) return Cause::kStream;
  if (either_is(Outcome::Kind::kClosed)) return Cause::kListener;
  const auto clients = [](const Outcome& one) { return one.clients ? describe(*one.clients) : ""; };
  if (clients(before) != clients(after)) return Cause::kClientCertificate;
  // A controller may redirect a request by itself, with no object's route.
  const auto is_unrouted = [](const Outcome& one) {
    return one.route == nullptr && one.location.empty();
  };
  if (is_unrouted(before)) return is_unrouted(after) ? Cause::kNoRouteStatus : Cause::kNewRoute;
  if (is_unrouted(after)) return Cause::kLostRoute;
  const auto forwards = [](const Outcome& outcome) {
    return std::ranges::count(shares_of(outcome), Outcome::Kind::kForwarded, &Outcome::kind) > 0;
  };
  return forwards(before) && forwards(after) ? cause_of_forwards(before, after)
                                             : cause_of_answers(request, before, after);
}

}  // namespace minke::prove
