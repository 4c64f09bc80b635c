#include "compiler/apis/gateway/rules/faults.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

void check_assumed_gateway(const Input& input, Report& report) {
  if (input.purpose == Purpose::kServe) return;
  std::vector<std::string> names;
  const gateway::GatewayState* first = nullptr;
  for (const gateway::GatewayState& state : gateway::topology_of(input.catalog).gateways) {
    if (!state.is_assumed()) continue;
    if (first == nullptr) first = &state;
    names.push_back(state.short_name());
  }
  if (first == nullptr) return;
  // It names no object, since it holds for every table and whatever the selection.
  report
      .add(first->assumed_for->source, first->gateway->name.span,
           fmt::format("the input lacks the Gateway{} {}: assuming that {} these routes on http "
                       "and https",
                       names.size() > 1 ? "s" : "", join(names, ", "),
                       names.size() > 1 ? "they admit" : "it admits"))
      .fix = "to check the attachment too, add the Gateway to the input, or use --onto";
}

}  // namespace

extern const Rule kAssumedGateway{
    .name = "assumed-gateway",
    .group = Group::kReference,
    .severity = Severity::kNote,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "routes name a Gateway that is not in the input",
    .help =
        R"(An application's repository often holds routes, and not their Gateway. minke then assumes one that
admits them for every host, on http and https. A `sectionName` such as `http` or `websecure`
chooses between the two. What depends on the implementation, such as a regex's rank, is unknown.

To check against the real Gateway, add its file to the input, or use `--onto`.)",
    .check_input = check_assumed_gateway,
};

}  // namespace minke::lint
