#include "runtime/artifact/route_action.h"

#include "runtime/artifact/details.h"

namespace minke {

const RouteDetail& detail_of(const Sections& artifact, const format::Route& route) {
  return artifact.details->routes[&route - artifact.routes.data()];
}

Action decode_action(const Sections& artifact, const format::Route& route) {
  if (artifact.details)
    return *unpack_action(artifact.details->actions[detail_of(artifact, route).action]);
  if (route.status != 0) return Respond{route.status, std::string(artifact.text(route.note))};
  const format::Policy& policy = artifact.policies[route.policy];
  Forward forward =
      forward_to(route.backend, {.host = Template::literal(artifact.text(policy.host))});
  const std::string_view prefix = artifact.text(policy.path_prefix);
  if (policy.strip_path != 0 || !prefix.empty())
    forward.edits.path = ReplacePrefix{policy.strip_path != 0, std::string(prefix)};
  forward.retries = format::unless_absent(policy.retries);
  forward.timeouts = {format::unless_absent(policy.connect_timeout_ms),
                      format::unless_absent(policy.write_timeout_ms),
                      format::unless_absent(policy.read_timeout_ms)};
  return forward;
}

const Semantics& semantics_of(const Sections& artifact) {
  return *format::kSemantics[artifact.settings->semantics];
}

}  // namespace minke
