// kustomize follows any path or URL that a kustomization names. So it never sees the originals:
// each kustomization is parsed here, and written anew with only references that were checked.
#include <algorithm>
#include <array>

#include "compiler/repository/plan.h"
#include "compiler/repository/remote_base.h"
#include "compiler/yaml/encoding.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

constexpr size_t kMaxPlugins = 1000;

struct Scope {
  fs::path folder;  // What references start from.
  Place place;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool is_inline(const Value& entry) {
  const std::string text = scalar_text(entry);
  return text.contains('\n') || text.contains(": ") || text.starts_with('{');
}

void add_fields(Value& kustomization, const Value& additions) {
  for (const auto& [key, value] : additions.items()) {
    Value& own = kustomization[key];
    if (own.is_array() && value.is_array()) {
      own.insert(own.end(), value.begin(), value.end());
    } else if (value.is_object()) {
      merge_values(own, value);
    } else {
      own = value;
    }
  }
}

class KustomizePlanner {
 public:
  explicit KustomizePlanner(const Planning& planning)
      : planning_(planning), files_(planning.files) {}

  Plan plan(const Kustomize& request) {
    add_folder(request.folder, request.additions);
    return finish(request.folder);
  }

  Plan plan_over(const fs::path& folder, const std::string& objects, Value kustomization) {
    const std::string staged = files_.staged_name(folder);
    check_fields(kustomization, {folder, {}});
    kustomization["resources"] = Value::array({"minke-objects.yaml"});
    plan_.stage(staged + "/minke-objects.yaml", objects);
    plan_.stage(staged + "/kustomization.yaml", to_text(kustomization));
    return finish(folder);
  }

 private:
  Plan finish(const fs::path& folder) {
    plan_.invocation.tool = Tool::kKustomize;
    // Nothing but the repository's own files is there to be loaded, and Flux allows this too.
    plan_.invocation.arguments = {"--load-restrictor=LoadRestrictionsNone",
                                  "./" + files_.staged_name(folder)};
    // A base is walked before the overlay's own patches, which win over it.
    std::ranges::reverse(plan_.editors);
    plan_.depend_on(edits_);
    return std::move(plan_);
  }

  void refuse(std::string why, const Scope& scope, std::string_view written) {
    plan_.refuse(std::move(why), place_of(scope.place, written));
  }

  void add_folder(const fs::path& folder, const Value& additions = {}) {
    if (std::ranges::count(stack_, folder) > 0 || stack_.size() > kMaxRenderDepth) {
      plan_.has_cycle = true;
      return plan_.refuse(files_.name_of(folder) + " includes itself, or lies too deep",
                          plan_.declared);
    }
    if (!folders_.insert(folder).second) return;
    stack_.push_back(folder);
    Scope scope{folder, {}};
    Value kustomization = load_kustomization(scope);
    if (additions.is_object()) add_fields(kustomization, additions);
    note_edits(kustomization);
    check_kustomization(kustomization, scope);
    const fs::path own = kustomization_in(folder);
    const fs::path name = own.empty() ? "kustomization.yaml" : own.filename();
    plan_.stage(files_.staged_name(folder) / name, to_text(kustomization));
    stack_.pop_back();
  }

  void note_edits(Value kustomization) {
    for (const char* key : {"resources", "images", "replicas", "helmCharts"})
      kustomization.erase(key);
    edits_ = hash64(to_text(kustomization), edits_);
  }

  Value load_kustomization(Scope& scope) {
    const fs::path named = kustomization_in(scope.folder);
    if (named.empty()) {
      Value resources = Value::array();
      list_manifests(scope.folder, "", resources);
      return {{"resources", std::move(resources)}};
    }
    plan_.used.insert(named);
    const auto file = files_.resolve(scope.folder, named.filename().native());
    const auto source = file ? files_.source(*file) : fail(file);
    scope.place.source = source.value_or(std::make_shared<const Source>(files_.name_of(named), ""));
    if (!plan_.declared.source) plan_.declared = scope.place;
    const auto trees = manifest::parse_documents(scope.place.source->text());
    if (!source) {
      plan_.refuse(source.error(), scope.place);
    } else if (!trees) {
      plan_.refuse(trees.error().message, {*source, trees.error().span});
    } else if (trees->empty() || !trees->front().root.is(manifest::NodeType::kMap)) {
      plan_.refuse("a kustomization is a map, with keys such as resources", scope.place);
    } else {
      return to_value(trees->front().root);
    }
    return Value::object();
  }

