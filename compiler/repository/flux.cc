// Flux's Kustomization and HelmRelease.
#include <re2/re2.h>

#include "compiler/repository/deployers.h"
#include "compiler/yaml/pieces.h"
#include "compiler/yaml/scalars.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

using Role = manifest::Unread::Role;

std::string first_text(const Value& value, std::initializer_list<std::string_view> paths) {
  for (const std::string_view path : paths) {
    if (std::string text = text_at(value, path); !text.empty()) return text;
  }
  return "";
}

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

GitSource git_source(const Object* source) {
  if (source == nullptr) return {};
  return {text_at(source->value, "spec.url"),
          first_text(value_at(source->value, "spec.ref"),
                     {"commit", "digest", "name", "semver", "tag", "branch"}),
          source->kind == "GitRepository", text_at(source->value, "spec.ignore")};
}

// Of a ConfigMap or a Secret, decoded. What is encrypted stays as it is.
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

// A built-in transformer that touches only objects' own metadata, as Flux does.
std::string metadata_transformer(const char* kind, const std::string& field, const Value& pairs) {
  const Value spec = {{"path", "metadata/" + field}, {"create", true}};
  return to_text({{"apiVersion", "builtin"},
                  {"kind", kind},
                  {"metadata", {{"name", "flux-" + field}}},
                  {field, pairs},
                  {"fieldSpecs", Value::array({spec})}});
}

// The fields that a Kustomization and a post-renderer share with kustomize.
Value kustomize_fields(const Value& spec) {
  Value fields = Value::object();
  for (const char* key : {"patches", "images", "components", "namePrefix", "nameSuffix"}) {
    if (!value_at(spec, key).is_null()) fields[key] = spec[key];
  }
  for (const Value& patch : list_at(spec, "patchesStrategicMerge"))
    fields["patches"].push_back({{"patch", to_text(patch)}});
  for (const Value& patch : list_at(spec, "patchesJson6902")) {
    fields["patches"].push_back(
        {{"patch", to_text(value_at(patch, "patch"))}, {"target", value_at(patch, "target")}});
  }
  return fields;
}

void add_common_metadata(const Value& spec, Value labels, Value& fields) {
  merge_values(labels, value_at(spec, "commonMetadata.labels"));
  if (labels.is_object())
    fields["transformers"].push_back(metadata_transformer("LabelTransformer", "labels", labels));
  if (const Value& pairs = value_at(spec, "commonMetadata.annotations"); pairs.is_object()) {
    fields["transformers"].push_back(
        metadata_transformer("AnnotationsTransformer", "annotations", pairs));
  }
}

Part flux_part(const Request& request) {
  Part part = request.parent.child(request.object);
  const std::string remote =
      first_text(request.spec(), {"kubeConfig.secretRef.name", "kubeConfig.configMapRef.name"});
  if (!remote.empty()) part.cluster = remote;
  return part;
}

// "a.b" and a value become {"a": {"b": value}}. False for a path with an index or an escape.
bool set_value(Value& values, const std::string& path, const std::string& text) {
  if (path.find_first_of("[\\,=") != std::string::npos) return false;
  Value* at = &values;
  for (const std::string_view key : split(path, '.')) {
    if (!at->is_object()) *at = Value::object();
    at = &(*at)[std::string(key)];
  }
  const auto number = parse_integer<int64_t>(text);
  *at = text == "true" || text == "false" ? Value(text == "true")
        : number                          ? Value(*number)
                                          : Value(text);
  return true;
}

