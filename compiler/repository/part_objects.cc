// Finds the objects in a part that ask for more renders, and those that they refer to.
#include "compiler/objects/foreign.h"
#include "compiler/repository/origins.h"
#include "compiler/repository/part.h"
#include "compiler/yaml/parse.h"

namespace minke::repository {
namespace {

using Role = manifest::Unread::Role;

bool is_of_interest(std::string_view text) {
  return may_hold_deployer(text) || text.contains("ConfigMap") || text.contains("Secret");
}

std::optional<Object> as_object(const manifest::Node& root, const SourcePtr& source) {
  const std::string_view kind = root.string_at("kind"), version = root.string_at("apiVersion");
  const bool is_data =
      (version == "v1" && (kind == "ConfigMap" || kind == "Secret")) || kind == "SealedSecret";
  if (!is_data && !version.starts_with("source.toolkit.fluxcd.io/") &&
      manifest::foreign_role({version, kind}) != Role::kDeployer)
    return std::nullopt;
  Object object{.value = to_value(root), .place = {source, root.span}, .kind = std::string(kind)};
  object.name_space = text_at(object.value, "metadata.namespace");
  object.name = text_at(object.value, "metadata.name");
  return object;
}

// `place` gives a parsed document's source, and may move its spans there.
void add_objects(std::string_view text, const auto& place, std::vector<Object>& objects) {
  if (!is_of_interest(text)) return;
  for (const manifest::Piece& document : manifest::split_documents(text)) {
    if (!is_of_interest(document.text) || is_crd(document.text)) continue;
    manifest::Parsed tree = manifest::parse(document, {});
    if (!tree) continue;
    const manifest::Node* items = tree->root.find("items");
    if (items == nullptr && !as_object(tree->root, nullptr)) continue;
    const SourcePtr source = place(tree->root, document.text);
    for (const manifest::Node& node :
         items ? items->children : std::span(&std::as_const(tree->root), 1)) {
      if (auto object = as_object(node, source)) objects.push_back(std::move(*object));
    }
  }
}

}  // namespace

bool Object::is_deployer() const {
  return manifest::foreign_role({text_at(value, "apiVersion"), kind}) == Role::kDeployer;
}

void find_objects(Part& part) {
  if (part.failed) return;
  if (!part.reads_as_written) {
    part.objects.clear();
    Origins origins(part.plan);
    const auto place = [&](manifest::Node& root, std::string_view text) {
      return origins.place(root, text);
    };
    return add_objects(part.output, place, part.objects);
  }
  for (const SourcePtr& source : part.plan.resources)
    std::ranges::move(objects_in(source), std::back_inserter(part.objects));
}

std::vector<Object> objects_in(const SourcePtr& source) {
  std::vector<Object> objects;
  add_objects(source->text(), [&](manifest::Node&, std::string_view) { return source; }, objects);
  return objects;
}

bool may_hold_deployer(std::string_view text) {
  return text.contains(".toolkit.fluxcd.io/") ||
         (text.contains("argoproj.io/") && text.contains("Application"));
}

}  // namespace minke::repository
