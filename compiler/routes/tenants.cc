#include "compiler/routes/tenants.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "compiler/prove/overlap.h"
#include "compiler/prove/stems.h"
#include "compiler/routes/order.h"
#include "compiler/routes/secrets.h"
#include "runtime/model/acme.h"

namespace minke::routes {
namespace {

// In the units of prove::comparison_cost. Past it, an object's contested paths are left out.
constexpr size_t kMaxComparisonCost = 5'000'000;

bool must_yield(const Declaration& younger, const Declaration& older, std::string_view host,
                const HostOwners& owners) {
  const manifest::Object &a = *younger.object, &b = *older.object;
  return !b.created.empty() && b.created < a.created && a.name_space != b.name_space &&
         !owners.names_both(host, a.name_space, b.name_space);
}

bool spans_dated_namespaces(const auto& items, auto declaration_of) {
  const manifest::Object* first = nullptr;
  for (const auto& item : items) {
    const manifest::Object* object = declaration_of(item)->object;
    if (object->created.empty()) continue;
    if (first == nullptr) first = object;
    if (first->name_space != object->name_space) return true;
  }
  return false;
}

bool share_a_method(const Route& a, const Route& b) {
  const std::span<const std::string> methods = methods_of(a.conditions);
  return methods.empty() ||
         std::ranges::any_of(methods, [&](const std::string& method) { return b.takes(method); });
}

// Judges one set's routes from the oldest object to the youngest. A route that is left out holds
// nothing against later ones.
class PathJudge {
 public:
  PathJudge(Set& set, const std::vector<const Declaration*>& origins, const HostOwners& owners,
            std::vector<size_t>& spent)
      : set_(set), origins_(origins), owners_(owners), spent_(spent) {
    for (const Route& route : set.routes) {
      Pattern& pattern = patterns_.emplace_back(route.pattern);
      // A solver means the dot of ".well-known" as a dot.
      if (pattern.kind == MatchKind::kRegex && is_acme_challenge(pattern))
        pattern.kind = MatchKind::kStringPrefix;
    }
  }

  void run(std::vector<Takeover>& takeovers) {
    std::vector<uint32_t> by_age(set_.routes.size());
    std::iota(by_age.begin(), by_age.end(), 0);
    std::ranges::stable_sort(by_age, {}, [&](uint32_t route) {
      return std::pair(std::string_view(owner(route).object->created), set_.routes[route].origin);
    });
    for (auto first = by_age.begin(); first != by_age.end();) {
      const auto last = std::find_if(
          first, by_age.end(), [&](uint32_t route) { return &owner(route) != &owner(*first); });
      judge_object({first, last}, takeovers);
      first = last;
    }
    if (!left_out_.empty())
      erase_routes(set_.routes, [&](const Route& route) { return is_left_out(route); });
  }

 private:
  const Declaration& owner(uint32_t route) const { return *origins_[set_.routes[route].origin]; }

  bool is_left_out(const Route& route) const {
    return left_out_.contains({route.origin, route.field});
  }

  void judge_object(std::span<const uint32_t> routes, std::vector<Takeover>& takeovers) {
    if (owner(routes[0]).object->created.empty()) return;
    for (const uint32_t number : routes) {
      const Route& route = set_.routes[number];
      const auto victim = is_left_out(route) ? std::nullopt : find_victim(number);
      if (!victim) continue;
      left_out_.emplace(route.origin, route.field);
      takeovers.push_back({Takeover::Of::kPath, &owner(number), written_at(route), &owner(*victim),
                           written_at(set_.routes[*victim]), set_.host,
                           spent_[route.origin] <= kMaxComparisonCost});
    }
    for (const uint32_t number : routes) {
      if (!is_left_out(set_.routes[number]))
        older_[prove::stem_of(patterns_[number])].push_back(number);
    }
  }