  // As Flux does for a folder with no kustomization.
  void list_manifests(const fs::path& top, const fs::path& under, Value& resources) {
    for (const fs::path& name : Files::list(top / under)) {
      const fs::path path = under / name;
      std::error_code ignored;
      if (!is_folder(top / path)) {
        if (has_yaml_name(name)) resources.push_back("./" + path.string());
      } else if (fs::is_symlink(top / path, ignored)) {
        continue;
      } else if (!kustomization_in(top / path).empty()) {
        resources.push_back("./" + path.string());
      } else {
        list_manifests(top, path, resources);
      }
    }
  }

  // Go matches a field's name in any letter case, and by Unicode's rules.
  template <typename Visit>
  void for_each_field(Value& map, const Scope& scope, const Visit& visit) {
    if (!map.is_object()) return;
    for (const auto& [key, value] : map.items()) {
      if (!manifest::is_ascii(key)) refuse(fmt::format("there is no field {}", key), scope, key);
      visit(to_lower(key), value);
    }
  }

  void check_kustomization(Value& kustomization, const Scope& scope) {
    for_each_field(kustomization, scope, [&](const std::string& key, Value& value) {
      if (is_one_of(key, {"resources", "bases", "components"})) check_resources(value, scope);
    });
    if (scope.place.source) plan_.editors.push_back(scope.place);
    add_charts(kustomization, scope);
    check_fields(kustomization, scope);
  }

  // The fields that name files, in a kustomization or in a built-in plugin's settings.
  void check_fields(Value& map, const Scope& scope) {
    for_each_field(map, scope, [&](const std::string& key, Value& value) {
      if (is_one_of(key, {"generators", "transformers", "validators"})) {
        Value kept = Value::array();
        add_plugin_list(value, scope, scope, kept);
        value = std::move(kept);
      } else if (is_one_of(key, {"path", "targetfilepath", "env"})) {
        check_file(value, scope, false);
      } else if (key == "openapi") {
        check_fields(value, scope);
      } else if (value.is_array()) {
        for (Value& entry : value) check_entry(key, entry, scope);
      }
    });
  }

  void check_entry(const std::string& list, Value& entry, const Scope& scope) {
    if (is_one_of(list, {"files", "envs", "crds", "configurations"})) {
      check_file(entry, scope, list == "files");
    } else if (is_one_of(list, {"patchesstrategicmerge", "paths", "patches"}) &&
               entry.is_string()) {
      check_patch(entry, scope);
    } else if (is_one_of(list, {"patches", "patchesjson6902", "replacements", "configmapgenerator",
                                "secretgenerator", "items"})) {
      check_fields(entry, scope);
    }
  }

  // kustomize takes a text that does not parse for a path, so an inline patch becomes a file.
  void check_patch(Value& entry, const Scope& scope) {
    if (!is_inline(entry)) return check_file(entry, scope, false);
    entry = stage_own(scope, entry.get<std::string>());
  }

  std::string stage_own(const Scope& scope, const std::string& text) {
    const std::string name = fmt::format("minke-{}.yaml", fingerprint(text));
    plan_.stage(files_.staged_name(scope.folder) + "/" + name, text);
    return "./" + name;
  }

  // It starts with a dot, so kustomize cannot take it for a URL.
  std::string reference_to(const fs::path& target, const Scope& scope) const {
    const fs::path staged = files_.staged_name(target);
    return "./" + staged.lexically_relative(files_.staged_name(scope.folder)).string();
  }

  void check_file(Value& entry, const Scope& scope, bool may_have_key) {
    if (!entry.is_string() || entry.get<std::string>().empty()) return;
    const std::string written = entry;
    const size_t start = may_have_key ? written.find('=') + 1 : 0;
    const std::string path = written.substr(start);
    auto file = parse_remote_base(path) ? fail("{} is remote, which only a resource may be", path)
                                        : files_.resolve(scope.folder, path);
    if (file && !is_file(*file)) file = fail("{} is no file", path);
    if (!file) return refuse(file.error(), scope, path);
    if (!plan_.stage_file(files_, *file, files_.staged_name(*file))) return;
    plan_.editors.push_back({*files_.source(*file)});
    edits_ = hash64(*files_.bytes(*file), edits_);
    // A generator's key is the file's name as written, which a link may not share.
    const std::string key = start > 0      ? written.substr(0, start)
                            : may_have_key ? fs::path(path).filename().string() + "="
                                           : "";
    entry = key + reference_to(*file, scope);
  }

