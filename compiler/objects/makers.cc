#include "compiler/objects/makers.h"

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

struct ServiceMaker {
  std::string_view kind;
  std::string_view name;  // Of the Service. A * at its start stands for the maker's own.
};

// Operators whose Service has a fixed name, and is often put behind an Ingress.
constexpr auto kServiceMakers = std::to_array<ServiceMaker>({
    {"Alertmanager", "alertmanager-operated"},
    {"ApmServer", "*-apm-http"},
    {"ArgoCD", "*-server"},
    {"AWX", "*-service"},
    {"Elasticsearch", "*-es-http"},
    {"Grafana", "*-service"},
    {"Jaeger", "*-query"},
    {"Keycloak", "*-service"},
    {"Kibana", "*-kb-http"},
    {"Prometheus", "prometheus-operated"},
    {"RabbitmqCluster", "*"},
    {"ThanosRuler", "thanos-ruler-operated"},
});

std::string string_under(const Node& object, std::string_view field) {
  const Node* node = &object;
  for (const std::string_view key : split(field, '.')) {
    node = node->find(key);
    if (node == nullptr) return "";
  }
  return node->is(NodeType::kString) ? std::string(node->text) : "";
}

// Each of these two is empty if the object makes none.
std::string secret_made_by(std::string_view kind, const Node& object) {
  const auto* const maker = std::ranges::find(kSecretMakers, kind, &SecretMaker::kind);
  if (maker == kSecretMakers.end()) return "";
  for (const std::string_view field : split(maker->name_fields, ' ')) {
    if (std::string name = string_under(object, field); !name.empty()) return name;
  }
  return "";
}

std::string service_made_by(std::string_view kind, const Node& object) {
  const auto* const maker = std::ranges::find(kServiceMakers, kind, &ServiceMaker::kind);
  // In a dump, the operator has had its turn.
  if (maker == kServiceMakers.end() || !string_under(object, "metadata.uid").empty()) return "";
  if (!maker->name.starts_with('*')) return std::string(maker->name);
  return string_under(object, "metadata.name").append(maker->name.substr(1));
}

}  // namespace

bool is_maker(std::string_view kind) {
  return std::ranges::count(kSecretMakers, kind, &SecretMaker::kind) > 0 ||
         std::ranges::count(kServiceMakers, kind, &ServiceMaker::kind) > 0;
}

void add_promise(std::string_view kind, const Node& object, Manifests& into) {
  const auto promise = [&](const char* made, std::string name) {
    if (!name.empty())
      into.promises.push_back({made, string_under(object, "metadata.namespace"), std::move(name)});
  };
  promise("Secret", secret_made_by(kind, object));
  promise("Service", service_made_by(kind, object));
}

void promise_generated_secrets(const std::shared_ptr<const Source>& kustomization,
                               Manifests& into) {
  const auto trees = parse_documents(kustomization->text());
  const Node* list =
      trees && !trees->empty() ? trees->front().root.find("secretGenerator") : nullptr;
  if (list == nullptr) return;
  for (const Node& generator : list->children) {
    if (const std::string_view name = generator.string_at("name"); !name.empty())
      into.promises.push_back({"Secret", "", std::string(name)});
  }
}

}  // namespace minke::manifest
