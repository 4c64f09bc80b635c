#include "compiler/controllers/minke/controller.h"

#include "compiler/routes/https_only.h"
#include "compiler/routes/lowering.h"

namespace minke::own {

void lower(routes::Lowering& lowering) {
  const auto& [declarations, catalog, options, closures, table, parts, takeovers] = lowering;
  const routes::TakenNames taken(declarations, catalog, options.host_owners);
  routes::add_as_declared(lowering, &taken);

  takeovers = leave_out_taken_paths(table.sets, declarations, options.host_owners);
  std::ranges::copy(taken.takeovers(), std::back_inserter(takeovers));

  std::vector<bool> https_only(declarations.size());
  for (size_t i = 0; i < declarations.size(); ++i)
    https_only[i] = forbids_plain_http(*declarations[i], options.ignored_annotations);
  for (Set& set : table.sets) require_https(set, https_only, table, parts);
}

const routes::Controller& controller() {
  static const routes::Controller kController{
      .model = routes::Controller::Model::kOwn, .semantics = &kMinkeSemantics, .lower = lower};
  return kController;
}

}  // namespace minke::own
