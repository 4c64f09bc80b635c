// Flux's Kustomization and HelmRelease.

#include "compiler/repository/deployers.h"
#include "compiler/repository/flux_references.h"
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

GitSource git_source(const Object* source) {
  if (source == nullptr) return {};
  return {text_at(source->value, "spec.url"),
          first_text(value_at(source->value, "spec.ref"),
                     {"commit", "digest", "name", "semver", "tag", "branch"}),
          source->kind == "GitRepository", text_at(source->value, "spec.ignore")};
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

}  // namespace minke::repository
