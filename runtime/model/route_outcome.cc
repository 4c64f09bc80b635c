#include "runtime/model/route_outcome.h"

#include <algorithm>

#include "runtime/model/apply.h"
#include "runtime/model/host.h"
#include "runtime/model/procedure.h"
#include "runtime/model/request_view.h"
#include "runtime/model/semantics.h"

namespace minke {
namespace {

using Kind = Outcome::Kind;

size_t matched_length(const Pattern& pattern, std::string_view path, const RegexCache& regexes) {
  if (pattern.kind != MatchKind::kRegex) return pattern.text.size();
  return regexes.find(pattern.text)->match_length(path).value_or(0);
}

class ActionRunner {
 public:
  ActionRunner(const Table& table, const Request& request, const MatchedRequest& matched)
      : table_(table), request_(request), matched_(matched) {}

  Outcome run(const Action& action) const {
    const auto* forward = std::get_if<Forward>(&action);
    if (forward == nullptr) return with_cors(answer(action));
    if (forward->shares.size() == 1) return with_cors(send(action, *forward, 0));
    std::vector<Outcome> shares;
    shares.reserve(forward->shares.size());
    for (size_t i = 0; i < forward->shares.size(); ++i)
      shares.push_back(with_cors(send(action, *forward, i)));
    Outcome outcome = shares[forward->main_share()];
    outcome.shares = std::move(shares);
    return outcome;
  }

  // Whether the action's edit of the path answers the request with an error.
  bool refuses_path(const Action& action) const {
    Applied applied;
    apply(action, 0, matched_, applied);
    return applied.status != 0 && answer_of(action).first == 0;
  }

 private:
  void add_extras(const Extras& extras, Outcome& outcome) const {
    for (const Mirror& mirror : extras.mirrors) {
      outcome.extras.mirrors.push_back(mirror);
      outcome.mirrors.push_back(&table_.backends[mirror.backend]);
    }
    if (extras.cors) outcome.extras.cors = extras.cors;
    std::ranges::copy(extras.not_understood, std::back_inserter(outcome.extras.not_understood));
  }

  Outcome with_cors(Outcome outcome) const {
    if (!outcome.extras.cors) return outcome;
    const DescribedRequest view(request_);
    if (is_preflight(view)) {
      outcome.extras.mirrors.clear();
      outcome = {.status = 204,
                 .reason = "the gateway answers a CORS preflight",
                 .extras = std::move(outcome.extras),
                 .weight = outcome.weight};
    }
    const auto headers = table_.semantics->has_listeners ? exclusive_cors_headers : cors_headers;
    outcome.response_edits.append(headers(*outcome.extras.cors, view));
    return outcome;
  }

  Outcome answer(const Action& action) const {
    Applied applied;
    apply(action, 0, matched_, applied);
    Outcome outcome{.kind = applied.status != 0 ? Kind::kAnswered : Kind::kUnknown,
                    .status = applied.status,
                    .reason = std::string(applied.reason),
                    .location = std::move(applied.location)};
    if (const auto* respond = std::get_if<Respond>(&action))
      outcome.response_edits = respond->response;
    if (const auto* redirect = std::get_if<Redirect>(&action); !outcome.location.empty()) {
      outcome.response_edits = redirect->response;
      add_extras(redirect->extras, outcome);
    }
    return outcome;
  }

