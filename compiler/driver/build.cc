#include "compiler/driver/build.h"

#include <unordered_map>

#include "compiler/manifest/rules.h"
#include "compiler/routes/front_ends.h"

namespace minke::driver {
namespace {

// The selected routing objects that depend on each object, by its id.
using Dependents = std::unordered_map<std::string, std::vector<const manifest::Object*>>;

Dependents find_dependents(const Build& build) {
  Dependents dependents;
  for (const routes::Declaration* declaration : build.selected) {
    dependents[declaration->object->id()].push_back(declaration->object);
    for (const routes::BackendRef* ref : declaration->backends()) {
      if (ref->holder != declaration->object) dependents[ref->holder->id()].push_back(declaration->object);
    }
  }
  return dependents;
}

// Keeps the findings that concern the table, and closes or refuses for their errors.
void judge(std::vector<Finding> findings, const BuildOptions& options, Build& build) {
  const Dependents dependents = find_dependents(build);
  for (Finding& finding : findings) {
    const auto affected = dependents.find(finding.object);
    if (!finding.object.empty() && affected == dependents.end()) continue;
    if (finding.rule == manifest::kRemovedApiVersion.name) finding.severity = Severity::kWarning;
    if (finding.severity == Severity::kError) {
      // A document that cannot be read has paths that nobody knows, so it cannot be closed.
      if (!options.skip_invalid || affected == dependents.end()) {
        build.refused = true;
      } else {
        for (const manifest::Object* object : affected->second) {
          build.closures.try_emplace(object, routes::Closure{503, finding.object + " is invalid: " + finding.message});
        }
      }
    }
    build.findings.push_back(std::move(finding));
  }
  sort_findings(build.findings);
}

}  // namespace

Result<Build> build(manifest::Manifests manifests, const BuildOptions& options) {
  Build build{.catalog = std::make_unique<routes::Catalog>(std::move(manifests))};
  build.declarations = routes::declare_all(*build.catalog);
  auto selected = routes::select(build.declarations, options.selection, options.without_own_class);
  if (!selected) return fail(selected);
  build.selected = std::move(selected->declarations);
  build.notes = std::move(selected->notes);

  judge(build.catalog->objects().findings, options, build);
  if (build.refused) return build;

  build.table = routes::build_table(build.selected, *build.catalog, options.table, build.closures);
  if (const manifest::Claim* claim = build.catalog->claim(options.selection.claim)) {
    build.table.address = claim->address.value;
  }
  return build;
}

}  // namespace minke::driver
