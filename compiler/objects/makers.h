// Other projects' kinds that make a Secret or a Service, such as cert-manager's Certificate.
#pragma once

#include <memory>
#include <string_view>

#include "compiler/objects/manifests.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

bool is_maker(std::string_view kind);

// Adds nothing for an object of any other kind.
void add_promise(std::string_view kind, const Node& object, Manifests& into);

// Those of a kustomization's secretGenerator.
void promise_generated_secrets(const std::shared_ptr<const Source>& kustomization, Manifests& into);

}  // namespace minke::manifest
