// Other projects' kinds that make a Secret, such as cert-manager's Certificate. Each leaves a
// promise among the Secrets: one with no contents, under a name that no reference can have. Its
// namespace is empty if the maker names none.
#pragma once

#include <memory>
#include <string_view>

#include "compiler/manifest/manifests.h"
#include "compiler/manifest/tree.h"

namespace minke::manifest {

bool makes_secrets(std::string_view kind);

// Adds nothing for an object of any other kind.
void promise_secret(std::string_view kind, const Node& object,
                    const std::shared_ptr<const Source>& source, Manifests& into);

// Those of a kustomization's secretGenerator.
void promise_generated_secrets(const std::shared_ptr<const Source>& kustomization, Manifests& into);

// The name of the Secret that will be made. Empty if the object is no promise.
std::string_view promised_name(const Object& object);

}  // namespace minke::manifest
