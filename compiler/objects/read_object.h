// From one object's tree to the typed object, by its kind.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "compiler/objects/manifests.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

// Where a document is from.
struct Document {
  const std::shared_ptr<const Source>& source;
  const ReadOptions& options;
  std::string_view helm_template;
  bool in_list = false;
};

// Takes any document. It passes over an object of another kind, and reports what is no object.
void read_object(const Node& object, const Document& origin, Manifests& into);

// A List, or an API list such as IngressList, whose items need not name their kind.
bool is_list(const Node& document);
void read_item(const Node& item, const Node& list, const Document& origin, Manifests& into);

// For ParseOptions: whether nothing under this key will be looked at.
bool is_passed_over(std::string_view key, std::span<const Node> earlier);

}  // namespace minke::manifest
