#include "compiler/prove/fates.h"

#include <algorithm>

#include "compiler/prove/stems.h"
#include "runtime/base/text.h"

namespace minke::prove {
namespace {

std::string pattern_key(const Pattern& pattern) {
  return fmt::format("{} {} {}", static_cast<int>(pattern.kind), pattern.text.size(), pattern.text);
}

std::string action_key(const Table& table, const Route& route) {
  const Policy& policy = table.policies[route.policy];
  const Effects& effects = table.effects[route.effects];
  const Backend* backend = route.backend ? &table.backends[*route.backend] : nullptr;
  std::string key = std::to_string(route.status);
  const auto add = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) key += fmt::format(" {} {} {}", name, value.size(), value);
  };
  if (backend) add(backend->endpoints.empty() ? "unready" : "backend", backend->id());
  if (policy.https_only) add("https", table.profile == Profile::kIngressNginx ? "308" : "426");
  if (policy.strip_path) add("strip", pattern_key(route.pattern));
  if (policy.path_prefix != "/") add("prefix", policy.path_prefix);
  if (!effects.unknown.empty()) add("unknown", effects.location + effects.unknown);
  add("host", policy.host);
  add("effects", table.effects_key(route));
  return key;
}

// The positions of a longest rising sequence, among the values that are present.
std::vector<size_t> longest_rise(const std::vector<std::optional<size_t>>& values) {
  std::vector<size_t> ends, previous(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i]) continue;
    const size_t length =
        std::ranges::lower_bound(ends, values[i], {}, [&](size_t end) { return values[end]; }) -
        ends.begin();
    if (length > 0) previous[i] = ends[length - 1];
    ends.resize(std::max(ends.size(), length + 1));
    ends[length] = i;
  }
  for (size_t length = ends.size(); length > 1; --length)
    ends[length - 2] = previous[ends[length - 1]];
  return ends;
}

// The stems of the entries outside a sequence of rules that both chains have.
std::vector<std::string_view> changed_stems(const Chain& before, const Chain& after) {
  std::unordered_map<uint32_t, std::vector<size_t>> places;
  for (size_t i = after.size(); i-- > 0;) places[after[i].rule].push_back(i);
  std::vector<std::optional<size_t>> partners(before.size());
  for (size_t i = 0; i < before.size(); ++i) {
    std::vector<size_t>& free = places[before[i].rule];
    if (free.empty()) continue;
    partners[i] = free.back();
    free.pop_back();
  }
  std::vector<bool> kept(before.size() + after.size());
  for (const size_t i : longest_rise(partners)) kept[i] = kept[before.size() + *partners[i]] = true;
  std::vector<std::string_view> stems;
  for (size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i])
      stems.push_back(
          stem_of((i < before.size() ? before[i] : after[i - before.size()]).pattern()));
  }
  return stems;
}

}  // namespace

const Pattern& Entry::pattern() const {
  static const Pattern kAnyPath;
  return route ? route->pattern : kAnyPath;
}

std::vector<Chain> RuleNumbers::number(const Table& table) {
  std::vector<Chain> chains;
  for (const Set& set : table.sets) {
    Chain& chain = chains.emplace_back();
    for (const Route& route : set.routes) chain.push_back(entry(&route, action_key(table, route)));
  }
  chains.push_back({entry(nullptr, std::to_string(no_route_status(table.profile)))});
  return chains;
}

uint32_t RuleNumbers::number(const Chain& entries) {
  std::vector<uint32_t> rules(entries.size());
  std::ranges::transform(entries, rules.begin(), &Entry::rule);
  return chains_.try_emplace(std::move(rules), chains_.size()).first->second;
}

Entry RuleNumbers::entry(const Route* route, const std::string& action) {
  Entry entry{route, actions_.try_emplace(action, actions_.size()).first->second};
  const std::string rule = fmt::format("{} {} {}", entry.action, pattern_key(entry.pattern()),
                                       route ? join(route->methods, " ") : "");
  entry.rule = rules_.try_emplace(rule, rules_.size()).first->second;
  return entry;
}

void keep_what_differs(Chain& before, Chain& after) {
  const bool are_equal = std::ranges::equal(before, after, {}, &Entry::rule, &Entry::rule);
  const StemSet changed(are_equal ? std::vector<std::string_view>() : changed_stems(before, after));
  for (Chain* chain : {&before, &after}) {
    std::erase_if(*chain, [&](const Entry& entry) {
      return are_equal || !changed.may_overlap(entry.pattern());
    });
  }
}

bool same_fate(const Table& old_table, const Outcome& before, const Table& new_table,
               const Outcome& after) {
  const auto fate = [](const Table& table, const Outcome& outcome) {
    return std::tuple(
        outcome.status, outcome.backend ? outcome.backend->id() : "", outcome.upstream,
        outcome.stream ? std::optional(outcome.stream->mode) : std::nullopt, outcome.location,
        outcome.canary ? table.describe(*outcome.canary) : "", outcome.refused);
  };
  return fate(old_table, before) == fate(new_table, after);
}

}  // namespace minke::prove
