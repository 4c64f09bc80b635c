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
  if (const auto& details = router->artifact_->details)
    router->listeners_ = {details->listeners, details->streams};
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
      const auto need = [&](uint32_t number) {
        const format::Route& route = artifact.routes[set.routes.first + number];
        if (route.kind == MatchKind::kRegex || !artifact.details) needed.insert(route.pattern);
      };
      if (const format::Prefilter* filter = prefilter_of(dispatch.automaton)) {
        for (const format::Filtered& member : slice(artifact.filtered, filter->members)) {
          if (member.automaton == format::kAbsent) need(member.route);
        }
      } else {
        std::ranges::for_each(
            slice(artifact.fallbacks, artifact.automata[dispatch.automaton].fallbacks), need);
      }
    }
  }
  std::unordered_map<std::string_view, std::vector<const RegexText*>> tests;  // By their text.
  for (size_t i = 0; artifact.details && i < artifact.routes.size(); ++i) {
    for (const Condition& condition : artifact.details->routes[i].conditions) {
      if (const auto* test = std::get_if<RegexText>(&condition.test))
        tests[test->text].push_back(test);
    }
  }

  const auto compile = [&](std::string_view text) -> Result<Regex> {
    auto regex = Regex::compile(text, kMaxTableRegexBytes / (needed.size() + tests.size()));
    if (!regex) return fail("the artifact holds a regex that cannot be read: {}", regex.error());
    return regex;
  };
  for (const format::Str pattern : needed) {
    auto regex = compile(artifact.text(pattern));
    if (!regex) return fail(regex);
    regexes_.emplace(pattern, std::move(*regex));
  }
  for (const auto& [text, users] : tests) {
    const auto regex = compile(text);
    if (!regex) return fail(regex);
    for (const RegexText* user : users) condition_regexes_.emplace(user, *regex);
  }
  return {};
}

const format::Route* Router::find(std::string_view host, std::string_view method,
                                  const RequestPath& path) const {
  const format::Settings& settings = *artifact_->settings;
  const format::Route* route = nullptr;
  const auto try_set = [&](HostKind kind, std::string_view key) {
    const format::Set* set = find_set(kind, key, 0);
    route = set != nullptr ? find_in(*set, method, path.normal()) : nullptr;
    return route != nullptr;
  };
  if (try_host_patterns(host, settings.has_wide_wildcards != 0, try_set)) return route;
  if (settings.hostless_set == format::kAbsent) return nullptr;
  return find_in(artifact_->sets[settings.hostless_set], method, path.normal());
}

const format::Set* Router::find_set(HostKind kind, std::string_view key, uint32_t listener) const {
  const auto slots = artifact_->host_slots;
  const uint64_t hash = format::host_hash(kind, key, listener);
  for (uint64_t probe = hash;; ++probe) {
    const format::HostSlot slot = slots[probe & (slots.size() - 1)];
    if (slot.set == format::kAbsent) return nullptr;
    if (slot.tag != hash >> 32) continue;
    const format::Set& set = artifact_->sets[slot.set];
    if (set.kind != kind || host_key(artifact_->text(set.host)) != key) continue;
    if (!artifact_->details || artifact_->details->set_listeners[slot.set] == listener) return &set;
  }
}

Runnable Router::runnable(uint32_t index) const {
  if (code_ && entries_[index] != format::kAbsent)
    return {reinterpret_cast<NativeMatcher>(const_cast<char*>(code_.get()) + entries_[index])};
  const format::Range table = artifact_->automata[index].table;
  return {nullptr, artifact_->tables.substr(table.first, table.count)};
}

uint32_t Router::run_automaton(uint32_t index, std::string_view path) const {
  return runnable(index)(path.data());
}

const format::Prefilter* Router::prefilter_of(uint32_t index) const {
  const auto all = artifact_->prefilters;
  return !all.empty() && all[index].finder != format::kAbsent ? &all[index] : nullptr;
}

const format::Route* Router::find_in(const format::Set& set, std::string_view method,
                                     std::string_view path) const {
  const Artifact& artifact = *artifact_;
  const auto dispatches = slice(artifact.dispatches, set.dispatches);
  const auto named = [&](const format::Dispatch& dispatch) {
    return artifact.text(dispatch.method) == method;
  };
  const uint32_t index = std::find_if(dispatches.begin(), dispatches.end() - 1, named)->automaton;
  const auto routes = slice(artifact.routes, set.routes);
  const uint32_t first = first_with_fallbacks(
      index, path, run_automaton(index, path),
      [&](uint32_t number) { return regexes_.at(routes[number].pattern).matches(path); },
      [](uint32_t) { return true; });
  return first < routes.size() ? &routes[first] : nullptr;
}

MatchedRequest Router::matched(const format::Route& route, const RequestPath& path) const {
  MatchedRequest request{
      .normal_path = path.normal(), .spelt_path = path.spelt(), .query = path.query()};
  if (artifact_->policies[route.policy].strip_path != 0) {
    request.matched = route.kind == MatchKind::kRegex
                          ? regexes_.at(route.pattern).match_length(path.normal()).value_or(0)
                          : artifact_->text(route.pattern).size();
  } else if (artifact_->details && route.kind != MatchKind::kRegex) {
    request.matched = artifact_->text(route.pattern).size();
  }
  return request;
}

}  // namespace minke
