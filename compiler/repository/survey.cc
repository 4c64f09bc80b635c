#include "compiler/repository/survey.h"

#include <re2/re2.h>

#include <algorithm>

#include "compiler/objects/files/find_files.h"
#include "compiler/objects/files/unrendered.h"
#include "runtime/base/parallel.h"

namespace minke::repository {
namespace {

using manifest::is_inside;

// "prod" for values-prod.yaml, prod.values.yaml, values/prod.yaml or envs/prod/values.yaml.
std::string variant_name(const fs::path& in_chart) {
  static const RE2 kVariant(
      R"((?:values[-._]([^/]+)|([^/]+)[-._]values|(?:values|envs?|environments)/(.+?)(?:/values)?)\.ya?ml)");
  std::string names[3];
  RE2::FullMatch(in_chart.native(), kVariant, &names[0], &names[1], &names[2]);
  return names[0] + names[1] + names[2];
}

// Flux's convention gives each cluster a folder under clusters/.
fs::path cluster_folder(const Files& files, const fs::path& folder) {
  const fs::path root = files.root_of(folder);
  for (fs::path at = folder; at != root && at.has_relative_path(); at = at.parent_path()) {
    if (at.parent_path().filename() == "clusters") return at;
  }
  return folder;
}

Seed make_seed(Files& files, const char* noun, const fs::path& folder,
               std::function<Plan(const Planning&)> plan) {
  return {{.id = noun + (" " + files.staged_name(folder)),
           .noun = noun,
           .name = files.name_of(folder),
           .home = folder,
           .plan = plan({files})},
          std::move(plan)};
}

class Surveyor {
 public:
  Surveyor(Files& files, const std::vector<fs::path>& found) : files_(files), found_(found) {}

  Survey run() {
    find_charts();
    find_kustomizations();
    find_deployers();
    for (const fs::path& file : found_) {
      if (taken_.contains(file)) continue;
      (kustomizations_.contains(file.parent_path()) ? survey_.stray_files : survey_.free_files)
          .push_back(file);
    }
    add_deploying_files();
    return std::move(survey_);
  }

 private:
  std::string_view text_of(const fs::path& file) {
    const auto source = files_.source(file);
    return source ? (*source)->text() : "";
  }

  void add(const fs::path& folder, std::string variant, const fs::path& anchor, Seed seed) {
    const bool deploys = std::ranges::any_of(seed.part.plan.invocation.files, [](const auto& file) {
      return may_hold_deployer(file.second) &&
             (file.second.contains("kustomize.toolkit.fluxcd.io/v") ||
              file.second.contains("argoproj.io/v"));
    });
    survey_.candidates.push_back({deploys ? cluster_folder(files_, folder) : folder,
                                  std::move(variant), anchor, std::move(seed), deploys});
  }

  void add_chart_keys(const fs::path& file) {
    const Value values = value_or_null(text_of(file));
    if (!values.is_object()) return;
    for (const auto& entry : values.items()) survey_.chart_keys.insert(entry.key());
  }

  void find_charts() {
    std::vector<std::pair<fs::path, Seed>> charts;
    std::set<fs::path> dependencies;
    for (const fs::path& file : found_) {
      if (file.filename() != "Chart.yaml") continue;
      const Seed& seed =
          charts.emplace_back(file, helm_seed(files_, {.chart = file.parent_path()})).second;
      for (const fs::path& used : seed.part.plan.used) {
        taken_.insert(used);
        if (used.filename() == "values.yaml") add_chart_keys(used);
        if (used != file && seed.part.plan.problem.empty()) dependencies.insert(used);
      }
    }
    for (auto& [file, seed] : charts) {
      if (dependencies.contains(file) || text_at(value_or_null(text_of(file)), "type") == "library")
        continue;
      const fs::path folder = file.parent_path();
      add(folder, "", file, std::move(seed));
      for (const fs::path& values : found_) {
        const std::string name =
            is_inside(values, folder) ? variant_name(values.lexically_relative(folder)) : "";
        if (name.empty()) continue;
        taken_.insert(values);
        add(folder, name, file, helm_seed(files_, {.chart = folder, .values_files = {values}}));
      }
    }
  }

