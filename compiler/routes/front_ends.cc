#include "compiler/routes/front_ends.h"

#include <algorithm>
#include <tuple>

#include "compiler/objects/kind.h"
#include "compiler/routes/annotations.h"
#include "compiler/routes/object_limits.h"
#include "runtime/base/parallel.h"
#include "runtime/model/request_path.h"

namespace minke::routes {

namespace {

// A Declaration is large, so each is moved once.
std::vector<Declaration> in_object_order(std::vector<Declaration> all) {
  std::vector<Declaration*> order;
  order.reserve(all.size());
  for (Declaration& declaration : all) order.push_back(&declaration);
  std::ranges::stable_sort(order, {}, [](const Declaration* d) {
    return std::tuple(!d->priority, d->priority.value_or(0),
                      std::string_view(d->object->name.value),
                      std::string_view(d->object->name_space), std::string_view(d->object->kind));
  });
  std::vector<Declaration> sorted;
  sorted.reserve(all.size());
  for (Declaration* declaration : order) sorted.push_back(std::move(*declaration));
  return sorted;
}

}  // namespace

std::vector<Declaration> declare_all(const Catalog& catalog, const Controller& controller) {
  std::vector<const manifest::Object*> objects = catalog.objects().store.every_object();
  std::erase_if(objects, [](const auto* object) { return object->type->declare == nullptr; });
  std::vector<Declaration> all(objects.size());
  parallel_for(all.size(), [&](size_t i) {
    all[i] = objects[i]->type->declare(*objects[i], catalog, controller);
  });
  for (Declaration& declaration : all) settle_class(declaration, catalog);
  // The limits protect tenants from each other. Files alone are their operator's own.
  const bool bounded = catalog.is_whole() && controller.is_own();
  parallel_for(all.size(), [&](size_t i) { check_paths(all[i], bounded); });

  return in_object_order(std::move(all));
}

std::vector<Declaration> declare_copies(const Catalog& catalog) {
  std::vector<Declaration> copies;
  for (const auto& [kept, copy] : catalog.duplicates()) {
    if (kept->content_hash != copy->content_hash && copy->type->declare != nullptr)
      copies.push_back(copy->type->declare(*copy, catalog, *profiles()[0]));
  }
  for (Declaration& copy : copies) {
    settle_class(copy, catalog);
    check_paths(copy, false);
  }
  return copies;
}

std::vector<BackendRef> held_backends(const Catalog& catalog) {
  std::vector<BackendRef> backends;
  for (const manifest::Kind& kind : manifest::kinds()) {
    if (kind.backend == nullptr) continue;
    for (const auto& object : catalog.objects().store.of_kind(kind.name))
      backends.push_back(kind.backend(*object));
  }
  return backends;
}

Declaration declare_common(const manifest::Object& object) {
  Declaration declaration{.object = &object, .priority = read_priority(object).value};
  if (const manifest::Entry* named = object.annotation(kClassKey);
      named != nullptr && !named->value.value.empty()) {
    declaration.written_class = written_as(named->value, annotation_field(*named));
  }
  if (const manifest::Entry* named = own_annotation(object, kClaimName)) {
    declaration.claim = written_as(named->value, annotation_field(*named));
  }
  return declaration;
}

void settle_class(Declaration& declaration, const Catalog& catalog) {
  const manifest::Claim* claim =
      declaration.claim.value.empty() ? nullptr : catalog.claim(declaration.claim.value);
  if (claim != nullptr && !claim->class_name.value.empty()) {
    declaration.written_class.reset();
    declaration.class_name = claim->class_name.value;
  } else if (declaration.written_class) {
    declaration.class_name = declaration.written_class->value;
  } else if (!declaration.class_name.empty()) {
    // Its kind has a default class of its own.
  } else if (catalog.default_class() != nullptr) {
    declaration.class_name = catalog.default_class()->name.value;
  } else {
    // In a cluster, such an Ingress may be any controller's.
    const bool unowned = catalog.is_whole() && declaration.object->type->is_standard;
    declaration.class_name = unowned ? kNoClass : kOwnClass;
  }
  declaration.has_own_class = is_own_class(declaration.class_name, catalog);
}

bool is_own_class(std::string_view name, const Catalog& catalog) {
  const manifest::IngressClass* described = catalog.ingress_class(name);
  if (name != kOwnClass) return described != nullptr && described->controller == kOwnController;
  return described == nullptr || !catalog.is_whole() || described->controller.contains(kOwnClass);
}

Written written_as(const manifest::Text& text, std::string path) {
  return {text.value, text.span, std::move(path)};
}

HostRule host_rule(Written name) {
  const HostKind kind = name.value.empty()             ? HostKind::kAny
                        : name.value.starts_with("*.") ? HostKind::kOneLabel
                                                       : HostKind::kExact;
  return {kind, std::move(name)};
}

void set_regex(PathRule& rule, std::string regex, const manifest::Object& object) {
  if (wants_plain_prefixes(object)) {
    rule.pattern = {MatchKind::kStringPrefix, decode_rule_path(regex)};
    return;
  }
  rule.pattern = {MatchKind::kRegex, std::move(regex)};
}

}  // namespace minke::routes
