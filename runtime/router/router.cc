#include "runtime/router/router.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/artifact/dfa_table.h"
#include "runtime/model/host.h"

namespace minke {

Result<std::shared_ptr<const Router>> Router::create(std::shared_ptr<const Artifact> artifact,
                                                     MatcherKind wanted) {
  auto router = std::make_shared<Router>();
  router->artifact_ = std::move(artifact);
  if (const auto compiled = router->compile_regexes(); !compiled) return fail(compiled);
  if (wanted == MatcherKind::kNative) {
    if (const auto mapped = router->map_native_code(); !mapped)
      router->fallback_reason_ = mapped.error();
  }
  return router;
}

Result<> Router::map_native_code() {
  const auto native = std::ranges::find(artifact_->code, kThisCpu, &Sections::Code::target);
  if (native == artifact_->code.end() || native->bytes.empty()) {
    return fail("the artifact has no code for this CPU");
  }
  auto mapped = artifact_->map_code(*native);
  if (!mapped) return fail("the artifact's code may not run here: {}", mapped.error());
  code_ = std::move(*mapped);
  entries_ = native->entries;
  return {};
}

Result<> Router::compile_regexes() {
  const Artifact& artifact = *artifact_;
  std::unordered_set<format::Str> needed;
  for (const format::Route& route : artifact.routes) {
    if (route.kind == MatchKind::kRegex && artifact.policies[route.policy].strip_path != 0) {
      needed.insert(route.pattern);
    }
  }
  for (const format::Set& set : artifact.sets) {
    for (const format::Dispatch& dispatch : slice(artifact.dispatches, set.dispatches)) {
      for (const uint32_t number :
           slice(artifact.fallbacks, artifact.automata[dispatch.automaton].fallbacks)) {
        needed.insert(artifact.routes[set.routes.first + number].pattern);
      }
    }
  }
  for (const format::Str pattern : needed) {
    auto regex = Regex::compile(artifact.text(pattern), kMaxTableRegexBytes / needed.size());
    if (!regex) return fail("the artifact holds a regex that cannot be read: {}", regex.error());
    regexes_.emplace(pattern, std::move(*regex));
  }
  return {};
}

const format::Route* Router::find(std::string_view host, std::string_view method,
                                  const RequestPath& path) const {
  const format::Settings& settings = *artifact_->settings;
  const format::Route* route = nullptr;
  const auto try_set = [&](HostKind kind, std::string_view key) {
    const format::Set* set = find_set(kind, key);
    route = set != nullptr ? find_in(*set, method, path.normal()) : nullptr;
    return route != nullptr;
  };
  if (try_host_patterns(host, settings.has_wide_wildcards != 0, try_set)) return route;
  if (settings.hostless_set == format::kAbsent) return nullptr;
  return find_in(artifact_->sets[settings.hostless_set], method, path.normal());
}

const format::Set* Router::find_set(HostKind kind, std::string_view key) const {
  const auto slots = artifact_->host_slots;
  const uint64_t hash = format::host_hash(kind, key);
  for (uint64_t probe = hash;; ++probe) {
    const format::HostSlot slot = slots[probe & (slots.size() - 1)];
    if (slot.set == format::kAbsent) return nullptr;
    if (slot.tag != hash >> 32) continue;
    const format::Set& set = artifact_->sets[slot.set];
    if (set.kind == kind && host_key(artifact_->text(set.host)) == key) return &set;
  }
}

const format::Route* Router::find_in(const format::Set& set, std::string_view method,
                                     std::string_view path) const {
  const Artifact& artifact = *artifact_;
  const auto dispatches = slice(artifact.dispatches, set.dispatches);
  const auto named = [&](const format::Dispatch& dispatch) {
    return artifact.text(dispatch.method) == method;
  };
  const uint32_t index = std::find_if(dispatches.begin(), dispatches.end() - 1, named)->automaton;
  const format::Automaton& automaton = artifact.automata[index];

  const uint32_t first =
      code_ && entries_[index] != format::kAbsent
          ? reinterpret_cast<NativeMatcher>(const_cast<char*>(code_.get()) +
                                            entries_[index])(path.data())
          : run_table(artifact.tables.substr(automaton.table.first, automaton.table.count),
                      path.data());

  const auto routes = slice(artifact.routes, set.routes);
  for (const uint32_t number : slice(artifact.fallbacks, automaton.fallbacks)) {
    if (number >= first) break;
    if (regexes_.at(routes[number].pattern).matches(path)) return &routes[number];
  }
  return first < routes.size() ? &routes[first] : nullptr;
}

MatchedRequest Router::matched(const format::Route& route, const RequestPath& path) const {
  MatchedRequest request{
      .normal_path = path.normal(), .spelt_path = path.spelt(), .query = path.query()};
  if (artifact_->policies[route.policy].strip_path != 0) {
    request.matched = route.kind == MatchKind::kRegex
                          ? regexes_.at(route.pattern).match_length(path.normal()).value_or(0)
                          : artifact_->text(route.pattern).size();
  }
  return request;
}

}  // namespace minke
