#include "compiler/link/link.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/link/details_of.h"
#include "compiler/link/route_records.h"
#include "compiler/link/string_pool.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::link {
namespace {

using format::kAbsent;
using format::SectionKind;

format::Range range_from(size_t first, size_t end) {
  return {static_cast<uint32_t>(first), static_cast<uint32_t>(end - first)};
}

// The methods that a set's routes name, and last "", which stands for all the others.
std::vector<std::string_view> method_classes(const Set& set) {
  std::set<std::string_view> named;
  for (const Route& route : set.routes) {
    for (const std::string& method : methods_of(route.conditions)) named.insert(method);
  }
  std::vector<std::string_view> classes(named.begin(), named.end());
  classes.emplace_back();
  return classes;
}

MatcherInput patterns_for(const Set& set, std::string_view method) {
  MatcherInput patterns;
  patterns.reserve(set.routes.size());
  for (const Route& route : set.routes)
    patterns.push_back(route.takes(method) ? &route.pattern : nullptr);
  return patterns;
}

std::vector<format::HostSlot> host_slots(const Table& table) {
  std::vector<format::HostSlot> slots(std::bit_ceil(2 * table.sets.size() + 1), {0, kAbsent});
  for (uint32_t index = 0; index < table.sets.size(); ++index) {
    const Set& set = table.sets[index];
    if (set.kind == HostKind::kAny && !table.semantics->has_listeners) continue;
    const uint64_t hash = format::host_hash(set.kind, host_key(set.host), set.listener);
    uint64_t probe = hash;
    while (slots[probe & (slots.size() - 1)].set != kAbsent) ++probe;
    slots[probe & (slots.size() - 1)] = {static_cast<uint32_t>(hash >> 32), index};
  }
  return slots;
}

class ArtifactWriter {
 public:
  ArtifactWriter(const Table& table, const MatcherOptions& options)
      : table_(table), options_(options) {}

  Result<Draft> run() {
    if (table_.semantics->has_listeners) details_ = details_of(table_);
    number_policies();
    add(SectionKind::kSettings, std::vector{settings()});
    add(SectionKind::kHostSlots, host_slots(table_));
    routes_.reserve(table_.route_count());
    add_all(SectionKind::kSets, table_.sets);
    add(SectionKind::kRoutes, routes_);
    add_all(SectionKind::kOrigins, table_.origins);
    add_all(SectionKind::kPolicies, policies_);
    for (const Backend& backend : table_.backends) draft_.backends.push_back(record(backend));
    add_all(SectionKind::kCertificates, table_.certificates);
    add_all(SectionKind::kStreams, table_.streams);

    const auto matchers = build_matchers(inputs_, options_, conditional_);
    if (!matchers) return fail(matchers);
    const std::vector<const Matcher*> distinct = add_automata(*matchers);
    if (details_) add(SectionKind::kDetails, pack(*details_));
    for (const Target target : std::set(options_.targets.begin(), options_.targets.end()))
      add_code(target, distinct);

    draft_.strings = std::move(strings_).take();
    return std::move(draft_);
  }

 private:
  format::Str str(std::string_view text) { return strings_.intern(text); }

  void add(SectionKind kind, std::string bytes, Target target = {}) {
    draft_.sections.push_back({kind, std::move(bytes), target});
  }

  template <typename Record>
  void add(SectionKind kind, const std::vector<Record>& records, Target target = {}) {
    add(kind, bytes_of(records), target);
  }

  template <typename T>
  void add_all(SectionKind kind, const std::vector<T>& values) {
    std::vector<decltype(record(values[0]))> records;
    records.reserve(values.size());
    for (const T& value : values) records.push_back(record(value));
    add(kind, records);
  }

  // The default comes first, and the others in the order of the first object that has each.
  void number_policies() {
    std::map<PolicyValues, uint32_t> first_origins;
    for (const Set& set : table_.sets) {
      for (const Route& route : set.routes) {
        uint32_t& first =
            first_origins.try_emplace(policy_of(table_, route), route.origin).first->second;
        first = std::min(first, route.origin);
      }
    }
    first_origins.erase(PolicyValues());
    for (const auto& [policy, origin] : first_origins) policies_.push_back(policy);
    std::ranges::stable_sort(policies_, {},
                             [&](const PolicyValues& one) { return first_origins.at(one); });
    policies_.emplace(policies_.begin());
    for (const PolicyValues& policy : policies_)
      policy_numbers_.emplace(policy, policy_numbers_.size());
  }

