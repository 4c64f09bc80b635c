#include <utility>

#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

struct Offer {
  const SecretUse* use = nullptr;
  const routes::Field* host = nullptr;
};

bool is_same_certificate(const SecretUse& a, const SecretUse& b) {
  if (a.holder().name_space == b.holder().name_space && a.name->value == b.name->value) return true;
  return a.secret != nullptr && b.secret != nullptr && a.secret->certificate &&
         a.secret->certificate == b.secret->certificate;
}

void report_second_secret(const Gateway& gateway, const Offer& first, const Offer& second,
                          Report& report) {
  const std::string& host = second.host->value;
  Problem& problem = report.add(
      second.use->holder(), *second.use->name,
      fmt::format("{} has two Secrets", host.empty() ? "the default certificate" : host));
  problem.involved = {&first.use->holder()};
  problem.notes = {fmt::format("{} names {}{}", cite(first.use->holder(), first.use->name->span),
                               quote(first.use->name->value),
                               gateway.controller == Controller::kMinke
                                   ? ", and comes first, so this one is not used"
                                   : "")};
  problem.fix = "name one Secret for the host";
  const bool both_seen = first.use->secret != nullptr && second.use->secret != nullptr;
  if (first.use->name->value == second.use->name->value && !both_seen)
    problem.severity = Severity::kNote;
}

void check_competing_secrets(const Gateway& gateway, Report& report) {
  std::unordered_map<std::string_view, Offer> offers;
  for (const SecretUse& use : gateway.secrets()) {
    if (use.holder().invalid || use.declaration->stream) continue;
    const bool ours = gateway.is_ours(*use.declaration);
    bool reported = false;
    for (const routes::Field* host : use.hosts) {
      // Other controllers choose among the Secrets of entries with no hosts by their certificates.
      if (!ours && !host->path.starts_with("spec.tls")) continue;
      if (!gateway.options.host_owners.allows(host->value, use.holder().name_space)) continue;
      const Offer& first = offers.emplace(host->value, Offer{&use, host}).first->second;
      if (is_same_certificate(*first.use, use) || std::exchange(reported, true)) continue;
      report_second_secret(gateway, first, {&use, host}, report);
    }
  }
}

}  // namespace

extern const Rule kCompetingSecrets{
    .name = "competing-secrets",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .reach = Reach::kServing,
    .summary = "one host has two Secrets",
    .help =
        R"(A host has one certificate. Under minke it is that of the first object in order, and the other
is never shown. Name the Secret in one object only: it serves the host for all of them.

Two Secrets in the input that hold the same certificate get no finding. Two of one name in
different namespaces are likely copies, and get a note.)",
    .check_gateway = check_competing_secrets,
};

}  // namespace minke::lint
