#include "compiler/repository/flux_references.h"

#include "compiler/yaml/scalars.h"

namespace minke::repository {

const Object* find_referent(const Cluster& cluster, const Value& reference,
                            const std::string& own_namespace) {
  const std::string name_space = text_at(reference, "namespace");
  const auto find = [&](const std::string& kind) {
    return cluster.find(kind, name_space.empty() ? own_namespace : name_space,
                        text_at(reference, "name"));
  };
  const std::string kind = text_at(reference, "kind");
  const Object* found = find(kind);
  return found == nullptr && kind == "Secret" ? find("SealedSecret") : found;
}

std::map<std::string, std::string> data_of(const Object& object) {
  std::map<std::string, std::string> data;
  for (const std::string_view field : {"data", "stringData", "spec.encryptedData"}) {
    const Value& map = value_at(object.value, field);
    if (!map.is_object()) continue;
    for (const auto& [key, value] : map.items()) {
      const std::string text = scalar_text(value);
      const bool is_encoded = object.kind == "Secret" && field == "data";
      data[key] = is_encoded ? manifest::decode_base64(text).value_or(text) : text;
    }
  }
  return data;
}

bool is_ciphertext(const Object& holder, std::string_view text) {
  return holder.kind == "SealedSecret" || text.contains("ENC[AES256_GCM,");
}

}  // namespace minke::repository