  void find_kustomizations() {
    std::vector<fs::path> own;
    for (const fs::path& file : found_) {
      // People also give this name to a file that holds Flux's Kustomization.
      if (manifest::is_kustomization(file) && !taken_.contains(file) &&
          std::ranges::none_of(objects_in(files_.source(file).value_or(kNoSource)),
                               &Object::is_deployer))
        own.push_back(file);
    }
    std::vector<Seed> seeds(own.size());
    parallel_for(own.size(),
                 [&](size_t i) { seeds[i] = kustomize_seed(files_, own[i].parent_path()); });
    std::set<fs::path> included;
    for (size_t i = 0; i < own.size(); ++i) {
      const Plan& plan = seeds[i].part.plan;
      kustomizations_[own[i].parent_path()] = plan.used;
      taken_.insert(plan.used.begin(), plan.used.end());
      for (const fs::path& used : plan.used) {
        if (used != own[i] && !plan.has_cycle) included.insert(used);
      }
    }
    std::erase_if(survey_.candidates,
                  [&](const Candidate& chart) { return included.contains(chart.anchor); });
    for (size_t i = 0; i < own.size(); ++i) {
      const bool is_component = text_at(value_or_null(text_of(own[i])), "kind") == "Component";
      if (!included.contains(own[i]) && !is_component)
        add(own[i].parent_path(), "", own[i], std::move(seeds[i]));
    }
  }

  // The files that a deployer takes from this folder.
  std::set<fs::path> files_under(const fs::path& folder, bool recurses) const {
    if (const auto own = kustomizations_.find(folder); own != kustomizations_.end())
      return own->second;
    std::set<fs::path> under;
    for (const fs::path& file : found_) {
      if (recurses ? !is_inside(file, folder) : file.parent_path() != folder) continue;
      under.insert(file);
      if (const auto own = kustomizations_.find(file.parent_path()); own != kustomizations_.end())
        under.insert(own->second.begin(), own->second.end());
    }
    return under;
  }

  void find_deployers() {
    for (const fs::path& file : found_) {
      if (!may_hold_deployer(text_of(file))) continue;
      const std::vector<Object> objects = objects_in(*files_.source(file));
      for (const Object& object : objects) {
        if (!object.is_deployer() || object.kind == "HelmRelease") continue;
        deploying_files_.insert(file);
        const Value& spec = value_at(object.value, "spec");
        if (object.kind == "Kustomization") claim(file, object, objects, spec);
        if (spec.contains("source")) claim(file, object, objects, spec["source"]);
        for (const Value& source : list_at(spec, "sources")) claim(file, object, objects, source);
      }
    }
  }

  void claim(const fs::path& file, const Object& deployer, const std::vector<Object>& neighbours,
             const Value& source) {
    const std::string path = text_at(source, "path");
    if (is_top(path) && deployer.name != "flux-system") return;
    const auto folder = find_in_repository(files_, file.parent_path(), path);
    if (!folder) return;
    const bool recurses =
        deployer.kind == "Kustomization" || value_at(source, "directory.recurse") == true;
    const std::set<fs::path> under = files_under(*folder, recurses);
    survey_.claimed.insert(under.begin(), under.end());
    if (!under.contains(file) || !bootstraps_.insert(*folder).second) return;
    // It deploys the folder that holds it, as flux bootstrap and a self-managed Argo CD arrange.
    Seed seed = files_seed(files_, *folder, {});
    seed.part.objects = neighbours;
    std::erase_if(seed.part.objects, &Object::is_deployer);
    seed.part.objects.push_back(deployer);
    survey_.candidates.push_back({*folder, "", {}, std::move(seed), true});
  }

  void add_deploying_files() {
    for (const fs::path& file : survey_.free_files) {
      if (deploying_files_.contains(file))
        add(file.parent_path(), "", file, files_seed(files_, file.parent_path(), {file}));
    }
    std::erase_if(survey_.free_files,
                  [&](const fs::path& file) { return deploying_files_.contains(file); });
  }

  inline static const SourcePtr kNoSource = std::make_shared<const Source>("", "");

  Files& files_;
  const std::vector<fs::path>& found_;
  Survey survey_;
  std::set<fs::path> taken_, deploying_files_, bootstraps_;
  std::map<fs::path, std::set<fs::path>> kustomizations_;  // By folder, the files that each uses.
};

}  // namespace

Survey survey(Files& files, const std::vector<fs::path>& found) {
  return Surveyor(files, found).run();
}

Seed kustomize_seed(Files& files, const fs::path& folder) {
  return make_seed(files, "kustomization", folder, [folder](const Planning& planning) {
    return plan_kustomize(planning, {folder});
  });
}

Seed helm_seed(Files& files, const Release& release) {
  Seed seed = make_seed(files, "chart", release.chart, [release](const Planning& planning) {
    return plan_helm(planning, release);
  });
  seed.part.id += " " + release.name;
  seed.part.name_space = release.name_space;
  seed.part.is_guess = true;
  return seed;
}

Seed files_seed(Files& files, const fs::path& home, const std::vector<fs::path>& paths) {
  Seed seed = make_seed(files, "folder", home, [paths](const Planning& planning) {
    return plan_files(planning.files, paths);
  });
  seed.part.plan.declared.source = std::make_shared<const Source>(seed.part.name, "");
  seed.plan_again = nullptr;
  return seed;
}

bool marks_repository(const fs::path& file) {
  return file.filename() == "Chart.yaml" || manifest::is_kustomization(file);
}

}  // namespace minke::repository
