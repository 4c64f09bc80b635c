// Argo CD's Application.
#include <fnmatch.h>

#include <algorithm>

#include "compiler/repository/deployers.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

GitSource source_of(const Value& source) {
  return {text_at(source, "repoURL"), text_at(source, "targetRevision")};
}

// Empty for the cluster that Argo CD runs in.
std::string destination_of(const Value& spec) {
  const std::string name = text_at(spec, "destination.name");
  if (!name.empty()) return name == "in-cluster" ? "" : name;
  const std::string server = text_at(spec, "destination.server");
  std::string_view host = server;
  if (host.contains("://")) host.remove_prefix(host.find("://") + 3);
  while (host.ends_with('/')) host.remove_suffix(1);
  return host.starts_with("kubernetes.default.svc") ? "" : std::string(host);
}

// One glob, or several as in "{a.yaml,b/*}".
bool matches_globs(std::string_view globs, const fs::path& path) {
  if (globs.starts_with('{') && globs.ends_with('}')) globs = globs.substr(1, globs.size() - 2);
  return std::ranges::any_of(split(globs, ','), [&](std::string_view glob) {
    return ::fnmatch(std::string(glob).c_str(), path.c_str(), 0) == 0;
  });
}

// One of an Application's sources.
class SourcePlanner {
 public:
  SourcePlanner(const Request& request, Value source, Part& part)
      : request_(request),
        files_(request.planning.files),
        source_(std::move(source)),
        part_(part) {}

  void plan() {
    Value identity = {source_, value_at(request_.spec(), "destination")};
    if (source_.contains("plugin"))
      return part_.give_up("minke runs no plugin", "", hash_with_folder(identity));
    // A chart that cannot be had still changes with the values files that the repository holds.
    std::vector<fs::path> shared = find_shared_values();
    for (const fs::path& file : shared) {
      if (file.empty()) continue;
      identity.push_back(value_or_null(files_.bytes(file).value_or("")));
      part_.plan.used.insert(file);
    }
    if (part_.failed) {
      part_.plan.unread.back().hash += hash64(to_text(identity));
      return;
    }
    const auto folder =
        source_.contains("chart")
            ? fetch_chart(request_, remote_chart(), identity, part_)
            : find_folder(request_, source_of(source_), text_at(source_, "path"), identity, part_);
    if (!folder) return;
    if (add_overrides(*folder)) shared = find_shared_values();
    if (part_.failed) return;
    if (is_file(*folder / "Chart.yaml") && !source_.contains("kustomize")) {
      adopt(part_, plan_helm(request_.planning, release(*folder, shared)));
    } else if (!kustomization_in(*folder).empty()) {
      adopt(part_, plan_kustomize(request_.planning, {*folder, kustomize_fields()}));
    } else {
      std::vector<fs::path> paths;
      list_directory(*folder, "", paths);
      adopt(part_, plan_files(files_, paths));
    }
  }

 private:
  // Argo CD merges these two files into the source. False if the folder has neither.
  bool add_overrides(const fs::path& folder) {
    bool has_any = false;
    for (const std::string& suffix : {std::string(), "-" + request_.object.name}) {
      const auto file = files_.resolve(folder, ".argocd-source" + suffix + ".yaml");
      const auto text = file ? files_.source(*file) : fail(file);
      if (!text) continue;
      has_any = true;
      part_.plan.used.insert(*file);
      part_.plan.editors.insert(part_.plan.editors.begin(), {*text});
      const Result<Value> overrides = parse_value((*text)->text());
      if (!overrides) part_.plan.refuse(overrides.error(), {*text});
      if (overrides && overrides->is_object()) source_.merge_patch(*overrides);
    }
    return has_any;
  }

  // A plugin may read any file in its folder.
  uint64_t hash_with_folder(const Value& identity) {
    uint64_t hash = hash64(to_text(identity));
    const auto folder = find_in_repository(files_, part_.home, text_at(source_, "path"));
    if (!folder) return hash;
    std::error_code ignored;
    for (const auto& entry : fs::recursive_directory_iterator(*folder, ignored)) {
      const std::string name = entry.path().lexically_relative(*folder);
      const auto file = files_.resolve(*folder, name);
      if (file && is_file(*file)) hash += hash_of_parts({name, files_.bytes(*file).value_or("")});
    }
    return hash;
  }

  RemoteChart remote_chart() const {
    const std::string url = text_at(source_, "repoURL");
    return {url.contains("://") ? url : "oci://" + url, text_at(source_, "chart"),
            text_at(source_, "targetRevision")};
  }

  void refuse_unless_optional(const std::string& why, const std::string& name) {
    if (value_at(source_, "helm.ignoreMissingValueFiles") != true)
      part_.plan.refuse(why, place_of(request_.object.place, name));
  }

  // For each of valueFiles, its path if it is written "$name/path" and so lies in another source.
  std::vector<fs::path> find_shared_values() {
    std::vector<fs::path> found;
    for (const Value& entry : list_at(source_, "helm.valueFiles")) {
      const std::string name = scalar_text(entry);
      fs::path& file = found.emplace_back();
      if (!name.starts_with('$') || !name.contains('/')) continue;
      const fs::path path = name.substr(name.find('/') + 1);
      if (const auto here = find_in_repository(files_, part_.home, path.native())) {
        file = *here;
      } else if (value_at(source_, "helm.ignoreMissingValueFiles") != true && !part_.failed) {
        part_.give_up("its values are not in this repository", name,
                      hash64(to_text(value_at(request_.spec(), "sources"))));
      }
    }
    return found;
  }

