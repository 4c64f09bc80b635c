#include "compiler/driver/dependents.h"

#include "compiler/routes/front_ends.h"

namespace minke::driver {
namespace {

using manifest::Object;
using routes::Catalog;
using routes::Declaration;

void note_use(const Object* used, Dependents& dependents) {
  if (used != nullptr) dependents.try_emplace(used->id());
}

void add_backend(const routes::BackendRef& ref, const Object* user, const Catalog& catalog,
                 Dependents& dependents) {
  if (ref.holder != user) dependents[ref.holder->id()].push_back(user);
  const manifest::Service* service =
      ref.external ? nullptr : catalog.service(ref.name_space, ref.name.value);
  if (service == nullptr) return;
  const auto [users, is_new] = dependents.try_emplace(service->id());
  users->second.push_back(user);
  if (!is_new) return;
  for (const manifest::EndpointSlice* slice : catalog.slices(*service)) note_use(slice, dependents);
  note_use(catalog.endpoints(ref.name_space, ref.name.value), dependents);
}

void add_object(const Declaration& declaration, const Catalog& catalog, Dependents& dependents) {
  const Object* object = declaration.object;
  dependents[object->id()].push_back(object);
  for (const routes::BackendRef* ref : declaration.backends())
    add_backend(*ref, object, catalog, dependents);
  for (const routes::TlsRule& rule : declaration.tls)
    note_use(catalog.secret(object->name_space, rule.secret.value), dependents);
  if (declaration.stream)
    note_use(catalog.secret(object->name_space, declaration.stream->secret.value), dependents);
  note_use(catalog.ingress_class(declaration.class_name), dependents);
}

// The copy that was kept may be of another class, while the other belongs in this table.
void add_copies(const Build& build, routes::Selection selection, Dependents& dependents) {
  const std::vector<Declaration> copies = routes::declare_copies(*build.catalog);
  if (!selection.names_class()) {
    selection.classes = {std::string(routes::kOwnClass)};
    for (const Declaration& copy : copies) {
      if (copy.has_own_class) selection.classes.push_back(copy.class_name);
    }
    if (!build.selected.empty()) selection.classes.push_back(build.selected[0]->class_name);
  }
  const auto selected = routes::select(copies, selection, routes::WithoutOwnClass::kSelectNothing);
  for (const Declaration* copy : selected->declarations) note_use(copy->object, dependents);
}

}  // namespace

Dependents find_dependents(const Build& build, const routes::Selection& selection) {
  Dependents dependents;
  for (const Declaration* declaration : build.selected)
    add_object(*declaration, *build.catalog, dependents);
  note_use(build.catalog->claim(selection.claim), dependents);
  add_copies(build, selection, dependents);
  return dependents;
}

}  // namespace minke::driver
