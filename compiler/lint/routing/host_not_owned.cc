#include <set>

#include "compiler/lint/rule.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

std::vector<const routes::Written*> hosts_named_by(const routes::Declaration& declaration) {
  std::vector<const routes::Written*> hosts;
  hosts.reserve(declaration.hosts.size());
  for (const routes::HostRule& host : declaration.hosts) hosts.push_back(&host.name);
  for (const routes::TlsRule& rule : declaration.tls) {
    for (const routes::Written& host : rule.hosts) hosts.push_back(&host);
  }
  if (declaration.stream && declaration.stream->mode != StreamMode::kTcp)
    hosts.push_back(&declaration.stream->listens_on);
  return hosts;
}

void check_host_not_owned(const Routing& routing, Report& report) {
  const routes::HostOwners& owners = routing.options.host_owners;
  for (const routes::Declaration* declaration : routing.declarations) {
    const manifest::Object& object = *declaration->object;
    // A listener only offers its host to the routes of others.
    if (routing.controller.semantics->has_listeners && declaration->hosts.empty()) continue;
    std::set<std::string_view> reported;
    for (const routes::Written* host : hosts_named_by(*declaration)) {
      const auto* objection = owners.objection(host->value, object.name_space);
      if (objection == nullptr || !reported.insert(host->path).second) continue;
      report
          .add(object, *host,
               fmt::format("the namespace {} may not use the host {}", object.name_space,
                           host->value))
          .notes = {fmt::format("--host-owner gives {} to {}", objection->first,
                                join(objection->second, ", "))};
    }
  }
}

}  // namespace

extern const Rule kHostNotOwned{
    .name = "host-not-owned",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kEveryCommand,
    .fallout = Fallout::kDrop,
    .summary = "a namespace uses a host that --host-owner gives to others",
    .help =
        R"(With `--host-owner HOST=NAMESPACE`, only the namespaces named may have rules, streams and
certificates for that host. With `--skip-invalid`, the others' are dropped, and their objects'
other hosts still serve.

A KongRoute's `name.*` is refused if it matches a host of a wildcard that others own, unless
`--host-owner` gives that very pattern to its namespace.

Without the flag, any selected namespace may use any host, short of a `namespace-takeover`.)",
    .check_routing = check_host_not_owned,
};

}  // namespace minke::lint
