#include "compiler/objects/core.h"
#include "compiler/objects/metadata.h"
#include "compiler/yaml/scalars.h"
#include "runtime/base/hash.h"

namespace minke::manifest {
namespace {

// stringData wins, as it does in the server. What is not base64 is present, but empty.
std::optional<std::string> secret_value(const Field& root, std::string_view key) {
  if (const Field plain = root["stringData"][key]) return plain.string();
  if (const Field encoded = root["data"][key]) return decode_base64(encoded.view()).value_or("");
  return std::nullopt;
}

}  // namespace

Shape secret_shape() { return partial_object_shape({{"type", kString}}); }

void read_secret(const Field& root, Secret& secret) {
  secret.type = root["type"].string();
  secret.certificate = secret_value(root, "tls.crt");
  secret.key = secret_value(root, "tls.key");
  secret.authority = secret_value(root, "ca.crt");
  for (const char* field : {"data", "stringData"}) {
    for (const Field& entry : root[field].entries()) {
      const std::string_view key = entry.node().key;
      secret.data_hash += hash_of_parts({key, secret_value(root, key).value_or("")});
    }
  }
}

}  // namespace minke::manifest