  Outcome send(const Action& action, const Forward& forward, size_t number) const {
    const Share& share = forward.shares[number];
    const auto* id = std::get_if<BackendId>(&share.to);
    Applied applied;
    apply(action, number, matched_, applied);
    Outcome outcome{.backend = id != nullptr ? &table_.backends[*id] : nullptr,
                    .status = applied.status,
                    .reason = std::string(applied.reason),
                    .weight = share.weight};
    add_extras(forward.edits.extras, outcome);
    add_extras(share.edits.extras, outcome);
    if (applied.backend && outcome.backend->endpoints.empty()) {
      outcome.status = 503;
      outcome.reason = "the backend has no address";
    }
    if (outcome.status != 0) {
      outcome.extras.mirrors.clear();  // Only what is forwarded is copied.
      outcome.mirrors.clear();
      return outcome;
    }
    outcome.kind = Kind::kForwarded;
    outcome.timeouts = forward.timeouts;
    (outcome.request_edits = forward.edits.request).append(share.edits.request);
    (outcome.response_edits = forward.edits.response).append(share.edits.response);
    const size_t mark = std::min(applied.target.find('?'), applied.target.size());
    outcome.upstream = {applied.host.empty() ? request_.authority : applied.host,
                        applied.target.substr(0, mark), applied.target.substr(mark),
                        outcome.request_edits.applied_to(request_.headers)};
    return outcome;
  }

  const Table& table_;
  const Request& request_;
  const MatchedRequest& matched_;
};

Outcome known_outcome(const Table& table, const Route& route, const Request& request,
                      const ReadTarget& target, const RegexCache& regexes) {
  std::optional<Action> worked_out;
  if (route.procedure && route.procedure->action_for)
    worked_out = route.procedure->action_for(request, target);
  const Branch* branch = worked_out ? nullptr : branch_for(route, request, regexes);
  const Action& own = worked_out ? *worked_out : table.actions[route.action];
  const Action& chosen = branch != nullptr ? table.actions[branch->action] : own;

  std::string scratch;
  const Regex* capturing = route.groups.empty() ? nullptr : regexes.find(route.groups);
  const std::vector<std::string_view> groups = capturing != nullptr
                                                   ? capturing->groups_in(target.normal_path)
                                                   : std::vector<std::string_view>();
  MatchedRequest matched{.https = request.https,
                         .authority = request.authority,
                         .host = normalize_host(request.authority, scratch).value_or(""),
                         .normal_path = target.normal_path,
                         .spelt_path = target.spelt_path,
                         .query = target.query,
                         .groups = groups};
  if (strips_match(own) || strips_match(chosen))
    matched.matched = matched_length(route.pattern, target.normal_path, regexes);

  const ActionRunner runner(table, request, matched);
  const bool is_refused = branch != nullptr && branch->after_path_edit && runner.refuses_path(own);
  Outcome outcome = runner.run(is_refused ? own : chosen);
  if (!std::holds_alternative<Forward>(chosen) && !outcome.is_unknown())
    outcome.backend = table.backend_of(route);
  const auto* respond = std::get_if<Respond>(&chosen);
  if (respond == nullptr || !respond->means_no_route) outcome.route = &route;
  return outcome;
}

}  // namespace

Outcome route_outcome(const Table& table, const Route& route, const Request& request,
                      const ReadTarget& target, const RegexCache& regexes) {
  const bool is_match =
      route.unknown.empty() || (route.procedure && route.procedure->matches &&
                                route.procedure->matches(request, target.normal_path) == true);
  Outcome outcome = is_match
                        ? known_outcome(table, route, request, target, regexes)
                        : Outcome{.kind = Kind::kUnknown, .route = &route, .reason = route.unknown};
  if (route.is_built_in()) outcome.route = nullptr;
  outcome.caveat = route.caveat;
  return outcome;
}

Outcome relayed(const Table& table, const Stream& stream) {
  const auto relay = [&](const StreamShare& share) {
    return Outcome{.kind = Kind::kRelayed,
                   .backend = share.backend ? &table.backends[*share.backend] : nullptr,
                   .stream = &stream,
                   .weight = share.weight};
  };
  Outcome outcome = relay({.backend = stream.backend});
  std::ranges::transform(stream.shares, std::back_inserter(outcome.shares), relay);
  return outcome;
}

const Branch* branch_for(const Route& route, const Request& request, const RegexCache& regexes) {
  const auto found = std::ranges::find_if(route.branches, [&](const Branch& branch) {
    return first_unmet(branch.when, request, regexes) == nullptr;
  });
  return found != route.branches.end() ? &*found : nullptr;
}

}  // namespace minke