  // Two patterns share a path only if the stem of one starts with that of the other.
  std::optional<uint32_t> find_victim(uint32_t route) {
    const std::string_view stem = prove::stem_of(patterns_[route]);
    const auto robbed = [&](uint32_t other) { return takes_from(route, other); };
    for (size_t length = 0; length < stem.size(); ++length) {
      const auto found = older_.find(stem.substr(0, length));
      if (found == older_.end()) continue;
      if (const auto at = std::ranges::find_if(found->second, robbed); at != found->second.end())
        return *at;
    }
    for (auto found = older_.lower_bound(stem);
         found != older_.end() && found->first.starts_with(stem); ++found) {
      if (const auto at = std::ranges::find_if(found->second, robbed); at != found->second.end())
        return *at;
    }
    return std::nullopt;
  }

  bool takes_from(uint32_t route, uint32_t other) {
    if (other < route || !must_yield(owner(route), owner(other), set_.host, owners_) ||
        !share_a_method(set_.routes[route], set_.routes[other]))
      return false;
    const Pattern &own = patterns_[route], &theirs = patterns_[other];
    // A solver means one path, though it may write a prefix. Else a regex such as /.*\.php, which
    // matches some longer path, would stop every certificate of its host.
    if (is_acme_challenge(own) && theirs.kind == MatchKind::kRegex &&
        !theirs.text.contains("acme-challenge"))
      return false;
    size_t& spent = spent_[set_.routes[route].origin];
    if (spent <= kMaxComparisonCost) spent += prove::comparison_cost(own, theirs);
    if (spent > kMaxComparisonCost) return true;
    const prove::Overlap overlap = prove::compare_patterns(own, theirs);
    // A plain path is tried as an exact one first, but what was written is a prefix.
    if (overlap == prove::Overlap::kNarrower && own.kind == MatchKind::kExact &&
        owner(route).ordering == Ordering::kRegexesFirst) {
      return prove::compare_patterns({MatchKind::kStringPrefix, own.text}, theirs) != overlap;
    }
    return overlap == prove::Overlap::kOther;
  }

  Set& set_;
  const std::vector<const Declaration*>& origins_;
  const HostOwners& owners_;
  std::vector<size_t>& spent_;                               // By origin.
  std::vector<Pattern> patterns_;                            // By route.
  std::map<std::string_view, std::vector<uint32_t>> older_;  // By stem.
  std::set<std::pair<uint32_t, std::string>> left_out_;      // Origins and fields.
};

// Takes objects from the oldest to the youngest, and notes who uses each name and how.
class NameJudge {
 public:
  NameJudge(const Catalog& catalog, const HostOwners& owners)
      : catalog_(catalog), owners_(owners) {}

  std::vector<Takeover> takeovers;

  void add(const Declaration& object) {
    for (const TlsRule& rule : object.tls) {
      for (const Written* host : hosts_of(rule, object)) add_certificate({&object, host, &rule});
    }
    if (object.stream) add_stream({&object, &object.stream->listens_on});
    for (const HostRule& host : object.hosts) {
      const Use use{&object, &host.name};
      if (may_use(use)) hold(routes_, use);
    }
  }

 private:
  struct Use {
    const Declaration* object = nullptr;
    const Written* name = nullptr;
    const TlsRule* tls = nullptr;

    const std::string& name_space() const { return object->object->name_space; }
    std::string host() const { return canonical_host(name->value); }
  };
  using Holders = std::unordered_map<std::string, std::vector<Use>>;

  bool may_use(const Use& use) const { return owners_.allows(use.name->value, use.name_space()); }

  const manifest::Secret* secret_of(const Use& use) const {
    return catalog_.secret(use.name_space(), use.tls->secret.value);
  }

  // The oldest use by each namespace stands for its others, which keeps the lists short.
  static void hold(Holders& holders, const Use& use) {
    std::vector<Use>& uses = holders[use.host()];
    const bool known = std::ranges::any_of(uses, [&](const Use& other) {
      return other.name_space() == use.name_space() &&
             (use.tls == nullptr || other.tls->secret.value == use.tls->secret.value);
    });
    if (!known) uses.push_back(use);
  }

