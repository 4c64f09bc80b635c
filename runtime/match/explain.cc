#include "runtime/match/explain.h"

#include <algorithm>

#include "runtime/artifact/format.h"
#include "runtime/match/host.h"
#include "runtime/match/nginx_request.h"
#include "runtime/match/order_reason.h"

namespace minke {
namespace {

Outcome refusal(std::string_view reason) { return {.status = 400, .reason = std::string(reason)}; }

std::string why_too_late(const Table& table, const Candidate& winner, const Candidate& loser,
                         Criterion criterion) {
  if (winner.set == loser.set) return order_reason(table, winner.route(), loser.route(), criterion);
  return fmt::format("{} is tried before {}", describe(*winner.set), describe(*loser.set));
}

}  // namespace

Explainer::Explainer(const Table& table) : table_(table) {
  for (const Set& set : table.sets)
    sets_.emplace(std::pair(set.kind, format::host_key(set.host)), &set);
  for (const Stream& stream : table.streams) {
    if (stream.mode != StreamMode::kTcp) tls_streams_.emplace(stream.host, &stream);
  }
}

Outcome Explainer::decide(const Request& request) const { return run(request, false).outcome; }

Explanation Explainer::explain(const Request& request) const { return run(request, true); }

Outcome Explainer::decide_by(const Route& route, const Request& request) const {
  if (table_.profile == Profile::kIngressNginx) {
    std::string scratch;
    const auto path = nginx_path(request.target);
    if (!path) return refusal(path.error());
    return nginx_outcome(route, request, normalize_host(request.authority, scratch).value_or(""),
                         *path);
  }
  RequestPath path;
  const PathFault fault = path.assign(request.target);
  return fault == PathFault::kNone ? outcome_of(route, request, path) : refusal(describe(fault));
}

std::vector<const Set*> Explainer::chain(std::string_view host) const {
  std::vector<const Set*> sets;
  if (table_.profile == Profile::kIngressNginx) {
    const HostRegex* unreadable = nullptr;
    if (const Set* server = nginx_server(host, &unreadable)) sets.push_back(server);
    return sets;
  }
  const auto add = [&](HostKind kind, std::string_view key) {
    if (const Set* set = find_set(kind, key)) sets.push_back(set);
    return false;
  };
  try_host_patterns(host, /*wide_wildcards=*/true, add);
  add(HostKind::kAny, "");
  return sets;
}

const Set* Explainer::find_set(HostKind kind, std::string_view key) const {
  const auto found = sets_.find({kind, key});
  return found != sets_.end() ? found->second : nullptr;
}

bool Explainer::matches(const Pattern& pattern, std::string_view normal_path) const {
  switch (pattern.kind) {
    case MatchKind::kExact:
      return normal_path == pattern.text;
    case MatchKind::kPrefix:
      return normal_path.starts_with(pattern.text) &&
             (normal_path.size() == pattern.text.size() || normal_path[pattern.text.size()] == '/');
    case MatchKind::kStringPrefix:
      return normal_path.starts_with(pattern.text);
    case MatchKind::kRegex: {
      const Regex* compiled = regex(pattern.text);
      return compiled != nullptr && compiled->matches(normal_path);
    }
    case MatchKind::kDefault:
      break;
  }
  return true;
}

Explanation Explainer::run(const Request& request, bool list_candidates) const {
  std::string scratch;
  const auto host = normalize_host(request.authority, scratch);
  if (!host) return {refusal("the host is not valid")};
  if (table_.profile == Profile::kIngressNginx) return run_nginx(request, *host, list_candidates);
  if (const Stream* stream = request.https ? stream_for(*host) : nullptr) {
    return {{.backend = stream->backend ? &table_.backends[*stream->backend] : nullptr,
             .stream = stream}};
  }
  RequestPath path;
  if (const PathFault fault = path.assign(request.target); fault != PathFault::kNone)
    return {refusal(describe(fault))};

  Explanation result{
      .outcome = {.status = no_route_status(table_.profile), .reason = "no route matches"},
      .matched_path = std::string(path.normal())};
  const Route* winner =
      search(*host, path.normal(), request.method, list_candidates ? &result.candidates : nullptr);
  if (winner != nullptr) result.outcome = outcome_of(*winner, request, path);
  return result;
}

const Route* Explainer::search(std::string_view host, std::string_view path,
                               std::string_view method, std::vector<Candidate>* candidates) const {
  std::optional<Candidate> winner;
  std::optional<Criterion> weightiest;  // Among the routes since the winner.
  for (const Set* set : chain(host)) {
    for (uint32_t number = 0; number < set->routes.size(); ++number) {
      Candidate candidate{set, number};
      const Route& route = candidate.route();
      if (winner) weightiest = std::min(route.after, weightiest.value_or(route.after));
      if (!matches(route.pattern, path)) {
        candidate.verdict = Verdict::kOtherPath;
      } else if (!route.takes(method)) {
        candidate.verdict = Verdict::kOtherMethod;
      } else if (candidates == nullptr) {
        return &route;
      } else if (winner) {
        candidate.verdict = Verdict::kTooLate;
        candidate.reason = why_too_late(table_, *winner, candidate, *weightiest);
      } else {
        candidate.verdict =
            table_.effects[route.effects].unknown.empty() ? Verdict::kWins : Verdict::kUnknown;
        winner = candidate;
      }
      if (candidates != nullptr) candidates->push_back(std::move(candidate));
    }
  }
  return winner ? &winner->route() : nullptr;
}

Outcome Explainer::outcome_of(const Route& route, const Request& request,
                              const RequestPath& path) const {
  const Backend* backend = route.backend ? &table_.backends[*route.backend] : nullptr;
  const auto answer = [&](uint16_t status, std::string_view reason) {
    return Outcome{
        .route = &route, .backend = backend, .status = status, .reason = std::string(reason)};
  };
  const Policy& policy = table_.policies[route.policy];
  if (route.status != 0 || backend == nullptr) return answer(route.status, route.note);
  if (policy.https_only && !request.https) return answer(426, "the route takes only https");

  size_t strip = policy.strip_path ? route.pattern.text.size() : 0;
  if (policy.strip_path && route.pattern.kind == MatchKind::kRegex) {
    strip = regex(route.pattern.text)->match_length(path.normal()).value_or(0);
  }
  Upstream upstream{.host = policy.host.empty() ? request.authority : policy.host,
                    .query = std::string(path.query())};
  if (!path.append_upstream(strip, policy.path_prefix, upstream.path)) {
    return answer(400, "stripping the path would leave a .. segment");
  }
  if (backend->endpoints.empty()) return answer(503, "the backend has no address");
  return {.route = &route, .backend = backend, .upstream = std::move(upstream)};
}

const Stream* Explainer::stream_for(std::string_view host) const {
  const auto found = tls_streams_.find(host);
  return found != tls_streams_.end() ? found->second : nullptr;
}

const Regex* Explainer::regex(const std::string& text) const {
  const std::scoped_lock lock(regexes_mutex_);
  auto found = regexes_.find(text);
  constexpr size_t kCacheBytes = 64
                                 << 10;  // Small, since a gateway keeps these for its debug page.
  if (found == regexes_.end())
    found = regexes_.emplace(text, Regex::compile(text, kCacheBytes)).first;
  return found->second ? &*found->second : nullptr;
}

}  // namespace minke
