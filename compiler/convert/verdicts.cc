// A difference counts against the objects whose routes it concerns. If it concerns none, it counts
// against all objects of its host, or else against all.
#include "compiler/convert/verdicts.h"

#include <algorithm>

#include "compiler/convert/unseen.h"
#include "compiler/diag/excerpt.h"

namespace minke::convert {
namespace {

constexpr std::string_view kUnproven = "unproven";

void add_evidence(std::string_view cause, const Evidence& more, Causes& causes) {
  constexpr size_t kMostReasons = 20;
  auto found = causes.find(cause);
  if (found == causes.end()) found = causes.emplace(cause, Evidence()).first;
  Evidence& evidence = found->second;
  evidence.is_accepted &= more.is_accepted;
  if (evidence.reasons.size() < kMostReasons)
    evidence.reasons.insert(more.reasons.begin(), more.reasons.end());
  if (evidence.change != nullptr) return;
  evidence.proof = more.proof;
  evidence.subject = more.subject;
  evidence.change = more.change;
}

void add_causes(const Causes& more, Causes& causes) {
  for (const auto& [cause, evidence] : more) add_evidence(cause, evidence, causes);
}

std::string setting_text(const compare::SettingChange& change) {
  const auto shown = [](const std::optional<std::string>& value) {
    return value ? std::string(first_characters(*value, 60)) : "none";
  };
  return change.after ? fmt::format("{}: {} -> {}", change.setting, shown(change.before),
                                    shown(change.after))
                      : fmt::format("left out: {}: {}", change.setting, shown(change.before));
}

class Judge {
 public:
  Judge(const compare::Compared& proof, const Record& record, const std::set<std::string>& accepted)
      : proof_(proof),
        source_(*proof.before),
        record_(record),
        accepted_(accepted),
        own_(source_.table.origins.size()) {
    for (uint32_t origin = 0; origin < source_.selected.size(); ++origin) {
      origins_.emplace(source_.table.origins[origin].id(), origin);
      for (const routes::HostRule& host : source_.selected[origin]->hosts)
        hosts_[host.name.value].members.insert(origin);
    }
    for (const Set& set : source_.table.sets) {
      for (const Route& route : set.routes) {
        if (!route.is_built_in()) hosts_[set.host].members.insert(route.origin);
      }
    }
    for (const Certificate& certificate : source_.table.certificates)
      hosts_[certificate.host].members.insert(certificate.origin);
  }

  std::vector<ObjectVerdict> run() {
    for (const Gap& gap : record_.gaps)
      add_evidence(gap.cause, reason(gap.cause, gap.text), own_[gap.origin]);
    for (const std::string& unseen : unseen_inputs(source_))
      add_evidence(kUnproven, {{unseen}, false}, everyone_);
    for (const prove::Subject& subject : proof_.diff.subjects) {
      for (const prove::Change& change : subject.changes) add_change(subject, change);
      for (const prove::Doubt& doubt : subject.doubts) add_doubt(subject, doubt);
    }
    for (const compare::SettingChange& change : proof_.settings) add_setting(change);
    for (const auto& [name, host] : hosts_) {
      for (const uint32_t origin : host.members) add_causes(host.causes, own_[origin]);
    }
    for (const auto& [canary, primaries] : record_.primaries) {
      for (const uint32_t primary : primaries) add_causes(own_[primary], own_[canary]);
    }
    std::vector<ObjectVerdict> verdicts;
    verdicts.reserve(source_.selected.size());
    for (uint32_t origin = 0; origin < source_.selected.size(); ++origin)
      verdicts.push_back(verdict_on(origin));
    return verdicts;
  }

 private:
  struct HostCauses {
    std::set<uint32_t> members;
    Causes causes;
  };

  Evidence reason(std::string_view cause, std::string text) const {
    return {{std::move(text)}, accepted_.contains(std::string(cause))};
  }

  Causes& causes_of_host(const std::string& name) {
    const auto found = hosts_.find(name);
    return !name.empty() && found != hosts_.end() ? found->second.causes : everyone_;
  }

  // Nothing for an object that was there before.
  std::optional<uint32_t> written_for(uint32_t new_origin) const {
    const auto found = record_.written.find(proof_.after->table.origins[new_origin].id());
    return found != record_.written.end() ? std::optional(found->second) : std::nullopt;
  }

  std::set<uint32_t> owners_of(const Route* before, const Route* after) const {
    std::set<uint32_t> owners;
    if (before != nullptr && !before->is_built_in()) owners.insert(before->origin);
    if (after != nullptr) owners.insert(written_for(after->origin).value_or(kSharedOrigin));
    owners.erase(kSharedOrigin);
    return owners;
  }