  const Use* older_use(const Holders& holders, const std::string& name, const Use& use) const {
    const auto found = holders.find(name);
    if (found == holders.end()) return nullptr;
    const auto older = std::ranges::find_if(found->second, [&](const Use& other) {
      return must_yield(*use.object, *other.object, use.name->value, owners_) &&
             (use.tls == nullptr || other.tls == nullptr || would_replace(use, other));
    });
    return older != found->second.end() ? &*older : nullptr;
  }

  // A copy of the same certificate replaces nothing, and nor does a working one a missing one. An
  // entry that names no Secret has chosen the gateway's default.
  bool would_replace(const Use& use, const Use& older) const {
    const manifest::Secret *own = secret_of(use), *theirs = secret_of(older);
    if (older.tls->secret.value.empty() || !is_servable(own)) return true;
    return is_servable(theirs) && own->certificate != theirs->certificate;
  }

  void add_certificate(const Use& use) {
    if (!may_use(use)) return;
    const std::string host = use.host();
    const Use* older = older_use(streams_, host, use);
    if (older == nullptr) older = older_use(certificates_, host, use);
    // An older host may be served with a wildcard's certificate, or with the one for any name.
    if (older == nullptr && older_use(routes_, host, use) != nullptr) {
      older = older_use(certificates_, wildcard_for(host), use);
      if (older == nullptr) older = older_use(certificates_, "", use);
    }
    if (older == nullptr) return hold(certificates_, use);
    if (!use.tls->secret.value.empty()) refuse(Takeover::Of::kCertificate, use, *older);
  }

  // A stream takes every TLS connection for its name, before any route is tried.
  void add_stream(const Use& use) {
    if (!may_use(use) || use.name->value.empty()) return;
    for (const Holders* holders : {&streams_, &certificates_, &routes_}) {
      if (holders != &streams_ && use.object->stream->mode == StreamMode::kTcp) break;
      if (const Use* older = older_use(*holders, use.host(), use))
        return refuse(Takeover::Of::kStream, use, *older);
    }
    hold(streams_, use);
  }

  void refuse(Takeover::Of of, const Use& use, const Use& older) {
    takeovers.push_back({of, use.object, *use.name, older.object, *older.name, use.host()});
  }

  const Catalog& catalog_;
  const HostOwners& owners_;
  Holders routes_, certificates_, streams_;
};

}  // namespace

std::vector<Takeover> leave_out_taken_paths(std::vector<Set>& sets,
                                            const std::vector<const Declaration*>& origins,
                                            const HostOwners& owners) {
  std::vector<Takeover> takeovers;
  std::vector<size_t> spent(origins.size());
  for (Set& set : sets) {
    if (spans_dated_namespaces(set.routes,
                               [&](const Route& route) { return origins[route.origin]; }))
      PathJudge(set, origins, owners, spent).run(takeovers);
  }
  return takeovers;
}

TakenNames::TakenNames(const std::vector<const Declaration*>& declarations, const Catalog& catalog,
                       const HostOwners& owners) {
  const auto uses_names = [](const Declaration* d) { return !d->tls.empty() || d->stream; };
  if (std::ranges::none_of(declarations, uses_names) ||
      !spans_dated_namespaces(declarations, std::identity()))
    return;
  std::vector<const Declaration*> by_age = declarations;
  std::ranges::stable_sort(
      by_age, {}, [](const Declaration* d) { return std::string_view(d->object->created); });
  NameJudge judge(catalog, owners);
  for (const Declaration* declaration : by_age) judge.add(*declaration);
  takeovers_ = std::move(judge.takeovers);
  for (const Takeover& takeover : takeovers_) barred_.emplace(takeover.younger, takeover.host);
}

std::vector<const Written*> hosts_of(const TlsRule& rule, const Declaration& declaration) {
  std::vector<const Written*> hosts;
  hosts.reserve(rule.hosts.empty() ? declaration.hosts.size() : rule.hosts.size());
  for (const Written& host : rule.hosts) hosts.push_back(&host);
  if (!rule.hosts.empty()) return hosts;
  for (const HostRule& host : declaration.hosts) hosts.push_back(&host.name);
  return hosts;
}

}  // namespace minke::routes
