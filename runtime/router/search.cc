// Finds a route in a table with listeners. The path's automaton gives the candidates, and their
// conditions are then tested in order.
#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>

#include "runtime/model/host.h"
#include "runtime/model/request_view.h"
#include "runtime/router/router.h"

namespace minke {

class Router::Search {
 public:
  Search(const Router& router, std::string_view path, const RequestView& request)
      : router_(router), artifact_(router.artifact()), path_(path), request_(request) {}

  const format::Route* in(const format::Set& set) {
    const uint32_t index = artifact_.dispatches[set.dispatches.first].automaton;
    const format::Automaton& automaton = artifact_.automata[index];
    const auto routes = slice(artifact_.routes, set.routes);
    const uint32_t answer = router_.run_automaton(index, path_);

    std::span<const uint32_t> candidates;
    const std::vector<Candidates>& lists = artifact_.details->candidates[index];
    if (answer < automaton.route_count) {
      candidates = {&answer, 1};
    } else if (answer - automaton.route_count < lists.size()) {
      candidates = lists[answer - automaton.route_count];
    }
    const auto found =
        std::ranges::find_if(candidates, [&](uint32_t number) { return admits(routes[number]); });
    const uint32_t first = router_.first_with_fallbacks(
        index, path_, found != candidates.end() ? *found : kNoMatch,
        [&](uint32_t number) { return matches_path(routes[number]); },
        [&](uint32_t number) { return admits(routes[number]); });
    return first != kNoMatch ? &routes[first] : nullptr;
  }

 private:
  // An automaton leaves out literal paths too, if their lists of candidates grow too long.
  bool matches_path(const format::Route& route) const {
    if (route.kind == MatchKind::kRegex) return router_.regexes_.at(route.pattern).matches(path_);
    const std::string_view text = artifact_.text(route.pattern);
    if (route.kind == MatchKind::kDefault || path_ == text) return true;
    return route.kind != MatchKind::kExact && path_.starts_with(text) &&
           (route.kind == MatchKind::kStringPrefix || path_[text.size()] == '/');
  }

  bool admits(const format::Route& route) {
    return std::ranges::all_of(detail_of(artifact_, route).conditions,
                               [&](const Condition& condition) {
                                 const std::optional<std::string_view> value = read(condition.on);
                                 if (!value) return false;
                                 if (const auto* regex = std::get_if<RegexText>(&condition.test))
                                   return router_.condition_regexes_.at(regex).matches(*value);
                                 return std::ranges::binary_search(
                                     std::get<OneOf>(condition.test).values, *value, std::less<>());
                               });
  }

  // Each attribute is read once, so a long query costs the same however many candidates ask for it.
  std::optional<std::string_view> read(const Attribute& attribute) {
    if (attribute.source == Attribute::Source::kMethod) return request_.method;
    const auto [entry, is_new] = values_.try_emplace({attribute.source, attribute.name});
    if (is_new) entry->second = value_of(attribute, request_);
    return entry->second;
  }

  const Router& router_;
  const Artifact& artifact_;
  std::string_view path_;
  const RequestView& request_;
  std::array<std::byte, 512> space_;  // Enough for most requests' attributes.
  std::pmr::monotonic_buffer_resource memory_{space_.data(), space_.size()};
  std::pmr::map<std::pair<Attribute::Source, std::string_view>, std::optional<std::string>> values_{
      &memory_};
};

const format::Route* Router::find(const Listener& listener, std::string_view host,
                                  const RequestPath& path, const RequestView& request) const {
  Search search(*this, path.normal(), request);
  const format::Route* route = nullptr;
  const auto try_set = [&](HostKind kind, std::string_view key) {
    const format::Set* set = find_set(kind, key, number_of(listener));
    route = set != nullptr ? search.in(*set) : nullptr;
    return route != nullptr;
  };
  if (!try_host_patterns(host, artifact_->settings->has_wide_wildcards != 0, try_set))
    try_set(HostKind::kAny, "");
  return route;
}

}  // namespace minke