  Release release(const fs::path& chart, const std::vector<fs::path>& shared) {
    const Value& helm = value_at(source_, "helm");
    Release release{
        .chart = chart,
        .name = helm.contains("releaseName") ? text_at(helm, "releaseName") : request_.object.name,
        .name_space = helm.contains("namespace") ? text_at(helm, "namespace") : part_.name_space,
        .values = value_at(helm, "valuesObject")};
    if (release.values.is_null())
      release.values = values_in(text_at(helm, "values"), request_.object.place, part_);
    for (size_t i = 0; i < shared.size(); ++i) {
      const std::string name = scalar_text(list_at(helm, "valueFiles")[i]);
      const auto file = !shared[i].empty()      ? shared[i]
                        : name.starts_with('/') ? find_in_repository(files_, chart, name)
                                                : files_.resolve(chart, name);
      if (file) {
        release.values_files.push_back(*file);
      } else {
        refuse_unless_optional(file.error(), name);
      }
    }
    for (const Value& parameter : list_at(helm, "parameters")) {
      std::string value = text_at(parameter, "value");
      if (!value.starts_with('{')) value = with_commas_escaped(value);
      release.flags.push_back(fmt::format(
          "--{}={}={}", value_at(parameter, "forceString") == true ? "set-string" : "set",
          text_at(parameter, "name"), value));
    }
    for (const Value& parameter : list_at(helm, "fileParameters")) {
      const auto file = files_.resolve(chart, text_at(parameter, "path"));
      const auto text = file ? files_.bytes(*file) : fail(file);
      if (!text) part_.plan.refuse(text.error(), request_.object.place);
      release.flags.push_back(
          fmt::format("--set-literal={}={}", text_at(parameter, "name"), text.value_or("")));
    }
    for (const Value& version : list_at(helm, "apiVersions"))
      release.flags.push_back("--api-versions=" + scalar_text(version));
    if (helm.contains("kubeVersion"))
      release.flags.push_back("--kube-version=" + text_at(helm, "kubeVersion"));
    return release;
  }

  static std::string with_commas_escaped(std::string_view value) {
    std::string escaped;
    for (const char c : value) {
      if (c == ',' && !escaped.ends_with('\\')) escaped += '\\';
      escaped += c;
    }
    return escaped;
  }

  Value kustomize_fields() const {
    const Value& asked = value_at(source_, "kustomize");
    Value fields = Value::object();
    for (const char* key : {"namePrefix", "nameSuffix", "namespace", "commonLabels",
                            "commonAnnotations", "patches", "components"}) {
      if (!value_at(asked, key).is_null()) fields[key] = asked[key];
    }
    if (value_at(asked, "labelWithoutSelector") == true && fields.contains("commonLabels")) {
      fields["labels"].push_back({{"pairs", fields["commonLabels"]}});
      fields.erase("commonLabels");
    }
    for (const Value& image : list_at(asked, "images"))
      fields["images"].push_back(image_of(scalar_text(image)));
    return fields;
  }

  // From "old=new:tag", "name:tag" or "name@digest".
  static Value image_of(const std::string& text) {
    const std::string fresh = text.substr(text.find('=') + 1);
    const size_t end =
        fresh.contains('@') ? fresh.find('@') : fresh.find(':', fresh.rfind('/') + 1);
    const std::string name = fresh.substr(0, end);
    Value image = {{"name", text.contains('=') ? text.substr(0, text.find('=')) : name},
                   {"newName", name}};
    if (end != std::string::npos)
      image[fresh[end] == '@' ? "digest" : "newTag"] = fresh.substr(end + 1);
    return image;
  }

  void list_directory(const fs::path& top, const fs::path& under, std::vector<fs::path>& paths) {
    const Value& options = value_at(source_, "directory");
    for (const fs::path& name : Files::list(top / under)) {
      const fs::path path = under / name;
      if (std::error_code ignored; is_folder(top / path)) {
        if (value_at(options, "recurse") == true && !fs::is_symlink(top / path, ignored))
          list_directory(top, path, paths);
        continue;
      }
      const bool is_jsonnet = name.extension() == ".jsonnet";
      if (!has_yaml_name(name) && name.extension() != ".json" && !is_jsonnet) continue;
      if (matches_globs(text_at(options, "exclude"), path)) continue;
      if (!text_at(options, "include").empty() && !matches_globs(text_at(options, "include"), path))
        continue;
      const auto file = files_.resolve(top, path.native());
      if (!file) {
        part_.plan.refuse(file.error(), request_.object.place);
      } else if (is_jsonnet) {
        part_.add_unread(manifest::Unread::Role::kRoutes, "minke does not run Jsonnet",
                         hash_with_folder(options));
      } else {
        paths.push_back(*file);
      }
    }
  }

  const Request& request_;
  Files& files_;
  Value source_;
  Part& part_;
};

}  // namespace

std::vector<Part> argo_application(const Request& request) {
  const Value& spec = request.spec();
  Value::array_t sources = list_at(spec, "sources");
  if (sources.empty()) sources = {value_at(spec, "source")};
  if (spec.contains("sourceHydrator")) sources = {value_at(spec, "sourceHydrator.drySource")};
  std::vector<Part> parts;
  for (const Value& source : sources) {
    if (source.contains("ref") && !source.contains("path") && !source.contains("chart")) continue;
    Part part = request.parent.child(request.object);
    part.id += fmt::format("\n{}", parts.size());
    if (const std::string cluster = destination_of(spec); !cluster.empty()) part.cluster = cluster;
    part.name_space = text_at(spec, "destination.namespace");
    SourcePlanner(request, source, part).plan();
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace minke::repository
