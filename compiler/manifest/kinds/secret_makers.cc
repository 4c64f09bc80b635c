#include "compiler/manifest/kinds/secret_makers.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

struct SecretMaker {
  std::string_view kind;
  std::string_view name_fields;  // The first of these that is set names the Secret.
};

// In any API group: several have moved, or been copied by other projects.
constexpr std::array<SecretMaker, 7> kSecretMakers = {{
    {"Certificate", "spec.secretName"},
    {"SealedSecret", "metadata.name"},
    {"ExternalSecret", "spec.target.name metadata.name"},
    {"ClusterExternalSecret",
     "spec.externalSecretSpec.target.name spec.externalSecretName metadata.name"},
    {"VaultStaticSecret", "spec.destination.name"},
    {"VaultPKISecret", "spec.destination.name"},
    {"OnePasswordItem", "metadata.name"},
}};

std::string string_under(const Node& object, std::string_view field) {
  const Node* node = &object;
  for (const std::string_view key : split(field, '.')) {
    node = node->find(key);
    if (node == nullptr) return "";
  }
  return node->is(NodeType::kString) ? std::string(node->text) : "";
}

}  // namespace

bool makes_secrets(std::string_view kind) {
  return std::ranges::find(kSecretMakers, kind, &SecretMaker::kind) != kSecretMakers.end();
}

void promise_secret(std::string_view kind, const Node& object, Manifests& into) {
  const auto* const maker = std::ranges::find(kSecretMakers, kind, &SecretMaker::kind);
  if (maker == kSecretMakers.end()) return;
  for (const std::string_view field : split(maker->name_fields, ' ')) {
    if (const std::string name = string_under(object, field); !name.empty())
      return into.promised_secrets.push_back({string_under(object, "metadata.namespace"), name});
  }
}

void promise_generated_secrets(const std::shared_ptr<const Source>& kustomization,
                               Manifests& into) {
  const auto trees = parse_documents(kustomization->text());
  const Node* list =
      trees && !trees->empty() ? trees->front().root.find("secretGenerator") : nullptr;
  if (list == nullptr) return;
  for (const Node& generator : list->children) {
    if (const std::string_view name = generator.string_at("name"); !name.empty())
      into.promised_secrets.push_back({"", std::string(name)});
  }
}

}  // namespace minke::manifest
