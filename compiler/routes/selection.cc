#include "compiler/routes/selection.h"

#include <algorithm>
#include <map>

#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/text.h"

namespace minke::routes {
namespace {

using Counts = std::map<std::string, size_t>;

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// "internal (1), nginx (3)"
std::string describe_counts(const Counts& counts) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts)
    parts.push_back(fmt::format("{} ({})", name, plural(count, "object")));
  return join(parts, ", ");
}

Result<std::vector<std::string>> default_classes(const std::vector<const Declaration*>& candidates,
                                                 WithoutOwnClass otherwise) {
  Counts classes;
  std::vector<std::string> own;
  for (const Declaration* declaration : candidates) {
    if (++classes[declaration->class_name] == 1 && declaration->has_own_class)
      own.push_back(declaration->class_name);
  }
  if (!own.empty() || classes.empty() || otherwise == WithoutOwnClass::kSelectNothing) return own;
  if (classes.size() == 1 && otherwise == WithoutOwnClass::kTakeOnlyClass)
    return std::vector{classes.begin()->first};
  return fail(
      "no object has the class minke, and the input has {}: choose with --class NAME or "
      "--all-classes",
      describe_counts(classes));
}

Selected of_any_class(std::span<const Declaration> all, const Selection& selection) {
  Selected selected;
  Counts other_claims;
  std::vector<const Declaration*> of_vendors;
  for (const Declaration& declaration : all) {
    if (!selection.admits(*declaration.object) || !is_served_by_class(*declaration.object))
      continue;
    if (!declaration.object->type->vendor.empty()) {
      of_vendors.push_back(&declaration);
    } else if (declaration.claim.value == selection.claim) {
      selected.declarations.push_back(&declaration);
    } else if (selection.claim.empty()) {
      ++other_claims[declaration.claim.value];
    }
  }
  if (!of_vendors.empty()) selected.notes.push_back(vendors_note(of_vendors));
  if (!other_claims.empty()) {
    selected.notes.push_back(
        fmt::format("left out by claim: {}; choose with --claim", describe_counts(other_claims)));
  }
  if (!selection.claim.empty() && selected.declarations.empty()) {
    selected.notes.push_back(fmt::format("no selected object joins the Claim {}", selection.claim));
  }
  return selected;
}

}  // namespace

bool Selection::admits(const manifest::Object& object) const {
  return (namespaces.empty() || lists(namespaces, object.name_space)) && labels.matches(object);
}

std::string vendors_note(std::span<const Declaration* const> left_out) {
  Counts kinds;
  for (const Declaration* declaration : left_out) ++kinds[declaration->object->kind];
  return fmt::format("left out by kind: {}, which only {} reads", describe_counts(kinds),
                     left_out[0]->object->type->vendor);
}

Result<Selected> select(std::span<const Declaration> all, const Selection& selection,
                        WithoutOwnClass otherwise) {
  Selected selected = of_any_class(all, selection);
  std::vector<std::string> classes = selection.classes;
  if (!selection.names_class()) {
    auto chosen = default_classes(selected.declarations, otherwise);
    if (!chosen) return fail(chosen);
    classes = std::move(*chosen);
    if (!classes.empty() &&
        std::ranges::none_of(selected.declarations, &Declaration::has_own_class))
      selected.notes.push_back(
          fmt::format("using the class {}, the only one in the input", classes[0]));
  } else if (selection.all_classes || classes.empty()) {
    return selected;
  }

  Counts other_classes;
  std::erase_if(selected.declarations, [&](const Declaration* declaration) {
    return !lists(classes, declaration->class_name) && ++other_classes[declaration->class_name] > 0;
  });
  if (!other_classes.empty()) {
    selected.notes.push_back(
        fmt::format("left out by class: {}; choose with --class or --all-classes",
                    describe_counts(other_classes)));
  }
  if (other_classes.contains(std::string(kNoClass))) {
    selected.notes.emplace_back(
        "in a cluster, an Ingress with no class is minke's only if minke's IngressClass has the "
        "annotation ingressclass.kubernetes.io/is-default-class: \"true\"");
  }
  return selected;
}

}  // namespace minke::routes
