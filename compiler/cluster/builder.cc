#include "compiler/cluster/builder.h"

#include <algorithm>

#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"

namespace minke::cluster {
namespace {

std::set<Dependency> dependencies_of(const driver::Build& build) {
  std::set<Dependency> used;
  for (const routes::Declaration* declaration : build.selected) {
    const std::string& name_space = declaration->object->name_space;
    for (const routes::BackendRef* ref : declaration->backends())
      used.insert({"Service", ref->name_space, ref->name.value});
    for (const routes::TlsRule& rule : declaration->tls)
      used.insert({"Secret", name_space, rule.secret.value});
    if (declaration->stream) used.insert({"Secret", name_space, declaration->stream->secret.value});
  }
  for (const routes::BackendRef& ref : routes::held_backends(*build.catalog))
    used.insert({"Service", ref.name_space, ref.name.value});
  std::set<manifest::Need> needs;
  for (const routes::Api& api : routes::apis()) {
    if (api.add_needs != nullptr) api.add_needs(build.catalog->objects().store, needs);
  }
  for (const manifest::Need& need : needs) used.insert({need.kind, need.name_space, need.name});
  return used;
}

// A parent may come, go or change hands at any time. While it is not minke's, nothing listens.
Result<driver::Build> build_table(manifest::Manifests manifests,
                                  const driver::BuildOptions& options) {
  if (options.selection.parent.empty()) return driver::build(std::move(manifests), options);
  const auto input = driver::declare(std::move(manifests), options);
  for (const routes::Api& api : routes::apis()) {
    if (api.why_not_own == nullptr) continue;
    const std::string reason = api.why_not_own(*input->catalog, options.selection.parent);
    if (reason.empty()) continue;
    return driver::Build{.input = input,
                         .catalog = input->catalog.get(),
                         .notes = {reason + ", so nothing is served"},
                         .table = {.semantics = &kGatewaySemantics, .listeners = {}}};
  }
  auto builds = driver::build_each(input, options);
  if (!builds) return fail(builds);
  return std::move(builds->front());
}

// What could not even be read as an object has no paths to close. It must not stop the others.
std::vector<Finding> take_unreadable(manifest::Manifests& manifests) {
  const auto unreadable = std::ranges::partition(
      manifests.findings, [](const Finding& finding) { return !finding.object.empty(); });
  std::vector<Finding> taken(unreadable.begin(), unreadable.end());
  manifests.findings.erase(unreadable.begin(), unreadable.end());
  return taken;
}

}  // namespace

Result<Update> Builder::apply(const Changes& changes) {
  if (changes.routing) return build();
  std::vector<Dependency> changed;
  std::ranges::copy_if(changes.dependencies, std::back_inserter(changed),
                       [&](const Dependency& object) { return is_used(object); });
  if (changed.empty()) return Update();
  if (!last_ || last_->refused) return build();
  auto addresses = find_new_addresses(*last_, options_.table.backends, mirror_, changed);
  if (!addresses) return build();
  return Update{.addresses = std::move(*addresses)};
}

Result<Update> Builder::build() {
  last_.reset();
  used_.reset();
  manifest::Manifests manifests = mirror_.manifests();
  manifests.secrets_listed = reads_secrets_;
  unreadable_ = take_unreadable(manifests);
  auto built = build_table(std::move(manifests), options_);
  if (!built) return fail(built);
  last_ = std::make_shared<const driver::Build>(std::move(*built));
  return Update{.build = last_};
}

bool Builder::is_used(const Dependency& object) {
  if (!last_ || always_used_.contains(object)) return true;
  if (!used_) used_ = dependencies_of(*last_);
  return used_->contains(object);
}

}  // namespace minke::cluster
