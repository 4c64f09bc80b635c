#include "compiler/lint/subject.h"

#include <algorithm>
#include <set>

#include "compiler/lint/reference/deployment.h"
#include "compiler/objects/field.h"
#include "compiler/routes/order.h"
#include "compiler/routes/vendors.h"

namespace minke::lint {
namespace {

using routes::BackendRef;
using routes::Declaration;

void drop_implementation_specific(Set& set, const std::vector<const Declaration*>& origins) {
  routes::erase_routes(set.routes, [&](const Route& route) {
    const bool by_spec =
        route.pattern.kind != MatchKind::kRegex && route.pattern.kind != MatchKind::kStringPrefix;
    return !by_spec && origins[route.origin]->object->type->is_standard;
  });
}

}  // namespace

bool Input::ignores(const manifest::Entry& annotation) const {
  return std::ranges::find(ignored_annotations_, annotation.key.value) !=
         ignored_annotations_.end();
}

const Deployment& Input::deployment() const {
  if (!deployment_) deployment_ = std::make_shared<const Deployment>(*this);
  return *deployment_;
}

const KeyPair* Input::key_pair(const manifest::Secret& secret) const {
  const auto [entry, is_new] = key_pairs_.try_emplace(&secret);
  if (is_new) entry->second = KeyPair::read(secret.certificate.value_or(""));
  return entry->second ? &*entry->second : nullptr;
}

std::vector<std::string> Input::hints(std::string_view kind, std::string_view name_space,
                                      std::string_view name) const {
  const manifest::Store::List& objects = catalog.objects().store.of_kind(kind);
  if (objects.size() > hint_budget_) return {};
  hint_budget_ -= objects.size();
  std::vector<std::string_view> neighbours;
  for (const auto& object : objects) {
    if (object->name.value == name) {
      return {fmt::format("there is one in the namespace {} ({}:{})", object->name_space,
                          object->source->name(), object->span.line)};
    }
    if (object->name_space == name_space) neighbours.push_back(object->name.value);
  }
  return manifest::did_you_mean(name, neighbours);
}

routes::Written BackendUse::port() const {
  return ref->port.span.line != 0 ? routes::Written{"", ref->port.span, ref->port_field}
                                  : ref->name;
}

bool Routing::is_ours(const Declaration& declaration) const {
  const manifest::Kind& kind = *declaration.object->type;
  return controller.is_own() || (!kind.is_standard && kind.vendor.empty());
}

bool Routing::is_understood(const Declaration& declaration) const {
  return is_ours(declaration) || routes::annotating_vendor(*declaration.object) == nullptr;
}

const std::vector<BackendUse>& Routing::backends() const {
  if (backends_) return *backends_;
  backends_.emplace();
  const routes::BackendOptions lookup = options.backend_lookup();
  std::set<std::pair<const manifest::Object*, const routes::Resolution*>> seen;
  for (const Declaration* declaration : declarations) {
    for (const BackendRef* ref : declaration->backends()) {
      if (ref->name.value.empty()) continue;
      const auto [entry, is_new] = resolutions_.try_emplace(ref->key());
      if (is_new) entry->second = routes::resolve(*ref, input.catalog, lookup);
      if (seen.emplace(ref->holder, &entry->second).second)
        backends_->push_back({declaration, ref, &entry->second});
    }
  }
  return *backends_;
}

const std::vector<SecretUse>& Routing::secrets() const {
  if (secrets_) return *secrets_;
  std::vector<SecretUse>& uses = secrets_.emplace();
  for (const Declaration* declaration : declarations) {
    for (const routes::TlsRule& rule : declaration->tls)
      uses.push_back({declaration, &rule.secret, routes::hosts_of(rule, *declaration), nullptr,
                      rule.name_space});
    if (const auto& stream = declaration->stream)
      uses.push_back({declaration, &stream->secret, {&stream->listens_on}});
  }
  std::erase_if(uses, [](const SecretUse& use) { return use.name->value.empty(); });
  for (SecretUse& use : uses) {
    if (use.name_space.empty()) use.name_space = use.holder().name_space;
    use.secret = input.catalog.secret(use.name_space, use.name->value);
  }
  return uses;
}

const Table& Routing::table() const {
  if (table_) return *table_;
  const bool unknown = controller.model == routes::Controller::Model::kSpecOnly;
  for (const Declaration* declaration : declarations) {
    if (!declaration->object->invalid && (!unknown || is_understood(*declaration)))
      origins_.push_back(declaration);
  }
  table_ = routes::build_table(origins_, input.catalog, options, {}, &takeovers_);
  if (unknown) {
    for (Set& set : table_->sets) drop_implementation_specific(set, origins_);
  }
  return *table_;
}

const std::vector<routes::Takeover>& Routing::takeovers() const {
  table();
  return takeovers_;
}

bool Routing::may_use(const Declaration& declaration, std::string_view name) const {
  if (!options.host_owners.allows(name, declaration.object->name_space)) return false;
  if (!controller.is_own()) return true;
  if (!taken_names_) taken_names_.emplace(declarations, input.catalog, options.host_owners);
  return !taken_names_->bars(declaration, name);
}

const prove::Reachability& Routing::reachability() const {
  if (!reachability_) reachability_ = prove::find_reachability(table());
  return *reachability_;
}

std::vector<const manifest::Object*> all_objects(const routes::Catalog& catalog) {
  std::vector<const manifest::Object*> objects = catalog.objects().store.every_object();
  for (const routes::Catalog::Duplicate& duplicate : catalog.duplicates())
    objects.push_back(duplicate.copy);
  return objects;
}

std::vector<const routes::PathRule*> written_paths(const Declaration& declaration) {
  std::vector<const routes::PathRule*> paths;
  for (const routes::PathRule& rule : declaration.paths) {
    if (paths.empty() || paths.back()->path.path != rule.path.path) paths.push_back(&rule);
  }
  return paths;
}

}  // namespace minke::lint
