// helm follows links out of a chart, and fails on a dependency that is absent. So it gets a copy of
// the chart, with each dependency in place or an empty chart standing in for it.
#include <algorithm>

#include "compiler/repository/plan.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

// One chart of the release.
struct Chart {
  fs::path folder;
  std::string staged;
  std::string title;  // As Helm calls it in "# Source:" comments: "shop/charts/web".
  Value values;       // What its parent or the release sets.
  size_t depth = 0;
};

bool is_switched_off(const Value& dependency, const Value& values) {
  const std::string conditions = text_at(dependency, "condition");
  for (const std::string_view condition : split(conditions, ',')) {
    const Value& value = value_at(values, trim(condition));
    if (value.is_boolean()) return value == false;
  }
  return false;
}

class HelmPlanner {
 public:
  HelmPlanner(const Planning& planning, const Release& release)
      : planning_(planning), files_(planning.files), release_(release) {}

  Plan plan() {
    const Value about = read_value(release_.chart, "Chart.yaml", &plan_.declared);
    const std::string name = text_at(about, "name");
    std::vector<std::string>& arguments = plan_.invocation.arguments;
    // A schema's $ref makes helm load any file or URL.
    arguments = {"--skip-schema-validation"};
    // Every cluster has this. A chart that does not find it falls back to a removed version.
    arguments.emplace_back("--api-versions=networking.k8s.io/v1/Ingress");
    if (!release_.name_space.empty()) arguments.push_back("--namespace=" + release_.name_space);
    const Value values = add_values();
    arguments.insert(arguments.end(), release_.flags.begin(), release_.flags.end());
    arguments.insert(arguments.end(),
                     {"--", release_.name.empty() ? to_lower(name) : release_.name, "./chart"});
    if (name.empty()) plan_.refuse("there is no Chart.yaml with a name here", plan_.declared);
    add_chart({release_.chart, "chart", name, values});
    plan_.invocation.tool = Tool::kHelm;
    return std::move(plan_);
  }

 private:
  // Null if the file is absent or does not parse. helm says what is wrong with it.
  Value read_value(const fs::path& folder, const char* name, Place* place = nullptr) {
    const auto file = files_.resolve(folder, name);
    const auto source = file ? files_.source(*file) : fail(file);
    if (!source) return {};
    if (place != nullptr && !files_.is_download(*file)) *place = {*source};
    return value_or_null((*source)->text());
  }

  Value add_values() {
    Value all;
    for (const fs::path& file : release_.values_files) {
      const std::string name = fmt::format("values-{}.yaml", plan_.invocation.files.size());
      if (!plan_.stage_file(files_, file, name)) continue;
      plan_.invocation.arguments.push_back("--values=" + name);
      const SourcePtr source = *files_.source(file);
      if (!files_.is_download(file)) plan_.editors.insert(plan_.editors.begin(), {source});
      merge_values(all, value_or_null(source->text()));
    }
    if (release_.values.is_object()) {
      plan_.stage("values.json", to_text(release_.values));
      plan_.invocation.arguments.emplace_back("--values=values.json");
      merge_values(all, release_.values);
    }
    return all;
  }

  void add_chart(const Chart& chart) {
    if (chart.depth > kMaxRenderDepth || ++charts_ > kMaxRenders)
      return plan_.refuse("the chart depends on itself, or on too many others", plan_.declared);
    Place values_place, place = plan_.declared;
    Value values = read_value(chart.folder, "values.yaml", &values_place);
    merge_values(values, chart.values);
    if (values_place.source) plan_.editors.push_back(values_place);
    copy_folder(chart, chart.folder, "", 0);
    Value about = read_value(chart.folder, "Chart.yaml", &place);
    if (!about.contains("dependencies")) about = read_value(chart.folder, "requirements.yaml");

    std::map<std::string, fs::path> vendored = find_vendored(chart);
    std::set<fs::path> listed;
    for (const Value& dependency : list_at(about, "dependencies")) {
      const auto found = vendored.find(text_at(dependency, "name"));
      if (found != vendored.end()) listed.insert(found->second);
      add_dependency(chart, dependency, values, found == vendored.end() ? "" : found->second,
                     place);
    }
    for (const auto& [name, folder] : vendored) {
      if (!listed.contains(folder)) add_chart(subchart(chart, folder, name, name, values));
    }
  }

  void copy_folder(const Chart& chart, const fs::path& folder, const fs::path& under,
                   size_t depth) {
    if (depth > kMaxRenderDepth || ++folders_ > kMaxRenderFiles)
      return plan_.refuse("the chart has too many folders, or links in a circle", plan_.declared);
    for (const fs::path& name : Files::list(folder)) {
      const auto target = files_.resolve(folder, name.native());
      const fs::path path = under / name;
      if (!target) {
        plan_.refuse("the chart's link " + (under / target.error()).string(), plan_.declared);
      } else if (!is_folder(*target)) {
        copy_file(chart, *target, path);
      } else if (under != "charts" || !is_file(*target / "Chart.yaml")) {
        copy_folder(chart, *target, path, depth + 1);
      }
    }
  }

