#include <algorithm>

#include "compiler/apis/gateway/foreign_filters.h"
#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

using manifest::Unread;

void report_filters(const gateway::AnyRoute& route, Report& report) {
  for (size_t r = 0; r < route.rules.size(); ++r) {
    const gateway::Filter* filter = gateway::foreign_filter(route.rules[r]);
    if (filter == nullptr) continue;
    const std::string name = gateway::name_of_foreign(*filter);
    Problem& problem = report.add(
        route, routes::Written{name, filter->span, fmt::format("spec.rules[{}]", r)},
        fmt::format("the filter {} may restrict access, and minke would not enforce it", name));
    problem.fallout = Fallout::kDrop;  // The table closes just this rule.
    problem.fix = "guard the backend in another way, then remove the filter";
  }
}

bool guards(const Unread::Target& target, const routes::Declaration& declaration) {
  const auto is = [&](std::string_view kind, std::string_view name_space, std::string_view name) {
    return target.kind == kind && target.name_space == name_space &&
           (target.name.empty() || target.name == name);
  };
  const manifest::Object& object = *declaration.object;
  return is(object.kind, object.name_space, object.name.value) ||
         std::ranges::any_of(declaration.rule_backends, [&](const routes::BackendRef& backend) {
           return is(manifest::Service::kKind, backend.name_space, backend.name.value);
         });
}

std::vector<const manifest::Object*> objects_under(std::span<const Unread::Target> targets,
                                                   const Routing& routing) {
  std::vector<const manifest::Object*> objects;
  for (const routes::Declaration* declaration : routing.declarations) {
    if (std::ranges::any_of(targets, [&](const auto& one) { return guards(one, *declaration); }))
      objects.push_back(declaration->object);
  }
  return objects;
}

void report_policy(const Unread& policy, const Routing& routing, Report& report) {
  if (policy.guarded.empty() ||
      std::ranges::count(routing.options.ignored_annotations, policy.name) > 0)
    return;
  for (const manifest::Object* object : objects_under(policy.guarded, routing)) {
    report
        .add(*object, routes::Written{policy.name, object->name.span, "metadata.name"},
             fmt::format("{} may restrict access to it, and minke would not enforce that",
                         policy.name))
        .fix =
        "guard the backend in another way, then remove the policy or give --ignore-annotation " +
        shell_word(policy.name);
  }
}

// An invalid policy is passed over, so what it meant to encrypt would go in the clear.
void report_invalid_tls(const gateway::BackendTlsPolicy& policy, const Routing& routing,
                        Report& report) {
  std::vector<Unread::Target> targets;
  targets.reserve(policy.targets.size());
  for (const gateway::Reference& target : policy.targets)
    targets.push_back(
        {std::string(manifest::Service::kKind), policy.name_space, target.name.value});
  for (const manifest::Object* object : objects_under(targets, routing)) {
    Problem& problem =
        report.add(*object, routes::Written{policy.id(), object->name.span, "metadata.name"},
                   fmt::format("{} is invalid, so requests to its backend would not be encrypted",
                               cite(policy)));
    problem.fallout = Fallout::kClose;
    problem.fix = "mend the policy; minke lint says what is wrong with it";
  }
}

// A route names a port by its number and a policy by its name. Only the Service links the two.
void report_unknown_ports(const gateway::BackendTlsPolicy& policy, const Routing& routing,
                          Report& report) {
  const routes::Catalog& catalog = routing.input.catalog;
  for (const gateway::Reference& target : policy.targets) {
    if (catalog.is_whole() || !target.is("", manifest::Service::kKind) ||
        target.section.value.empty() ||
        catalog.service(policy.name_space, target.name.value) != nullptr)
      continue;
    const Unread::Target service{std::string(manifest::Service::kKind), policy.name_space,
                                 target.name.value};
    for (const manifest::Object* object : objects_under({&service, 1}, routing)) {
      Problem& problem = report.add(
          *object, routes::Written{policy.id(), object->name.span, "metadata.name"},
          fmt::format("{} is for the port {} of a Service that the input lacks, so requests to it "
                      "would not be encrypted",
                      cite(policy), quote(target.section.value)));
      problem.fallout = Fallout::kClose;
      problem.fix =
          fmt::format("add the Service {}/{} to the input", service.name_space, service.name);
    }
  }
}

void check_unenforced_guard(const Routing& routing, Report& report) {
  if (!gateway::is_served_by_minke(routing)) return;
  for (const gateway::AnyRoute* route : gateway::routes_of(routing)) report_filters(*route, report);
  for (const Unread& unread : routing.input.catalog.objects().unread)
    report_policy(unread, routing, report);
  for (const auto* policy : routing.input.catalog.all<gateway::BackendTlsPolicy>()) {
    (policy->invalid ? report_invalid_tls : report_unknown_ports)(*policy, routing, report);
  }
}

}  // namespace

extern const Rule kUnenforcedGuard{
    .name = "unenforced-guard",
    .group = Group::kReference,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .fallout = Fallout::kForbid,
    .summary = "a vendor's filter or policy may restrict access to a Gateway that minke serves",
    .help =
        R"(minke has no authentication, allow-lists or rate limits. Serving past an `ExtensionRef` or
`ExternalAuth` filter, or past a policy such as a SecurityPolicy, would open to everyone what was
meant to be guarded. A policy counts on the Gateway, ListenerSet, route or Service that it targets.
One that selects by labels counts on every object of that kind in its namespace.

Guard the backend in another way. Then remove the filter or the policy, or name the policy with
`--ignore-annotation KIND/NAMESPACE/NAME`. With `--skip-invalid`, a rule with such a filter answers
500, and what a policy targets answers 403. Of a cluster's policies, minke reads SecurityPolicy,
AuthorizationPolicy, TrafficPolicy and AuthPolicy.

An invalid BackendTLSPolicy counts too, since its backends would get plain HTTP. So does one that
names a port of a Service that the input lacks. Their routes answer 503.)",
    .check_routing = check_unenforced_guard,
};

}  // namespace minke::lint