  format::Settings settings() {
    format::Settings settings{
        .address = str(table_.address),
        .hostless_set = kAbsent,
        .semantics = static_cast<uint8_t>(std::ranges::find(format::kSemantics, table_.semantics) -
                                          format::kSemantics.begin())};
    for (uint32_t index = 0; index < table_.sets.size(); ++index) {
      const HostKind kind = table_.sets[index].kind;
      if (kind == HostKind::kAny && !details_) settings.hostless_set = index;
      if (kind == HostKind::kSuffix || kind == HostKind::kPrefix) settings.has_wide_wildcards = 1;
    }
    return settings;
  }

  format::Set record(const Set& set) {
    const size_t first_route = routes_.size();
    for (const Route& route : set.routes) routes_.push_back(record(route));
    const size_t first_dispatch = dispatches_.size();
    details_ ? add_candidates(set) : add_method_classes(set);
    return {str(set.host), range_from(first_route, routes_.size()),
            range_from(first_dispatch, dispatches_.size()), set.kind};
  }

  void add_method_classes(const Set& set) {
    for (const std::string_view method : method_classes(set)) {
      dispatches_.push_back({.method = str(method)});
      inputs_.push_back(patterns_for(set, method));
    }
  }

  // The method is then a condition like any other, so one automaton serves them all.
  void add_candidates(const Set& set) {
    dispatches_.push_back({.method = str("")});
    MatcherInput& patterns = inputs_.emplace_back();
    std::vector<bool>& conditional = conditional_.emplace_back();
    for (const Route& route : set.routes) {
      patterns.push_back(&route.pattern);
      conditional.push_back(!route.conditions.empty());
    }
  }

  format::Route record(const Route& route) {
    const Action& action = table_.actions[route.action];
    const auto [status, note] = answer_of(action);
    return {.backend = backend_of(action).value_or(kAbsent),
            .policy = policy_numbers_.at(policy_of(table_, route)),
            .origin = route.origin,
            .status = status,
            .kind = route.pattern.kind,
            .after = static_cast<Criterion>(route.after),
            .pattern = str(route.pattern.text),
            .methods = str(join(methods_of(route.conditions), ",")),
            .note = str(note),
            .path = str(route.path),
            .field = str(route.field),
            .line = route.place.line,
            .column = route.place.column,
            .length = route.place.length};
  }

  format::Origin record(const Origin& origin) {
    return {
        str(origin.kind), str(origin.name_space),      str(origin.name),           str(origin.file),
        origin.line,      origin.priority.has_value(), origin.priority.value_or(0)};
  }

  format::Policy record(const PolicyValues& policy) {
    return {.path_prefix = str(policy.path_prefix),
            .host = str(policy.host),
            .retries = policy.retries,
            .connect_timeout_ms = policy.connect_timeout_ms,
            .write_timeout_ms = policy.write_timeout_ms,
            .read_timeout_ms = policy.read_timeout_ms,
            .strip_path = policy.strip_path,
            .https_only = policy.https_only};
  }

  format::Backend record(const Backend& backend) {
    return {str(backend.name_space), str(backend.name), str(backend.port), {},
            backend.protocol,        backend.source};
  }

  format::Certificate record(const Certificate& certificate) {
    return {str(certificate.host), str(certificate.name_space), str(certificate.secret),
            certificate.origin};
  }

  format::Stream record(const Stream& stream) {
    return {str(stream.host),    str(stream.secret), stream.backend.value_or(kAbsent),
            stream.origin,       stream.place.line,  stream.place.column,
            stream.place.length, stream.port,        stream.mode};
  }

