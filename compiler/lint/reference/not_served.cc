#include "compiler/lint/rule.h"

namespace minke::lint {

// It has no check: compiler/cluster/status.cc finds it in the finished table.
extern const Rule kNotServed{
    .name = "not-served",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "an object is Unregistered or Closed, and no other finding says why",
    .help =
        R"(The fault is usually another object's, as when a KongRoute's KongService is invalid or has no
Service. The message gives the reason, so that `kubectl describe` shows it on the object that
suffers. Mend that, and this finding goes too.)",
};

}  // namespace minke::lint
