#include "runtime/model/explain.h"

#include <algorithm>

#include "runtime/model/host.h"
#include "runtime/model/procedure.h"
#include "runtime/model/route_outcome.h"

namespace minke {
namespace {

using Kind = Outcome::Kind;

Outcome bad_request(std::string_view reason) {
  return {.status = 400, .reason = std::string(reason)};
}

std::string heading_of(const Set& set) { return set_heading(name_of(set.kind), set.host); }

std::string why_too_late(const Table& table, const Candidate& winner, const Candidate& loser,
                         uint8_t step) {
  if (winner.set == loser.set)
    return table.semantics->order()[step].reason(table, winner.route(), loser.route());
  if (table.semantics->has_listeners)
    return fmt::format("{} names the host more exactly than {}", heading_of(*winner.set),
                       heading_of(*loser.set));
  return fmt::format("{} is tried before {}", heading_of(*winner.set), heading_of(*loser.set));
}

std::vector<const Absentee*> absentees_for(const Table& table, const Request& request) {
  std::string scratch;
  const std::string_view host = normalize_host(request.authority, scratch).value_or("");
  std::vector<const Absentee*> found;
  for (const Absentee& absentee : table.absentees) {
    const auto covers = [&](const std::string& pattern) { return is_within(host, pattern); };
    if (absentee.hosts.empty() || std::ranges::any_of(absentee.hosts, covers))
      found.push_back(&absentee);
  }
  return found;
}

}  // namespace

Outcome Explainer::decide(const Request& request) const { return run(request, false).outcome; }

Explanation Explainer::explain(const Request& request) const { return run(request, true); }

Outcome Explainer::decide_by(const Route& route, const Request& request) const {
  if (route.procedure && route.procedure->matches) return decide(request);
  const auto target = table_.semantics->read_target(request.target);
  return target ? route_outcome(table_, route, request, *target, regexes())
                : bad_request(target.error());
}

Outcome Explainer::without_route(const Reception& reception) const {
  if (const Stream* stream = reception.stream) return relayed(table_, *stream);
  if (reception.listener != nullptr)
    return {.status = table_.semantics->no_route_status, .reason = "no route matches"};
  return {.kind = reception.status == 0 ? Kind::kClosed : Kind::kAnswered,
          .status = reception.status,
          .reason = std::string(reception.reason)};
}

Reception Explainer::receive(const Request& request) const {
  std::string scratch, name_scratch;
  const std::string_view host = normalize_host(request.authority, scratch).value_or("");
  return hosts_.receive(request.connects_to(), request.https, host,
                        request.server_name.empty()
                            ? host
                            : normalize_host(request.server_name, name_scratch).value_or(""));
}

std::vector<const Set*> Explainer::chain(std::string_view host, uint32_t listener) const {
  return table_.semantics->choose_sets(hosts_, listener, host).sets;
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
      const Regex* compiled = regexes().find(pattern.text);
      return compiled != nullptr && compiled->matches(normal_path);
    }
    case MatchKind::kDefault:
      break;
  }
  return true;
}

Explanation Explainer::run(const Request& request, bool list_candidates) const {
  const Semantics& semantics = *table_.semantics;
  Explanation bad_host{bad_request("the host is not valid")};
  if (std::string scratch; !normalize_host(request.authority, scratch)) return bad_host;
  if (!table_.refusals.empty())
    return {{.kind = Kind::kRefused, .reason = table_.refusals[0].reason}};
  if (semantics.refuses_empty_labels && request.authority.contains("..")) return bad_host;

  const Reception reception = receive(request);
  Explanation result{.outcome = without_route(reception), .listener = reception.listener};
  if (list_candidates) result.absentees = absentees_for(table_, request);
  if (reception.listener == nullptr || reception.stream != nullptr) return result;

  const auto target = semantics.read_target(request.target);
  if (!target) return {bad_request(target.error())};
  if (!reception.choice.unknown.empty())
    return {{.kind = Kind::kUnknown, .reason = reception.choice.unknown}};

  result.matched_path = target->normal_path;
  if (const Route* winner = search(reception.choice.sets, request, target->normal_path,
                                   list_candidates ? &result.candidates : nullptr)) {
    result.outcome = route_outcome(table_, *winner, request, *target, regexes());
  }
  result.outcome.clients = reception.clients();
  return result;
}

// As if no other route were there.
Verdict Explainer::judge(const Route& route, const Request& request, std::string_view path,
                         std::string& reason) const {
  const bool has_test = route.procedure && route.procedure->matches;
  if (has_test) {
    const std::optional<bool> is_match = route.procedure->matches(request, path);
    if (is_match != false) return is_match ? Verdict::kWins : Verdict::kUnknown;
  }
  if (!matches(route.pattern, path)) return Verdict::kOtherPath;
  if (!route.takes(request.method)) return Verdict::kOtherMethod;
  if (const Condition* unmet = first_unmet(route.conditions, request, regexes())) {
    const std::optional<std::string> value = value_of(unmet->on, request);
    reason = fmt::format("it needs {}, and the request has {}", describe(*unmet),
                         value ? "\"" + *value + "\"" : "none");
    return Verdict::kUnmetCondition;
  }
  if (has_test) return Verdict::kOtherPath;
  return route.unknown.empty() ? Verdict::kWins : Verdict::kUnknown;
}

const Route* Explainer::search(const std::vector<const Set*>& sets, const Request& request,
                               std::string_view path, std::vector<Candidate>* candidates) const {
  std::optional<Candidate> winner;
  uint8_t weightiest = UINT8_MAX;  // Of the steps that order the routes since the winner.
  for (const Set* set : sets) {
    for (uint32_t number = 0; number < set->routes.size(); ++number) {
      Candidate candidate{set, number};
      const Route& route = candidate.route();
      if (winner) weightiest = std::min(route.after, weightiest);
      candidate.verdict = judge(route, request, path, candidate.reason);
      if (candidate.verdict == Verdict::kWins || candidate.verdict == Verdict::kUnknown) {
        if (candidates == nullptr) return &route;
        if (winner) {
          candidate.verdict = Verdict::kTooLate;
          candidate.reason = why_too_late(table_, *winner, candidate, weightiest);
        } else {
          winner = candidate;
        }
      }
      if (candidates != nullptr) candidates->push_back(std::move(candidate));
    }
  }
  return winner ? &winner->route() : nullptr;
}

}  // namespace minke
