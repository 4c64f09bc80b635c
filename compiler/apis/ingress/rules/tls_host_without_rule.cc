#include <algorithm>
#include <unordered_set>

#include "compiler/lint/routing/classless_hosts.h"
#include "compiler/lint/rule.h"
#include "compiler/objects/field.h"
#include "compiler/routes/vendors.h"

namespace minke::lint {
namespace {

class ServedHosts {
 public:
  explicit ServedHosts(const Routing& routing) {
    for (const routes::Declaration* declaration : routing.declarations) {
      for (const routes::HostRule& host : declaration->hosts) {
        add(host.name.value);
        if (host.kind == HostKind::kSuffix || host.kind == HostKind::kPrefix)
          wide_.insert(host.name.value);
      }
    }
    for (const std::string_view host : classless_hosts(routing)) add(host);
  }

  bool includes(const std::string& host) const {
    if (host.starts_with('*')) return wildcards_.contains(host);
    // Kong's wildcards stand for several labels.
    for (size_t dot = 0; (dot = host.find('.', dot + 1)) != std::string::npos;) {
      if (wide_.contains("*" + host.substr(dot)) || wide_.contains(host.substr(0, dot) + ".*"))
        return true;
    }
    return names_.contains(host) || names_.contains(routes::wildcard_for(host));
  }

 private:
  void add(std::string_view host) {
    if (names_.insert(host).second) wildcards_.insert(routes::wildcard_for(host));
  }

  std::unordered_set<std::string_view> names_;
  std::unordered_set<std::string_view> wide_;
  std::unordered_set<std::string> wildcards_;  // That would cover one of the names.
};

bool may_serve_any_host(const Routing& routing, const routes::Declaration& declaration) {
  if (std::ranges::any_of(declaration.hosts,
                          [](const auto& host) { return host.kind == HostKind::kAny; }))
    return true;
  if (routing.controller.model == routes::Controller::Model::kModelled) {
    return routes::has_foreign_annotation(*declaration.object, routing.controller.host_annotations);
  }
  return !routing.is_ours(declaration) &&
         (declaration.default_backend || !routing.is_understood(declaration));
}

void report_tls_host(const routes::Declaration& declaration, const routes::Written& host,
                     Report& report) {
  constexpr size_t kMostCandidates = 50;
  std::vector<std::string_view> ruled;
  for (size_t i = 0; i < std::min(declaration.hosts.size(), kMostCandidates); ++i)
    ruled.push_back(declaration.hosts[i].name.value);
  report.add(*declaration.object, host, fmt::format("the TLS host {} has no rule", host.value))
      .notes = manifest::did_you_mean(host.value, ruled);
}

void check_tls_host_without_rule(const Routing& routing, Report& report) {
  const ServedHosts served(routing);
  for (const routes::Declaration* declaration : routing.declarations) {
    if (declaration->object->kind != "Ingress" || declaration->object->invalid) continue;
    if (declaration->tls.empty() || may_serve_any_host(routing, *declaration)) continue;
    for (const routes::TlsRule& rule : declaration->tls) {
      for (const routes::Written& host : rule.hosts) {
        // Some controllers make the certificate themselves, and take its name from here.
        const bool is_up_to_controller =
            routing.controller.model == routes::Controller::Model::kSpecOnly &&
            (rule.secret.value.empty() || !host.value.contains('.'));
        if (is_up_to_controller) continue;
        if (!served.includes(host.value)) report_tls_host(*declaration, host, report);
      }
    }
  }
}

}  // namespace

extern const Rule kTlsHostWithoutRule{
    .name = "tls-host-without-rule",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a TLS entry names a host that no rule serves",
    .help =
        R"(The host gets a certificate, but no object of its class has a rule for it. Often the host is
spelt differently in `spec.tls` and in `spec.rules`, and the one that is served has no
certificate.)",
    .check_routing = check_tls_host_without_rule,
};

}  // namespace minke::lint