  void check_resources(Value& list, const Scope& scope) {
    if (!list.is_array()) return;
    Value kept = Value::array();
    for (const Value& entry : list) {
      const auto target = find_resource(scalar_text(entry), scope);
      if (!target) continue;
      if (is_folder(*target)) {
        add_folder(*target);
      } else if (plan_.stage_file(files_, *target, files_.staged_name(*target))) {
        plan_.resources.push_back(*files_.source(*target));
      }
      kept.push_back(reference_to(*target, scope));
    }
    list = std::move(kept);
  }

  // A file, or a folder with a kustomization. If there is none, the plan says why.
  std::optional<fs::path> find_resource(const std::string& written, const Scope& scope) {
    if (written.empty()) return std::nullopt;
    const auto remote = parse_remote_base(written);
    const auto target = remote ? fetch(*remote) : files_.resolve(scope.folder, written);
    if (!target && remote) {
      leave_out("base", written, target.error(), place_of(scope.place, written), written);
    } else if (!target) {
      refuse(target.error(), scope, written);
    } else if (is_folder(*target) && kustomization_in(*target).empty()) {
      refuse(written + " is a folder with no kustomization", scope, written);
    } else {
      return *target;
    }
    return std::nullopt;
  }

  // A plugin loads its files from the folder of its `user`, wherever it is listed. So the plugins
  // of another folder are copied there.
  void add_plugin_list(const Value& list, const Scope& scope, const Scope& user, Value& kept) {
    for (const Value& entry : list.is_array() ? list : Value::array()) {
      if (++plugins_ > kMaxPlugins) return plan_.refuse("there are too many plugins", scope.place);
      if (is_inline(entry)) {
        add_plugins(scalar_text(entry), {user.folder, scope.place}, kept);
      } else if (const auto target = find_resource(scalar_text(entry), scope); !target) {
        continue;
      } else if (is_folder(*target)) {
        add_plugin_folder({*target, {}}, user, kept);
      } else if (plan_.stage_file(files_, *target, files_.staged_name(*target))) {
        plan_.editors.push_back({*files_.source(*target)});
        add_plugins((*files_.source(*target))->text(), {user.folder, plan_.editors.back()}, kept);
      }
    }
  }

  void add_plugin_folder(Scope scope, const Scope& user, Value& kept) {
    Value kustomization = load_kustomization(scope);
    for_each_field(kustomization, scope, [&](const std::string& key, const Value& value) {
      if (key == "resources") {
        add_plugin_list(value, scope, user, kept);
      } else if (!is_one_of(key, {"apiversion", "kind", "metadata"})) {
        // A patch could give a plugin any path, after the check.
        refuse("a kustomization of transformers or generators may only list them", scope, key);
      }
    });
  }

  Result<fs::path> fetch(const RemoteBase& base) {
    if (!planning_.can_fetch()) return fail("{}", kAddFetch);
    const auto top =
        planning_.admit(base.is_file ? planning_.tools->fetch_file(base.url)
                                     : planning_.tools->fetch_git(base.url, base.revision));
    return top ? files_.resolve(*top, base.is_file ? "objects.yaml" : base.folder) : top;
  }

  void leave_out(const std::string& noun, const std::string& name, const std::string& why,
                 const Place& place, const std::string& identity) {
    const bool is_plain = why == kAddFetch || noun == "plugin";
    plan_.unread.push_back({.role = manifest::Unread::Role::kFailure,
                            .source = place.source,
                            .span = place.span,
                            .noun = noun,
                            .name = name,
                            .reason = is_plain ? why : "the download failed",
                            .detail = is_plain ? "" : why,
                            .hash = hash64(identity)});
  }

  // Only kustomize's own plugins are kept. Any other is a program.
  void add_plugins(std::string_view text, const Scope& scope, Value& references) {
    const Place& place = scope.place;
    const auto trees = manifest::parse_documents(text);
    if (!trees) return plan_.refuse(trees.error().message, place);
    std::string kept;
    for (const manifest::Tree& tree : *trees) {
      Value plugin = to_value(tree.root);
      const std::string kind = text_at(plugin, "kind");
      if (text_at(plugin, "apiVersion") != "builtin" || kind.starts_with("HelmChart")) {
        leave_out("plugin", kind + "/" + text_at(plugin, "metadata.name"), "minke runs no plugin",
                  place, to_text(plugin));
        // A generator such as KSOPS makes Secrets, and no reason to refuse an artifact.
        if (equals_ignoring_case(kind, "ksops"))
          plan_.unread.back().role = manifest::Unread::Role::kRoutes;
        continue;
      }
      note_edits(plugin);
      check_fields(plugin, scope);
      kept += "---\n" + to_text(plugin) + "\n";
    }
    if (!kept.empty()) references.push_back(stage_own(scope, kept));
  }