  void copy_file(const Chart& chart, const fs::path& file, const fs::path& path) {
    const bool was_used = plan_.used.contains(file);
    if (!plan_.stage_file(files_, file, chart.staged / path)) return;
    const fs::path top = *path.begin();
    if (top == "templates" && !files_.is_download(file))
      plan_.templates[chart.title / path] = *files_.source(file);
    // A chart at the top of a repository has other things beside it, which are inputs of their own.
    const bool is_own = top == "templates" || top == "charts" || top == "crds" || top == "files" ||
                        top == "ci" || top == "tests" || top == "Chart.yaml" ||
                        top == "values.yaml";
    if (!is_own && !was_used) plan_.used.erase(file);
    if (path.extension() == ".tpl") helpers_ = hash64(*files_.bytes(file), helpers_);
  }

  // The unpacked charts under charts/, by name.
  std::map<std::string, fs::path> find_vendored(const Chart& chart) {
    std::map<std::string, fs::path> found;
    const auto home = files_.resolve(chart.folder, "charts");
    for (const fs::path& entry : home ? Files::list(*home) : std::vector<fs::path>()) {
      const auto folder = files_.resolve(*home, entry.native());
      if (folder && is_file(*folder / "Chart.yaml"))
        found.emplace(text_at(read_value(*folder, "Chart.yaml"), "name"), *folder);
    }
    return found;
  }

  static Chart subchart(const Chart& parent, const fs::path& folder, const std::string& name,
                        const std::string& alias, const Value& values) {
    Value own = values.contains(alias) ? values[alias] : Value();
    merge_values(own, {{"global", value_at(values, "global")}});
    // Helm takes a chart's name from its Chart.yaml, and a hash cannot lead out of the folder.
    return {folder, parent.staged + "/charts/" + fingerprint(name).substr(0, 12),
            parent.title + "/charts/" + alias, std::move(own), parent.depth + 1};
  }

  bool has_archive(const Chart& chart, const std::string& name) const {
    const std::string start = fmt::format("{}/charts/{}-", chart.staged, name);
    const auto& files = plan_.invocation.files;
    for (auto at = files.lower_bound(start); at != files.end() && at->first.starts_with(start);
         ++at) {
      const std::string_view version = std::string_view(at->first).substr(start.size());
      if (version.ends_with(".tgz") && is_digit(version[version.starts_with('v') ? 1 : 0]))
        return true;
    }
    return false;
  }

  void add_dependency(const Chart& parent, const Value& dependency, const Value& values,
                      const fs::path& vendored, const Place& place) {
    const std::string name = text_at(dependency, "name"), alias = text_at(dependency, "alias");
    const std::string repository = text_at(dependency, "repository");
    Chart chart = subchart(parent, vendored, name, alias.empty() ? name : alias, values);
    if (!vendored.empty()) return add_chart(chart);
    if (has_archive(parent, name)) return;
    const bool is_local = repository.starts_with("file://");
    const std::string version = locked_version(parent, dependency);
    const bool is_off = is_switched_off(dependency, values);
    const auto folder =
        is_local
            ? files_.resolve(parent.folder, repository.substr(std::string_view("file://").size()))
        : planning_.can_fetch()
            ? planning_.admit(planning_.tools->fetch_chart({repository, name, version}))
            : fail("{}", kAddFetch);
    if (folder) {
      chart.folder = *folder;
      return add_chart(chart);
    }
    if (is_local) return plan_.refuse(folder.error(), place_of(place, repository));
    const Value empty = {{"apiVersion", "v2"}, {"name", name}, {"version", "0.0.0"}};
    plan_.stage(chart.staged + "/Chart.yaml", to_text(empty));
    if (is_off) return;
    // A subchart sees no values but its own and the global ones.
    const Value inputs = {
        dependency,          version,        chart.values, value_at(values, "tags"), release_.name,
        release_.name_space, release_.flags, helpers_};
    const Place at = place_of(place, name);
    plan_.unread.push_back({.role = manifest::Unread::Role::kFailure,
                            .source = at.source,
                            .span = at.span,
                            .noun = "subchart",
                            .name = chart.title,
                            .reason = planning_.can_fetch() ? "the download failed" : kAddFetch,
                            .detail = planning_.can_fetch() ? folder.error() : "",
                            .hash = hash64(to_text(inputs))});
  }

  std::string locked_version(const Chart& parent, const Value& dependency) {
    std::string wanted = text_at(dependency, "version");
    if (wanted.find_first_of("xX*^~<>|, ") == std::string::npos) return wanted;
    const Value lock = read_value(parent.folder, "Chart.lock");
    for (const Value& locked : list_at(lock, "dependencies")) {
      if (value_at(locked, "name") == value_at(dependency, "name"))
        return text_at(locked, "version");
    }
    return wanted;
  }

  const Planning& planning_;
  Files& files_;
  const Release& release_;
  Plan plan_;
  size_t charts_ = 0, folders_ = 0;
  uint64_t helpers_ = 0;  // A parent's named templates can replace a subchart's.
};

}  // namespace

Plan plan_helm(const Planning& planning, const Release& release) {
  return HelmPlanner(planning, release).plan();
}

}  // namespace minke::repository
