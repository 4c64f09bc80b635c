#include <utility>

#include "compiler/lint/rule.h"
#include "compiler/routes/secrets.h"

namespace minke::lint {
namespace {

struct Offer {
  const SecretUse* use = nullptr;
  const routes::Written* host = nullptr;
};

bool is_same_certificate(const SecretUse& a, const SecretUse& b) {
  if (a.holder().name_space == b.holder().name_space && a.name->value == b.name->value) return true;
  return a.secret != nullptr && b.secret != nullptr && a.secret->certificate &&
         a.secret->certificate == b.secret->certificate;
}

void report_second_secret(const Routing& routing, const Offer& first, const Offer& second,
                          bool by_health, Report& report) {
  const std::string& host = second.host->value;
  Problem& problem = report.add(
      second.use->holder(), *second.use->name,
      fmt::format("{} has two Secrets", host.empty() ? "the default certificate" : host));
  problem.involved = {&first.use->holder()};
  problem.notes = {fmt::format("{} names {}{}", cite(first.use->holder(), first.use->name->span),
                               quote(first.use->name->value),
                               !routing.controller.is_own() ? ""
                               : by_health ? ", which works, so this one is not used"
                                           : ", and comes first, so this one is not used")};
  problem.fix = "name one Secret for the host";
  const bool both_seen = first.use->secret != nullptr && second.use->secret != nullptr;
  if (first.use->name->value == second.use->name->value && !both_seen)
    problem.severity = Severity::kNote;
}

void check_competing_secrets(const Routing& routing, Report& report) {
  if (routing.controller.semantics->has_listeners) return;  // Each listener has its own.
  std::unordered_map<std::string_view, Offer> offers;
  for (const SecretUse& use : routing.secrets()) {
    if (use.holder().invalid || use.declaration->stream) continue;
    const bool ours = routing.is_ours(*use.declaration);
    bool reported = false;
    for (const routes::Written* host : use.hosts) {
      // Other controllers choose among the Secrets of entries with no hosts by their certificates.
      if (!ours && !host->path.starts_with("spec.tls")) continue;
      if (!routing.may_use(*use.declaration, host->value)) continue;
      Offer loser{&use, host};
      Offer& winner = offers.emplace(host->value, loser).first->second;
      if (is_same_certificate(*winner.use, use)) continue;
      const bool by_health =
          ours && !routes::is_servable(winner.use->secret) && routes::is_servable(use.secret);
      if (by_health) std::swap(winner, loser);
      if (!std::exchange(reported, true))
        report_second_secret(routing, winner, loser, by_health, report);
    }
  }
}

}  // namespace

extern const Rule kCompetingSecrets{
    .name = "competing-secrets",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "one host has two Secrets",
    .help =
        R"(A host has one certificate. Under minke it is that of the first object in order whose Secret
works, and the other is never shown. Name the Secret in one object only: it serves the host for all of them.

Two Secrets in the input that hold the same certificate get no finding. Two of one name in
different namespaces are likely copies, and get a note.)",
    .check_routing = check_competing_secrets,
};

}  // namespace minke::lint
