#include "compiler/repository/environment_finder.h"

#include <glob.h>

#include <algorithm>
#include <ranges>

#include "compiler/repository/leftovers.h"
#include "runtime/base/hash.h"

namespace minke::repository {
namespace {

using manifest::InputFile;
using manifest::is_inside;
using Role = manifest::Unread::Role;

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

// With no git, the working folder is taken for the repository if it holds the input.
fs::path top_of(const fs::path& folder) {
  if (fs::path top = manifest::git_top(folder); !top.empty()) return top;
  const fs::path here = real_path(".");
  return here.has_relative_path() && is_inside(folder, here) ? here : folder;
}

std::vector<fs::path> matches_of(const std::string& pattern) {
  glob_t found{};
  ::glob(pattern.c_str(), 0, nullptr, &found);
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

// One environment for each cluster. A folder that only sends all it has to one cluster is that
// cluster's.
void add_environments(const std::shared_ptr<Deployment>& deployment,
                      std::vector<Environment>& all) {
  std::map<std::string, std::vector<const Part*>> clusters;
  for (const Part& part : deployment->parts) clusters[part.cluster].push_back(&part);
  if (deployment->is_untouched) {
    for (const Seed& seed : deployment->seeds()) clusters[""].push_back(&seed.part);
  }
  const auto only_deploys = [](const Part* part) {
    return part->plan.invocation.tool == Tool::kNone ||
           std::ranges::any_of(part->objects, &Object::is_deployer);
  };
  const auto is_seed_or_deploys = [&](const Part* part) {
    return only_deploys(part) && (part->depth == 0 || !part->objects.empty());
  };
  if (clusters.size() == 2 && std::ranges::all_of(clusters[""], is_seed_or_deploys)) {
    std::ranges::copy(clusters.rbegin()->second, std::back_inserter(clusters[""]));
    clusters.erase(std::prev(clusters.end()));
  }
  for (auto& [cluster, parts] : clusters) {
    all.emplace_back(cluster.empty() ? deployment->name : deployment->name + ":" + cluster,
                     deployment, std::move(parts));
  }
}

}  // namespace

void render_deployments(const Deployments& deployments, const Progress& progress) {
  std::vector<Deployment*> pointers;
  for (const auto& deployment : deployments) {
    if (!deployment->is_untouched) pointers.push_back(deployment.get());
  }
  Deployment::render_all(pointers, progress);
}

EnvironmentFinder::EnvironmentFinder(std::span<const std::string> inputs, RepositoryOptions options,
                                     Tools& tools)
    : options_(std::move(options)),
      files_(std::ranges::any_of(inputs, [](const auto& input) { return input.starts_with('/'); })
                 ? ""
                 : real_path(".")),
      planning_{files_, &tools} {
  for (const std::string& input : inputs) {
    if (!is_folder(input)) continue;
    folders_.push_back(real_path(input));
    files_.add_root(top_of(folders_.back()), false);
  }
}

Result<> EnvironmentFinder::find(const std::vector<InputFile>& inputs,
                                 std::vector<manifest::Unread> programs) {
  notes_ = std::move(programs);
  std::vector<fs::path> found;
  for (const InputFile& input : inputs) {
    if (input.named) {
      const auto source = manifest::load_source(input.path);
      if (!source) return fail(source);
      named_.push_back(*source);
    } else if (const fs::path file = real_path(input.path);
               !files_.root_of(file).empty() && !input.leads_outside) {
      found.push_back(file);
    } else {
      notes_.push_back(manifest::unread_link(input.path));
    }
  }
  survey_ = survey(files_, found);
  for (const DeclaredEnvironment& declared : options_.declared) {
    if (auto added = add_declared(declared); !added) return added;
  }
  return {};
}

void EnvironmentFinder::render_deployers(const Progress& progress) {
  Deployments declared = later_;
  std::erase_if(declared, [](const auto& deployment) { return !deployment->key().empty(); });
  std::erase_if(later_, [](const auto& deployment) { return deployment->key().empty(); });
  Deployments next = take_deployers(true);
  next.insert(next.end(), declared.begin(), declared.end());
  if (keep_wanted(next)) {
    survey_ = {};
    later_.clear();
  }
  for (run(next, progress); !(next = take_deployers(false)).empty();) run(next, progress);
  run({take_free_files()}, progress);
  for (Candidate& candidate : survey_.candidates) {
    if (is_taken(candidate.anchor)) continue;
    const std::string suffix = candidate.variant.empty() ? "" : ":" + candidate.variant;
    later_.push_back(deployment(name_of(candidate.folder) + suffix, {std::move(candidate.seed)}));
  }
  keep_wanted(later_);
}

std::vector<Environment> EnvironmentFinder::finish() {
  done_.insert(done_.end(), later_.begin(), later_.end());
  note_leftovers();
  std::vector<Environment> all;
  // A kustomization or a chart may lie at the top too.
  const auto is_top = [](const auto& deployment) { return deployment->name == "."; };
  if (std::ranges::count_if(done_, is_top) > 1) free_->name = ".:files";
  if (done_.size() == 1 && done_[0] == free_) free_->name.clear();
  for (const auto& deployment : done_) {
    if (!is_nested(*deployment) && !is_empty(*deployment)) add_environments(deployment, all);
  }
  if (all.empty()) all.emplace_back();
  std::ranges::stable_sort(all, {}, &Environment::name);
  return all;
}

std::string EnvironmentFinder::name_of(const fs::path& folder) const {
  return folders_.size() == 1 ? folder.lexically_relative(folders_[0]).string()
                              : files_.name_of(folder);
}

std::shared_ptr<Deployment> EnvironmentFinder::deployment(std::string name, std::vector<Seed> seeds,
                                                          Variables variables) {
  variables.insert(options_.variables.begin(), options_.variables.end());
  for (const auto& [key, value] : options_.overriding) variables[key] = value;
  return std::make_shared<Deployment>(std::move(name), std::move(seeds), std::move(variables),
                                      planning_);
}

// If these hold all that is wanted, drops the others and returns true.
bool EnvironmentFinder::keep_wanted(Deployments& deployments) const {
  const auto gives = [](const auto& deployment, const std::string& name) {
    return name == deployment->name ||
           (deployment->key().empty() && name.starts_with(deployment->name + ":"));
  };
  const auto is_given = [&](const std::string& name) {
    return std::ranges::any_of(deployments, [&](const auto& one) { return gives(one, name); });
  };
  if (options_.wanted.empty() || !std::ranges::all_of(options_.wanted, is_given)) return false;
  std::erase_if(deployments, [&](const auto& one) {
    return std::ranges::none_of(options_.wanted,
                                [&](const auto& name) { return gives(one, name); });
  });
  return true;
}

void EnvironmentFinder::run(const Deployments& deployments, const Progress& progress) {
  render_deployments(deployments, progress);
  for (const auto& deployment : deployments) {
    for (const Part& part : deployment->parts) {
      used_.insert(part.plan.used.begin(), part.plan.used.end());
      for (const fs::path& file : part.depth > 0 ? part.plan.used : std::set<fs::path>())
        deployed_by_[file].insert(deployment.get());
      has_failure_ |= part.failed && (part.failure || part.reads_as_written);
    }
    done_.push_back(deployment);
  }
}

// After a failure, nothing shows what the failed render would have taken, so a claim is believed.
bool EnvironmentFinder::is_taken(const fs::path& file) const {
  return used_.contains(file) || (has_failure_ && survey_.claimed.contains(file));
}

// The candidates with deployers that nothing has taken, by folder. The first time, it passes over
// those that another seems to claim.
Deployments EnvironmentFinder::take_deployers(bool is_first) {
  std::map<fs::path, std::map<std::string, std::vector<Seed>>> seeds;
  std::erase_if(survey_.candidates, [&](Candidate& candidate) {
    if (!candidate.deploys || is_taken(candidate.anchor)) return false;
    if (is_first && survey_.claimed.contains(candidate.anchor)) return false;
    seeds[candidate.folder][candidate.variant].push_back(std::move(candidate.seed));
    return true;
  });
  Deployments made;
  // The deepest folder first, so that a plain file goes to the nearest one above it.
  for (auto& entry : std::views::reverse(seeds)) {
    const fs::path& folder = entry.first;
    std::vector<fs::path> beside;
    std::erase_if(survey_.free_files, [&](const fs::path& file) {
      if (!is_inside(file, folder) || is_taken(file) || survey_.claimed.contains(file))
        return false;
      if (file.parent_path() != folder && folder.parent_path().filename() != "clusters")
        return false;
      beside.push_back(file);
      return true;
    });
    for (auto& [variant, own] : entry.second) {
      if (!beside.empty()) own.push_back(files_seed(files_, folder, beside));
      made.push_back(
          deployment(name_of(folder) + (variant.empty() ? "" : ":" + variant), std::move(own)));
    }
  }
  return made;
}

std::shared_ptr<Deployment> EnvironmentFinder::take_free_files() {
  std::erase_if(survey_.free_files, [&](const fs::path& file) { return is_taken(file); });
  std::vector<Seed> seeds = {files_seed(files_, folders_[0], survey_.free_files)};
  if (!named_.empty()) {
    seeds.push_back(files_seed(files_, folders_[0], {}));
    seeds.back().part.named_files = named_;
  }
  return free_ = deployment(".", std::move(seeds));
}

Result<> EnvironmentFinder::add_declared(const DeclaredEnvironment& declared) {
  std::vector<Seed> seeds;
  bool is_in_input = false;
  for (const DeclaredSource& source : declared.sources) {
    const std::vector<fs::path> matches = matches_of(source.glob);
    if (matches.empty() && !options_.complete_revision)
      return fail("environment {} in .minke.yaml: {} does not exist", declared.name, source.glob);
    for (const fs::path& match : matches) {
      const fs::path path = real_path(match);
      if (files_.root_of(path).empty()) continue;
      is_in_input |= std::ranges::any_of(
          folders_, [&](const auto& folder) { return is_inside(path, folder); });
      if (auto added = add_declared_path(path, source, seeds); !added)
        return fail("environment {} in .minke.yaml: {}", declared.name, added.error());
    }
  }
  if (!is_in_input) return {};
  for (const Seed& seed : seeds)
    used_.insert(seed.part.plan.used.begin(), seed.part.plan.used.end());
  later_.push_back(deployment(declared.name, std::move(seeds), declared.variables));
  return {};
}

Result<> EnvironmentFinder::add_declared_path(const fs::path& path, const DeclaredSource& source,
                                              std::vector<Seed>& seeds) {
  const auto bootstrap = std::ranges::find_if(survey_.candidates, [&](const Candidate& candidate) {
    return candidate.anchor.empty() && candidate.folder == path;
  });
  if (bootstrap != survey_.candidates.end()) {
    seeds.push_back(std::move(bootstrap->seed));
    survey_.candidates.erase(bootstrap);
  } else if (is_file(path)) {
    seeds.push_back(files_seed(files_, path.parent_path(), {path}));
  } else if (is_file(path / "Chart.yaml")) {
    Release release{.chart = path, .name = source.release, .name_space = source.name_space};
    for (const std::string& name : source.values_files) {
      const fs::path file = real_path(name);
      if (is_file(file) && files_.root_of(file) == files_.root_of(path)) {
        release.values_files.push_back(file);
      } else if (!options_.complete_revision) {
        return fail("{} is no file in the repository", name);
      }
    }
    seeds.push_back(helm_seed(files_, release));
  } else if (!kustomization_in(path).empty()) {
    seeds.push_back(kustomize_seed(files_, path));
  } else {
    add_all_under(path, seeds);
  }
  return {};
}

void EnvironmentFinder::add_all_under(const fs::path& folder, std::vector<Seed>& seeds) {
  const auto is_ours = [&](const fs::path& file) {
    return is_inside(file, folder) && !survey_.claimed.contains(file);
  };
  for (const Candidate& candidate : survey_.candidates) {
    if (is_ours(candidate.anchor) && candidate.variant.empty()) seeds.push_back(candidate.seed);
  }
  std::vector<fs::path> plain;
  std::ranges::copy_if(survey_.free_files, std::back_inserter(plain), is_ours);
  seeds.push_back(files_seed(files_, folder, plain));
}

// Names the files that may bear on routes, and that no render has used.
void EnvironmentFinder::note_leftovers() {
  std::vector<manifest::Unread>& unread = free_->parts[0].plan.unread;
  unread = notes_;
  std::vector<Part*> parts;
  std::set<fs::path> with_plugins;
  const auto add_plugins = [&](const Part& part) {
    for (const manifest::Unread& one : part.plan.unread) {
      if (one.noun == "plugin" && one.source)
        with_plugins.insert(fs::path(one.source->name()).parent_path());
    }
  };
  for (const auto& deployment : done_) {
    for (Part& part : deployment->parts) {
      parts.push_back(&part);
      add_plugins(part);
    }
    // An untouched deployment has no parts.
    for (const Seed& seed : deployment->seeds()) add_plugins(seed.part);
  }
  for (const auto* list : {&survey_.free_files, &survey_.stray_files}) {
    for (const fs::path& file : *list) {
      const auto source = files_.source(file);
      const bool is_stray = list == &survey_.stray_files;
      if (!source || deployed_by_.contains(file) || (is_stray && used_.contains(file))) continue;
      const manifest::Manifests read = manifest::read_loaded(*source, false, {});
      if (read.object_count == 0) {
        if (auto values = as_unused_values(*source, survey_.chart_keys))
          unread.push_back(std::move(*values));
      } else if (is_stray && (has_routing_objects(read) || !read.unread.empty())) {
        // A plugin, such as KSOPS, names its own files.
        const bool may_be_used = with_plugins.contains(fs::path((*source)->name()).parent_path());
        unread.push_back(unread_file(*source, may_be_used ? Role::kRoutes : Role::kUnused, "file",
                                     "the kustomization beside it does not list it"));
      }
    }
  }
  mix_in_claims();
  note_idle_templates(parts);
}

// A failed render stands for all that it might have led to, and so changes with that.
void EnvironmentFinder::mix_in_claims() {
  uint64_t hash = 0;
  for (const fs::path& file : has_failure_ ? survey_.claimed : std::set<fs::path>()) {
    if (!used_.contains(file))
      hash += hash_of_parts({files_.staged_name(file), files_.bytes(file).value_or("")});
  }
  for (const auto& deployment : done_) {
    for (Part& part : deployment->parts) {
      if (part.failed && (part.failure || part.reads_as_written))
        part.plan.unread.back().hash += hash;
    }
  }
}

// Whether another deployment turned out to deploy all of this one, and not the reverse.
bool EnvironmentFinder::is_nested(const Deployment& deployment) const {
  const auto deploys = [&](const Deployment* outer, const Deployment& inner) {
    return std::ranges::all_of(inner.seeds(), [&](const Seed& seed) {
      const auto& used = seed.part.plan.used;
      return !used.empty() && std::ranges::all_of(used, [&](const fs::path& file) {
        return deployed_by_.contains(file) && deployed_by_.at(file).contains(outer);
      });
    });
  };
  const bool is_declared =
      std::ranges::count(options_.declared, deployment.name, &DeclaredEnvironment::name) > 0;
  return !is_declared && deployment.key().empty() &&
         std::ranges::any_of(done_, [&](const auto& other) {
           return deploys(other.get(), deployment) && !deploys(&deployment, *other);
         });
}

// Most repositories have plain files that are no manifests.
bool EnvironmentFinder::is_empty(const Deployment& deployment) const {
  if (&deployment != free_.get() || deployment.parts.size() > 1) return false;
  const Plan& plan = deployment.parts[0].plan;
  return plan.unread.empty() && std::ranges::none_of(plan.resources, [](const SourcePtr& source) {
           return source->text().contains("apiVersion") && source->text().contains("kind");
         });
}

}  // namespace minke::repository