  // kustomize would run helm with whatever the kustomization says, so minke runs it first.
  void add_charts(Value& kustomization, const Scope& scope) {
    for (const Value& chart : Value::array_t(list_at(kustomization, "helmCharts"))) {
      const std::string name = text_at(chart, "name");
      const Place place = place_of(scope.place, name);
      auto release = release_of(chart, kustomization, scope);
      if (!release) {
        plan_.refuse(release.error(), place);
      } else if (const auto folder = find_chart(chart, kustomization, scope); !folder) {
        std::string identity = to_text(chart);
        for (const fs::path& file : release->values_files)
          identity += files_.bytes(file).value_or("");
        leave_out("chart", name, folder.error(), place, identity);
      } else {
        release->chart = *folder;
        add_chart(plan_helm(planning_, *release), kustomization, scope);
      }
    }
    kustomization.erase("helmCharts");
    kustomization.erase("helmGlobals");
  }

  void add_chart(Plan chart, Value& kustomization, const Scope& scope) {
    plan_.used.insert(chart.used.begin(), chart.used.end());
    plan_.editors.insert(plan_.editors.end(), chart.editors.rbegin(), chart.editors.rend());
    plan_.unread.insert(plan_.unread.end(), chart.unread.begin(), chart.unread.end());
    if (!chart.problem.empty()) plan_.refuse(chart.problem, chart.problem_place);
    const std::string name = fmt::format("minke-chart-{}.yaml", plan_.charts.size());
    add_fields(kustomization, {{"resources", Value::array({"./" + name})}});
    chart.output_name = files_.staged_name(scope.folder) + "/" + name;
    plan_.charts.push_back(std::move(chart));
  }

  Result<Release> release_of(const Value& chart, const Value& kustomization, const Scope& scope) {
    Release release{.name = text_at(chart, "releaseName"),
                    .name_space = text_at(chart, "namespace"),
                    .values = value_at(chart, "valuesInline")};
    if (release.name.empty()) release.name = "release-name";
    if (release.name_space.empty()) release.name_space = text_at(kustomization, "namespace");
    Value::array_t names = list_at(chart, "additionalValuesFiles");
    if (chart.contains("valuesFile")) names.insert(names.begin(), chart["valuesFile"]);
    for (const Value& name : names) {
      const auto file = files_.resolve(scope.folder, scalar_text(name));
      if (!file) return fail(file);
      release.values_files.push_back(*file);
      plan_.used.insert(*file);
    }
    for (const Value& version : list_at(chart, "apiVersions"))
      release.flags.push_back("--api-versions=" + scalar_text(version));
    if (chart.contains("kubeVersion"))
      release.flags.push_back("--kube-version=" + text_at(chart, "kubeVersion"));
    if (value_at(chart, "includeCRDs") == true) release.flags.emplace_back("--include-crds=true");
    if (value_at(chart, "skipTests") == true) release.flags.emplace_back("--skip-tests=true");
    if (value_at(chart, "skipHooks") == true) release.flags.emplace_back("--no-hooks=true");
    return release;
  }

  Result<fs::path> find_chart(const Value& chart, const Value& kustomization, const Scope& scope) {
    const std::string name = text_at(chart, "name"), version = text_at(chart, "version");
    const std::string repository = text_at(chart, "repo");
    fs::path home = text_at(kustomization, "helmGlobals.chartHome");
    if (home.empty()) home = "charts";
    if (!repository.empty() && !version.empty()) home /= name + "-" + version;
    auto local = files_.resolve(scope.folder, (home / name).native());
    if (local || repository.empty()) return local;
    if (!planning_.can_fetch()) return fail("{}", kAddFetch);
    return planning_.admit(planning_.tools->fetch_chart({repository, name, version}));
  }

  const Planning& planning_;
  Files& files_;
  Plan plan_;
  std::vector<fs::path> stack_;
  std::set<fs::path> folders_;
  size_t plugins_ = 0;
  uint64_t edits_ = 0;  // Of all that could change a route in a base that was left out.
};

}  // namespace

Plan plan_kustomize(const Planning& planning, const Kustomize& request) {
  return KustomizePlanner(planning).plan(request);
}

Plan plan_patches(const Planning& planning, const fs::path& folder, const std::string& objects,
                  const Value& additions) {
  return KustomizePlanner(planning).plan_over(folder, objects, additions);
}

}  // namespace minke::repository