// Takes one entry of valuesFrom.
void add_values_from(const Request& request, const Value& reference, Release& release, Part& part) {
  const std::string key =
      reference.contains("valuesKey") ? text_at(reference, "valuesKey") : "values.yaml";
  const std::string target = text_at(reference, "targetPath");
  const Object* holder = find_referent(request.cluster, reference, request.object.name_space);
  const auto data = holder != nullptr ? data_of(*holder) : std::map<std::string, std::string>();
  const auto found = data.find(key);
  if (found == data.end() && value_at(reference, "optional") == true) return;
  const bool is_known = found != data.end() && !is_ciphertext(*holder, found->second);
  std::string text = found == data.end() ? "" : found->second;
  if (!is_known) {
    part.is_guess = true;
    part.add_unread(Role::kRoutes, "some values are encrypted or not in the input",
                    hash_of_parts({to_text(reference), text}))
        .detail = text_at(reference, "kind") + " " + text_at(reference, "name");
    text = fmt::format("${{VALUE_{:04X}}}", hash64(to_text(reference)) & 0xFFFF);
  } else {
    part.plan.editors.push_back(holder->place);
  }
  if (target.empty()) {
    if (is_known) merge_values(release.values, values_in(text, holder->place, part));
  } else if (!set_value(release.values, target, text)) {
    release.flags.push_back(fmt::format("--set={}={}", target, text));
  }
}

// `chart` has the fields of a HelmChart's spec, and `source` is what it names.
std::optional<fs::path> find_flux_chart(const Request& request, const Value& chart,
                                        const Object* source, const Value& identity, Part& part) {
  const std::string name = text_at(chart, "chart"), kind = text_at(chart, "sourceRef.kind");
  if (kind == "GitRepository" || kind == "Bucket")
    return find_folder(request, git_source(source), name, identity, part);
  if (source == nullptr) {
    part.give_up(request.planning.can_fetch() ? "its source is not in the input" : kAddFetch, "",
                 hash64(to_text(identity)));
    return std::nullopt;
  }
  const GitSource remote = git_source(source);
  const bool is_artifact = source->kind == "OCIRepository";
  return fetch_chart(request,
                     {.repository = remote.url,
                      .name = is_artifact ? "" : name,
                      .version = is_artifact ? remote.revision : text_at(chart, "version"),
                      .plain_http = value_at(source->value, "spec.insecure") == true},
                     identity, part);
}

// The chart's own values files. Those of a git repository are named from its top.
void add_values_files(const Request& request, const Value& chart, Release& release, Part& part) {
  const Files& files = request.planning.files;
  for (const Value& name : list_at(chart, "valuesFiles")) {
    const auto file = find_in_repository(files, release.chart, scalar_text(name));
    if (file) {
      release.values_files.push_back(*file);
    } else if (value_at(chart, "ignoreMissingValuesFiles") != true) {
      part.plan.refuse(file.error(), place_of(request.object.place, scalar_text(name)));
    }
  }
}

}  // namespace

Part flux_kustomization(const Request& request) {
  const Value& spec = request.spec();
  const Object& object = request.object;
  Part part = flux_part(request);
  part.post_build = value_at(spec, "postBuild");
  part.own_namespace = object.name_space;
  part.own_cluster = request.parent.cluster;
  Value fields = kustomize_fields(spec);
  if (spec.contains("targetNamespace")) fields["namespace"] = text_at(spec, "targetNamespace");
  const std::string path = text_at(spec, "path");
  const Object* source =
      find_referent(request.cluster, value_at(spec, "sourceRef"), object.name_space);
  const Value identity = {fields, path, part.post_build, value_at(spec, "commonMetadata")};
  const auto folder = find_folder(request, git_source(source), path, identity, part);
  if (!folder) return part;
  add_common_metadata(spec,
                      {{"kustomize.toolkit.fluxcd.io/name", object.name},
                       {"kustomize.toolkit.fluxcd.io/namespace", object.name_space}},
                      fields);
  adopt(part, plan_kustomize(request.planning, {*folder, std::move(fields)}));
  return part;
}

