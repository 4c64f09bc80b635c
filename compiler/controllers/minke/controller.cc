#include "compiler/controllers/minke/controller.h"

#include <set>

#include "compiler/routes/https_only.h"
#include "compiler/routes/lowering.h"
#include "compiler/routes/standing_in.h"

namespace minke::own {

void lower(routes::Lowering& lowering) {
  const auto& [declarations, catalog, options, closures, table, parts, takeovers] = lowering;
  const routes::TakenNames taken(declarations, catalog, options.host_owners);
  routes::add_as_declared(lowering, &taken);
  leave_out_canaries(table.sets, declarations, options);

  takeovers = leave_out_taken_paths(table.sets, declarations, options.host_owners);
  std::ranges::copy(taken.takeovers(), std::back_inserter(takeovers));

  std::vector<bool> https_only(declarations.size());
  for (size_t i = 0; i < declarations.size(); ++i)
    https_only[i] = forbids_plain_http(*declarations[i], options.ignored_annotations);
  std::set<std::pair<const routes::Declaration*, std::string_view>> redirected;  // With the host.
  for (const routes::Implied& implied : implied_duties(declarations, catalog, options)) {
    if (implied.duty == routes::Implied::Duty::kRedirectToHttps)
      redirected.emplace(implied.declaration, implied.host->name.value);
  }
  for (Set& set : table.sets) {
    const auto forbids = [&](uint32_t origin) {
      return https_only[origin] || redirected.contains({lowering.declarations[origin], set.host});
    };
    require_https(set, forbids, table, parts);
  }
}

const routes::Controller& controller() {
  static const routes::Controller kController{
      .model = routes::Controller::Model::kOwn, .semantics = &kMinkeSemantics, .lower = lower};
  return kController;
}

}  // namespace minke::own
