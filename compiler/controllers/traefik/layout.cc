#include "compiler/controllers/traefik/layout.h"

#include <algorithm>
#include <numeric>

#include "compiler/controllers/traefik/annotations.h"
#include "compiler/prove/stems.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::traefik {
namespace {

// Many routers of one priority may all overlap, and each pair would be a route.
constexpr size_t kMaxRivals = 8;

struct Placement {
  uint32_t listener = 0;
  std::string scheme;  // Empty: both.
  std::string doubt;
};

bool is_on(const Router& router, const EntryPoint& entry, const Options& options) {
  if (!router.entry_points.empty()) return std::ranges::count(router.entry_points, entry.name) > 0;
  return entry.as_default || std::ranges::none_of(options.entry_points, &EntryPoint::as_default);
}

bool serves_scheme(const Router& router, const EntryPoint& entry, bool https) {
  if (entry.tls) return https;
  return router.tls == Router::Tls::kBoth || (router.tls == Router::Tls::kYes) == https;
}

std::string doubt_about_entry_points(const Router& router, const Options& options) {
  for (const std::string& name : router.entry_points) {
    if (!options.entry_points_are_given &&
        std::ranges::count(options.entry_points, name, &EntryPoint::name) == 0)
      return fmt::format("the port of the entry point {} is not known; give it in .minke.yaml",
                         name);
  }
  return "";
}

std::vector<Placement> placements_of(const Router& router, const Options& options) {
  std::vector<Placement> placements;
  const auto add = [&](Placement placement) {
    Placement* last = placements.empty() ? nullptr : &placements.back();
    if (last != nullptr && last->listener == placement.listener && last->doubt == placement.doubt) {
      last->scheme.clear();
    } else {
      placements.push_back(std::move(placement));
    }
  };
  const std::string doubt = doubt_about_entry_points(router, options);
  for (const bool https : {false, true}) {
    const EntryPoint& entry = options.entry_points[https ? 1 : 0];
    const bool is_sure = is_on(router, entry, options);
    if ((is_sure || !doubt.empty()) && serves_scheme(router, entry, https))
      add({0, https ? "https" : "http", is_sure ? "" : doubt});
  }
  uint32_t listener = 0;
  for (const EntryPoint* entry : other_listeners(options)) {
    ++listener;
    for (const bool https : {false, true}) {
      if (is_on(router, *entry, options) && serves_scheme(router, *entry, https))
        add({listener, https ? "https" : "http"});
    }
  }
  return placements;
}

// Makes one slot of the two halves of Path(`/a`) || PathPrefix(`/a/`).
bool joins_as_prefix(Slot& exact, const Slot& below) {
  const Bounds &one = exact.bounds, &other = below.bounds;
  if (one.pattern.kind != MatchKind::kExact || one.pattern.text.ends_with('/') ||
      other.pattern != Pattern{MatchKind::kStringPrefix, one.pattern.text + "/"} ||
      std::tie(one.host_kind, one.host, one.conditions, one.loose) !=
          std::tie(other.host_kind, other.host, other.conditions, other.loose)) {
    return false;
  }
  exact.bounds.pattern.kind = MatchKind::kPrefix;
  exact.terms.push_back(below.terms[0]);
  return true;
}

std::vector<Slot> slots_of(const Router& router) {
  constexpr size_t kLookBack = 4;  // A canary's choices lie between the two halves.
  std::vector<Slot> slots;
  for (const Term& term : router.rule) {
    std::optional<Bounds> bounds = bounds_of(term);
    if (!bounds) continue;
    if (router.is_default && bounds->pattern == Bounds().pattern) bounds->pattern = {};
    Slot slot{&router, std::move(*bounds), {term}, router.doubt};
    if (std::ranges::none_of(std::span(slots).last(std::min(slots.size(), kLookBack)),
                             [&](Slot& earlier) { return joins_as_prefix(earlier, slot); }))
      slots.push_back(std::move(slot));
  }
  return slots;
}

int64_t priority_of(const Slot& slot) { return slot.router->priority; }

using SetKey = std::tuple<uint32_t, std::string, HostKind>;
using SlotsBySet = std::map<SetKey, std::vector<Slot>>;

// The slots of the sets that a request is tried on after this one.
std::vector<const Slot*> wider_slots(const SlotsBySet& sets, const SetKey& key) {
  const uint32_t listener = std::get<uint32_t>(key);
  const HostKind own_kind = std::get<HostKind>(key);
  const auto& host = std::get<std::string>(key);
  std::vector<const Slot*> wider;
  const auto add = [&](HostKind kind, std::string_view end) {
    const auto found =
        sets.find({listener, kind == HostKind::kAny ? "" : "*" + std::string(end), kind});
    if (found == sets.end() || found->first == key || kind < own_kind) return false;
    for (const Slot& slot : found->second) wider.push_back(&slot);
    return false;
  };
  try_host_patterns(host, /*wide_wildcards=*/true, add);
  add(HostKind::kAny, "");
  return wider;
}

// A wider slot that beats one of the set's own must come before it, and so must all that beat that.
void add_copies(const std::vector<const Slot*>& wider, HostSlots& set) {
  std::optional<int64_t> lowest;
  for (const Slot* slot : wider) {
    const auto loses = [&](const Slot& own) {
      return priority_of(own) <= priority_of(*slot) &&
             may_share_paths(own.bounds.pattern, slot->bounds.pattern);
    };
    if ((!lowest || priority_of(*slot) < *lowest) && std::ranges::any_of(set.slots, loses))
      lowest = priority_of(*slot);
  }
  for (const Slot* slot : wider) {
    if (lowest && priority_of(*slot) >= *lowest) set.slots.emplace_back(*slot).is_copy = true;
  }
}

bool are_rivals(const Router& one, const Router& other) {
  // The router for app-root is a part of the one beside it.
  const bool is_one = one.object == other.object && one.at.path == other.at.path &&
                      one.rule_text == other.rule_text;
  return !is_one && behaviour_of(one) != behaviour_of(other);
}

// Among the slots from `begin` to `end`, which have one priority.
void find_ties(HostSlots& set, size_t begin, size_t end) {
  const auto stem = [&](size_t slot) { return prove::stem_of(set.slots[slot].bounds.pattern); };
  std::vector<size_t> by_stem(end - begin), rivals(end - begin);
  std::iota(by_stem.begin(), by_stem.end(), begin);
  std::ranges::stable_sort(by_stem, {}, stem);
  for (auto one = by_stem.begin(); one != by_stem.end(); ++one) {
    for (auto other = one + 1; other != by_stem.end() && stem(*other).starts_with(stem(*one));
         ++other) {
      const auto [first, second] = std::minmax(*one, *other);
      size_t& count = rivals[first - begin];
      if (count > kMaxRivals) continue;
      Bounds shared = set.slots[first].bounds;
      if (!intersect(shared, set.slots[second].bounds) ||
          !are_rivals(*set.slots[first].router, *set.slots[second].router))
        continue;
      set.ties.push_back(++count > kMaxRivals ? Tie{first, std::nullopt, set.slots[first].bounds}
                                              : Tie{first, second, std::move(shared)});
    }
  }
}

}  // namespace