Part flux_release(const Request& request) {
  const Value& spec = request.spec();
  const Object& object = request.object;
  Part part = flux_part(request);
  const std::string target = text_at(spec, "targetNamespace");
  Release release{.name = text_at(spec, "releaseName"),
                  .name_space = part.name_space = target.empty() ? object.name_space : target};
  if (release.name.empty())
    release.name = target.empty() ? object.name : target + "-" + object.name;
  for (const Value& reference : list_at(spec, "valuesFrom"))
    add_values_from(request, reference, release, part);
  merge_values(release.values, value_at(spec, "values"));
  // Images are no concern of a route, so they are left out where the chart cannot be had.
  Value patches = Value::array();
  for (const Value& renderer : list_at(spec, "postRenderers")) {
    patches.push_back(part.patches.emplace_back(kustomize_fields(value_at(renderer, "kustomize"))));
    patches.back().erase("images");
  }
  Value common;
  add_common_metadata(spec, {}, common);
  if (common.is_object()) patches.push_back(part.patches.emplace_back(std::move(common)));

  Value chart = value_at(spec, "chart.spec");
  if (spec.contains("chartRef")) {
    const Object* named = find_referent(request.cluster, spec["chartRef"], object.name_space);
    chart = named != nullptr && named->kind == "HelmChart" ? value_at(named->value, "spec")
                                                           : Value{{"sourceRef", spec["chartRef"]}};
  }
  if (chart.is_object()) chart.erase("interval");
  const Object* source =
      find_referent(request.cluster, value_at(chart, "sourceRef"), object.name_space);
  const Value identity = {chart,          release.name,  release.name_space,
                          release.values, release.flags, patches};
  const auto folder = find_flux_chart(request, chart, source, identity, part);
  if (!folder) return part;
  release.chart = *folder;
  add_values_files(request, chart, release, part);
  adopt(part, plan_helm(request.planning, release));
  part.plan.depend_on(hash64(to_text(patches)));
  return part;
}

bool has_variable_sources(const Part& part, const Cluster& cluster) {
  return std::ranges::all_of(list_at(part.post_build, "substituteFrom"), [&](const Value& from) {
    return find_referent(cluster, from, part.own_namespace) != nullptr;
  });
}

void apply_post_build(Part& part, const Cluster& cluster, const Variables& given,
                      std::map<std::string, manifest::Unread>& encrypted) {
  Variables variables;
  uint64_t ciphertexts = 0;
  for (const Value& from : list_at(part.post_build, "substituteFrom")) {
    const Object* holder = find_referent(cluster, from, part.own_namespace);
    if (holder == nullptr) continue;
    for (auto& [name, text] : data_of(*holder)) {
      std::erase(text, '\n');
      variables[name] = is_ciphertext(*holder, text) ? std::nullopt : std::optional(text);
      if (!is_ciphertext(*holder, text)) continue;
      ciphertexts += hash_of_parts({name, text});
      encrypted[holder->id() + " " + name] = {
          .role = Role::kSetting,
          .source = holder->place.source,
          .span = holder->place.span,
          .noun = name,
          .name = fmt::format("${{{}}} of {}", name, holder->id()),
          .reason = holder->kind == "SealedSecret" ? "sealed" : "encrypted with SOPS",
          .hash = hash64(text)};
    }
    if (holder->kind == "ConfigMap") part.plan.editors.push_back(holder->place);
  }
  if (const Value& own = value_at(part.post_build, "substitute"); own.is_object()) {
    for (const auto& [name, value] : own.items()) variables[name] = scalar_text(value);
  }
  for (const auto& [name, value] : given) variables[name] = value;
  uint64_t hash = 0;
  for (const auto& [name, value] : variables) hash += hash_of_parts({name, value.value_or("")});
  part.plan.depend_on(hash);
  // What was not rendered may use any variable.
  if (part.failed) {
    part.plan.unread.back().hash += hash64(std::to_string(hash), ciphertexts);
    return;
  }

  static const RE2 kDisabled(R"(\n    kustomize\.toolkit\.fluxcd\.io/substitute: "?disabled)");
  std::string output;
  for (const manifest::Piece& document : manifest::split_documents(part.output)) {
    if (!output.empty()) output += "---\n";
    output += RE2::PartialMatch(document.text, kDisabled)
                  ? std::string(document.text)
                  : substitute_as_flux(document.text, variables);
    if (output.size() > kMaxRenderOutputBytes) {
      part.give_up("its variables make it longer than the limit", "", hash64(output));
      output.clear();
      break;
    }
  }
  part.output = std::move(output);
}

}  // namespace minke::repository
