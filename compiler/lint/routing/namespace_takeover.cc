#include "compiler/lint/routing/namespace_takeover.h"

namespace minke::lint {
namespace {

using routes::Takeover;

std::string describe_takeover(const Takeover& takeover) {
  const std::string older = title(*takeover.older->object);
  const std::string host = takeover.host.empty() ? "any host" : takeover.host;
  if (takeover.of == Takeover::Of::kCertificate)
    return fmt::format("the certificate for {} is left out: the older {} has the host", host,
                       older);
  if (takeover.of == Takeover::Of::kStream)
    return fmt::format("the stream on {} is left out: the older {} uses it", host, older);
  const std::string rule = takeover.rule.value.empty() ? "this rule" : quote(takeover.rule.value);
  return fmt::format("{} on {} is left out: it {} take requests from the older {}", rule, host,
                     takeover.proven ? "would" : "is too costly to compare, and may", older);
}

void report_takeovers(std::span<const Takeover> takeovers, Report& report) {
  for (const Takeover& takeover : takeovers) {
    const manifest::Object &younger = *takeover.younger->object, &older = *takeover.older->object;
    Problem& problem = report.add(younger, takeover.rule, describe_takeover(takeover));
    problem.involved = {&older};
    problem.notes = {"see " + cite(older, takeover.older_rule.span)};
    problem.fix = takeover.of == Takeover::Of::kPath ? "write a more specific path" : "remove it";
    if (!takeover.host.empty() && !takeover.younger->stream) {
      problem.fix += ", or give " + shell_word(fmt::format("--host-owner={}={},{}", takeover.host,
                                                           older.name_space, younger.name_space));
    }
  }
}

void check_namespace_takeover(const Routing& routing, Report& report) {
  if (routing.input.purpose == Purpose::kLint) report_takeovers(routing.takeovers(), report);
}

}  // namespace

extern const Rule kNamespaceTakeover{
    .name = "namespace-takeover",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "a rule is left out, since it would take over from an older namespace",
    .help =
        R"(Namespaces may share a host. But among objects that have a `creationTimestamp`, as all in a
cluster do, a younger one of another namespace wins requests from an older one's route only with
a more specific path, whatever its name or priority. Nor does it get the host's certificate, its
TLS name or a TCP port. The rule is left out, and the rest of its object serves.

Write a path that lies within the older one's, or apart from it. If the namespaces trust each
other, name both in `--host-owner HOST=NAMESPACE,NAMESPACE`.)",
    .check_routing = check_namespace_takeover,
};

std::deque<Problem> takeover_problems(std::span<const Takeover> takeovers) {
  std::deque<Problem> problems;
  Report report(kNamespaceTakeover, problems);
  report_takeovers(takeovers, report);
  return problems;
}

}  // namespace minke::lint