  // Stores each matcher once, and returns them in the order stored.
  std::vector<const Matcher*> add_automata(
      const std::vector<std::shared_ptr<const Matcher>>& matchers) {
    std::vector<const Matcher*> distinct;
    std::unordered_map<const Matcher*, uint32_t> numbers;
    std::vector<uint32_t> route_counts;
    const auto number = [&](const std::shared_ptr<const Matcher>& matcher, size_t route_count) {
      if (!matcher) return kAbsent;
      const auto [entry, added] = numbers.try_emplace(matcher.get(), distinct.size());
      if (added) {
        distinct.push_back(matcher.get());
        route_counts.push_back(route_count);
      }
      return entry->second;
    };
    for (size_t i = 0; i < matchers.size(); ++i) {
      const Matcher& matcher = *matchers[i];
      dispatches_[i].automaton = number(matchers[i], inputs_[i].size());
      draft_.fallback_routes +=
          matcher.finder ? std::ranges::count(matcher.own, nullptr) : matcher.fallback.size();
    }
    std::vector<format::Automaton> automata;
    std::vector<format::Prefilter> prefilters;
    std::vector<format::Filtered> filtered;
    std::vector<uint32_t> fallbacks;
    std::string tables;
    while (automata.size() < distinct.size()) {  // A prefilter adds more.
      const Matcher& matcher = *distinct[automata.size()];
      for (size_t i = 0; i < matcher.filtered.size(); ++i) {
        filtered.push_back(
            {matcher.filtered[i].route, number(matcher.own[i], 1), matcher.filtered[i].next});
      }
      prefilters.push_back(
          {number(matcher.finder, matcher.filtered.size()),
           range_from(filtered.size() - matcher.filtered.size(), filtered.size())});
      draft_.awaits_code |= matcher.uncompiled != nullptr;
      if (details_) details_->candidates.push_back(matcher.candidates);
      const size_t table_start = pad_to(tables, format::kSectionAlignment);
      tables += matcher.table;
      fallbacks.insert(fallbacks.end(), matcher.fallback.begin(), matcher.fallback.end());
      automata.push_back({range_from(table_start, tables.size()),
                          range_from(fallbacks.size() - matcher.fallback.size(), fallbacks.size()),
                          route_counts[automata.size()]});
    }
    add(SectionKind::kDispatches, dispatches_);
    add(SectionKind::kAutomata, automata);
    add(SectionKind::kFallbacks, fallbacks);
    add(SectionKind::kTables, std::move(tables));
    if (!filtered.empty()) {
      add(SectionKind::kPrefilters, prefilters);
      add(SectionKind::kFiltered, filtered);
    }
    return distinct;
  }

  void add_code(Target target, const std::vector<const Matcher*>& matchers) {
    std::vector<uint32_t> entries;
    std::string code;
    for (const Matcher* matcher : matchers) {
      const auto found = matcher->code.find(target);
      if (found == matcher->code.end()) {
        entries.push_back(kAbsent);
        ++draft_.matchers_without_code;
        continue;
      }
      entries.push_back(pad_to(code, kCodeAlignment));
      code += found->second.bytes;
    }
    add(SectionKind::kEntries, entries, target);
    add(SectionKind::kCode, std::move(code), target);
  }

  const Table& table_;
  const MatcherOptions& options_;
  StringPool strings_;
  Draft draft_;
  std::vector<PolicyValues> policies_;
  std::map<PolicyValues, uint32_t> policy_numbers_;
  std::vector<format::Route> routes_;
  std::vector<format::Dispatch> dispatches_;
  std::vector<MatcherInput> inputs_;            // One for each dispatch.
  std::vector<std::vector<bool>> conditional_;  // Likewise, but only with details.
  std::optional<Details> details_;
};

}  // namespace

Result<Draft> link_draft(const Table& table, const MatcherOptions& options) {
  if (const auto served = check_features(table); !served) return fail(served);
  return ArtifactWriter(table, options).run();
}

Result<Linked> link_artifact(const Table& table, const MatcherOptions& options) {
  const auto draft = link_draft(table, options);
  auto bytes = draft ? draft->finish(addresses_of(table)) : fail(draft);
  if (!bytes) return fail(bytes);
  return Linked{std::move(*bytes), draft->fallback_routes, draft->matchers_without_code,
                draft->awaits_code};
}

}  // namespace minke::link
