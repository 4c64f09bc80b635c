#include "compiler/cluster/dump.h"

#include <openssl/evp.h>

#include "compiler/routes/secrets.h"
#include "compiler/yaml/yaml_text.h"
#include "runtime/base/json.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

void remove_private_key(const manifest::Secret& secret, SortedJson& object) {
  object["data"] = SortedJson::object();
  if (secret.certificate)
    object["data"]["tls.crt"] = to_base64(routes::certificates_in(*secret.certificate));
  if (secret.authority)
    object["data"]["ca.crt"] = to_base64(routes::certificates_in(*secret.authority));
  if (secret.key && !secret.key->empty())
    object["metadata"]["annotations"][std::string(routes::kKeyRemovedKey)] = "true";
}

Result<std::string> item_text(const Stored& stored, DumpFormat format) {
  if (stored.parsed->object_count == 0) {
    const auto& findings = stored.parsed->findings;
    return fail("cannot read {}: {}", stored.source->name(),
                findings.empty() ? "it is no object" : findings[0].message);
  }
  SortedJson object = SortedJson::parse(stored.source->text());
  if (!stored.status.empty()) object["status"] = SortedJson::parse(stored.status);
  if (stored.key.resource->role == Role::kSecret)
    remove_private_key(*stored.parsed->store.all<manifest::Secret>()[0], object);
  if (stored.key.resource->kind == "ConfigMap" && object["data"].contains("ca.crt"))
    object["data"]["ca.crt"] = routes::certificates_in(string_at(object, "/data/ca.crt"));
  if (format == DumpFormat::kYaml) return manifest::yaml_text(Json::array({Json(object)}));
  const std::string text = object.dump(2);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n'))
    lines.push_back(fmt::format("    {}", line));
  return join(lines, "\n");
}

}  // namespace

Result<std::string> dump_text(const Snapshot& snapshot, DumpFormat format) {
  std::vector<Result<std::string>> texts(snapshot.size());
  parallel_for(snapshot.size(),
               [&](size_t i) { texts[i] = item_text(snapshot.objects[i], format); });
  std::vector<std::string> items;
  for (Result<std::string>& text : texts) {
    if (!text) return text;
    items.push_back(std::move(*text));
  }
  if (format == DumpFormat::kYaml) {
    return fmt::format("apiVersion: v1\nkind: List\nitems:{}\n{}", items.empty() ? " []" : "",
                       join(items, ""));
  }
  return fmt::format(
      "{{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [\n{}\n  ]\n}}\n",
      join(items, ",\n"));
}

}  // namespace minke::cluster