std::vector<const EntryPoint*> other_listeners(const Options& options) {
  std::vector<const EntryPoint*> others;
  for (const EntryPoint& entry : std::span(options.entry_points).subspan(2)) {
    if (entry.port != 0) others.push_back(&entry);
  }
  return others;
}

std::string why_unheard(const Router& router, const Options& options) {
  if (!placements_of(router, options).empty()) return "";
  if (is_on(router, options.entry_points[0], options))
    return "it is a TLS router, and is not on the entry point of the port 443";
  if (is_on(router, options.entry_points[1], options))
    return "it is no TLS router, and is not on the entry point of the port 80";
  return "none of its entry points has a known port";
}

std::string behaviour_of(const Router& router) {
  std::vector<std::string> parts;
  parts.reserve(router.steps.size() + router.servers.size() + router.settings.size());
  for (const Step& step : router.steps) parts.push_back(step.written + step.forwarded_prefix);
  for (const auto& [ref, weight, scheme, passes_host] : router.servers)
    parts.push_back(
        fmt::format("{} {} {} {}", ref.key(), weight, static_cast<int>(scheme), passes_host));
  for (const auto& [name, setting] : router.settings) parts.push_back(name + "=" + setting.value);
  if (router.object == nullptr) return join(parts, "\n");
  // Those that no step stands for may differ too, such as an allow-list.
  for (const auto& [key, value] : router.object->annotations) {
    if (key.value.contains("ingress.kubernetes.io/") && !models_own_annotation(key.value) &&
        !models_nginx_annotation(key.value))
      parts.push_back(key.value + "=" + value.value);
  }
  return join(parts, "\n");
}

std::vector<HostSlots> lay_out(std::span<const Router> routers, const Options& options) {
  SlotsBySet own;
  for (const Router& router : routers) {
    if (router.removal) continue;
    const std::vector<Slot> slots = slots_of(router);
    for (const auto& [listener, scheme, doubt] : placements_of(router, options)) {
      for (Slot slot : slots) {
        if (!scheme.empty()) slot.bounds.conditions.push_back(scheme_is(scheme));
        if (slot.doubt.empty()) slot.doubt = doubt;
        const SetKey key(listener, slot.bounds.host, slot.bounds.host_kind);
        own[key].push_back(std::move(slot));
      }
    }
  }
  std::vector<HostSlots> sets;
  for (const auto& [key, slots] : own) {
    const auto& [listener, host, kind] = key;
    HostSlots& set = sets.emplace_back(HostSlots{listener, kind, host, slots});
    add_copies(wider_slots(own, key), set);
    std::ranges::stable_sort(set.slots, std::greater(), priority_of);
    for (size_t begin = 0, end = 0; begin < set.slots.size(); begin = end) {
      while (end < set.slots.size() && priority_of(set.slots[end]) == priority_of(set.slots[begin]))
        ++end;
      find_ties(set, begin, end);
    }
    std::ranges::stable_sort(set.ties, {}, &Tie::first);
  }
  return sets;
}

}  // namespace minke::traefik