  // A path that had to be closed is told by why it was.
  std::string_view cause_for(uint32_t origin, const prove::Change& change) const {
    const auto gap = record_.gaps.lower_bound({origin});
    const bool is_closed = change.after.status == 500 && gap != record_.gaps.end() &&
                           gap->origin == origin && change.cause > prove::Cause::kLetterCase;
    return is_closed ? gap->cause : name_of(change.cause);
  }

  void add_change(const prove::Subject& subject, const prove::Change& change) {
    const std::string_view cause = name_of(change.cause);
    const Evidence evidence{{}, accepted_.contains(std::string(cause)), &proof_, &subject, &change};
    if (subject.kind == prove::Subject::Kind::kDottedPaths)
      return add_evidence(cause, evidence, everyone_);
    std::set<uint32_t> owners = owners_of(change.before.route, change.after.route);
    if (change.before.stream != nullptr) owners.insert(change.before.stream->origin);
    for (const uint32_t origin : owners)
      add_evidence(cause_for(origin, change), evidence, own_[origin]);
    if (!owners.empty()) return;
    // A Gateway that exists has routes of its own, for other hosts.
    const std::string& host = subject.name.empty() ? change.example.authority : subject.name;
    const bool is_foreign =
        change.after.stream != nullptr
            ? !written_for(change.after.stream->origin)
            : change.after.route != nullptr && !written_for(change.after.route->origin);
    if (!is_foreign || hosts_.contains(host)) add_evidence(cause, evidence, causes_of_host(host));
  }

  void add_doubt(const prove::Subject& subject, const prove::Doubt& doubt) {
    const Evidence evidence{{doubt.reason}, false};
    const std::set<uint32_t> owners = owners_of(doubt.before, doubt.after);
    for (const uint32_t origin : owners) add_evidence(kUnproven, evidence, own_[origin]);
    // Where it is not even known which requests a route takes, its neighbours' are in doubt too.
    const bool is_confined =
        doubt.before != nullptr && doubt.before->unknown.empty() &&
        (doubt.after != nullptr ||
         std::holds_alternative<Unknown>(source_.table.actions[doubt.before->action]));
    const bool is_foreign = owners.empty() && doubt.after != nullptr &&
                            !hosts_.contains(subject.name) && !hosts_.contains("");
    if (!is_confined && !is_foreign)
      add_evidence(kUnproven, evidence, causes_of_host(subject.name));
  }

  void add_setting(const compare::SettingChange& change) {
    const Evidence evidence = reason(change.cause, setting_text(change));
    const auto own = origins_.find(change.object);
    const auto written = record_.written.find(change.object);
    // One object names a certificate, and every object of its host is served with it.
    if (change.cause == routes::cause::kCertificate && !change.host.empty() &&
        hosts_.contains(change.host)) {
      add_evidence(change.cause, evidence, causes_of_host(change.host));
      return;
    }
    if (own != origins_.end()) {
      add_evidence(change.cause, evidence, own_[own->second]);
    } else if (const auto users = record_.users.find(change.object);
               users != record_.users.end() && !change.object.empty() && !change.host.empty()) {
      for (const uint32_t origin : users->second)
        add_evidence(change.cause, evidence, own_[origin]);
    } else if (written != record_.written.end() && written->second != kSharedOrigin) {
      add_evidence(change.cause, evidence, own_[written->second]);
    } else if (change.host.empty() || hosts_.contains(change.host)) {
      add_evidence(change.cause, evidence, causes_of_host(change.host));
    }
  }

  ObjectVerdict verdict_on(uint32_t origin) {
    ObjectVerdict verdict{source_.table.origins[origin].id(), ObjectVerdict::Kind::kBlocked};
    if (const auto block = record_.blocks.find(origin); block != record_.blocks.end()) {
      for (const Gap& gap : block->second)
        add_evidence(gap.cause, {{gap.text}, false}, verdict.causes);
      return verdict;
    }
    verdict.causes = std::move(own_[origin]);
    add_causes(everyone_, verdict.causes);
    if (source_.left_out.contains(source_.selected[origin]->object))
      add_evidence(kUnproven, {{"its controller leaves it out, or a part of it"}, false},
                   verdict.causes);
    const bool is_same =
        std::ranges::all_of(verdict.causes, [](const auto& one) { return one.second.is_accepted; });
    verdict.kind = is_same ? ObjectVerdict::Kind::kSame : ObjectVerdict::Kind::kDiffers;
    return verdict;
  }

  const compare::Compared& proof_;
  const driver::Build& source_;
  const Record& record_;
  const std::set<std::string>& accepted_;
  std::unordered_map<std::string, uint32_t> origins_;
  std::vector<Causes> own_;
  std::map<std::string, HostCauses> hosts_;
  Causes everyone_;
};

}  // namespace

std::vector<ObjectVerdict> judge(const compare::Compared& proof, const Record& record,
                                 const std::set<std::string>& accepted) {
  return Judge(proof, record, accepted).run();
}

}  // namespace minke::convert
