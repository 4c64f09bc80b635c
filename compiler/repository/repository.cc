#include "compiler/repository/repository.h"

#include <glob.h>

#include <algorithm>
#include <ranges>

#include "compiler/repository/leftovers.h"
#include "compiler/repository/survey.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

using manifest::InputFile;
using manifest::is_inside;
using Role = manifest::Unread::Role;
using Deployments = std::vector<std::shared_ptr<Deployment>>;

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

Result<manifest::Manifests> read_plain(const std::vector<InputFile>& files, const ReadMode& mode,
                                       const Variables& variables, std::string& text) {
  manifest::ReadOptions options = mode.options;
  if (!variables.empty()) {
    options.substitute = [&](std::string_view written) {
      const std::string known = substitute_known(written, variables);
      return mode.stand_ins ? with_stand_ins(known) : known;
    };
  }
  if (!mode.keeps_text) return manifest::read_files(files, options);
  manifest::Manifests all;
  for (const InputFile& file : files) {
    if (file.leads_outside) {
      all.unread.push_back(manifest::unread_link(file.path));
      continue;
    }
    const auto source = manifest::load_source(file.path);
    if (!source) return fail(source);
    manifest::Manifests read = read_loaded(*source, file.named, options);
    if (read.object_count > 0)
      text += documents_text(substitute_known((*source)->text(), variables));
    append(all, std::move(read));
  }
  return all;
}

void note_values_files(const std::vector<InputFile>& files, manifest::Manifests& read) {
  std::set<std::string_view> with_objects;
  for (const manifest::Object* object : read.store.every_object())
    with_objects.insert(object->source->name());
  for (const InputFile& file : files) {
    if (file.named || file.leads_outside || with_objects.contains(file.path)) continue;
    const auto source = manifest::load_source(file.path);
    const auto values = source ? as_unused_values(*source) : std::nullopt;
    if (values && manifest::read_loaded(*source, false, {}).object_count == 0)
      read.unread.push_back(*values);
  }
}

void render_deployments(const Deployments& deployments, const Repository::Progress& progress) {
  std::vector<Deployment*> pointers;
  for (const auto& deployment : deployments) {
    if (!deployment->is_untouched) pointers.push_back(deployment.get());
  }
  Deployment::render_all(pointers, progress);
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

class Repository::State {
 public:
  State(std::span<const std::string> inputs, RepositoryOptions options, Tools& tools)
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

  Result<> find(const std::vector<InputFile>& inputs, std::vector<manifest::Unread> programs) {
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

  // Those with deployers come first, since only their renders show what else they take.
  void render_deployers(const Progress& progress) {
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

  // What is left after that.
  const Deployments& later() const { return later_; }

  std::vector<Environment> finish() {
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

 private:
  std::string name_of(const fs::path& folder) const {
    return folders_.size() == 1 ? folder.lexically_relative(folders_[0]).string()
                                : files_.name_of(folder);
  }

  std::shared_ptr<Deployment> deployment(std::string name, std::vector<Seed> seeds,
                                         Variables variables = {}) {
    variables.insert(options_.variables.begin(), options_.variables.end());
    for (const auto& [key, value] : options_.overriding) variables[key] = value;
    return std::make_shared<Deployment>(std::move(name), std::move(seeds), std::move(variables),
                                        planning_);
  }

  // If these hold all that is wanted, drops the others and returns true.
  bool keep_wanted(Deployments& deployments) const {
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

  void run(const Deployments& deployments, const Progress& progress) {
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
  bool is_taken(const fs::path& file) const {
    return used_.contains(file) || (has_failure_ && survey_.claimed.contains(file));
  }

  // The candidates with deployers that nothing has taken, by folder. The first time, it passes over
  // those that another seems to claim.
  Deployments take_deployers(bool is_first) {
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

  std::shared_ptr<Deployment> take_free_files() {
    std::erase_if(survey_.free_files, [&](const fs::path& file) { return is_taken(file); });
    std::vector<Seed> seeds = {files_seed(files_, folders_[0], survey_.free_files)};
    if (!named_.empty()) {
      seeds.push_back(files_seed(files_, folders_[0], {}));
      seeds.back().part.named_files = named_;
    }
    return free_ = deployment(".", std::move(seeds));
  }

  Result<> add_declared(const DeclaredEnvironment& declared) {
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

  Result<> add_declared_path(const fs::path& path, const DeclaredSource& source,
                             std::vector<Seed>& seeds) {
    const auto bootstrap =
        std::ranges::find_if(survey_.candidates, [&](const Candidate& candidate) {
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

  void add_all_under(const fs::path& folder, std::vector<Seed>& seeds) {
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
  void note_leftovers() {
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
  void mix_in_claims() {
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
  bool is_nested(const Deployment& deployment) const {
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
  bool is_empty(const Deployment& deployment) const {
    if (&deployment != free_.get() || deployment.parts.size() > 1) return false;
    const Plan& plan = deployment.parts[0].plan;
    return plan.unread.empty() && std::ranges::none_of(plan.resources, [](const SourcePtr& source) {
             return source->text().contains("apiVersion") && source->text().contains("kind");
           });
  }

  RepositoryOptions options_;
  Files files_;
  Planning planning_;
  std::vector<fs::path> folders_;
  std::vector<SourcePtr> named_;
  std::vector<manifest::Unread> notes_;
  Survey survey_;
  std::set<fs::path> used_;
  std::map<fs::path, std::set<const Deployment*>> deployed_by_;
  bool has_failure_ = false;
  Deployments done_, later_;
  std::shared_ptr<Deployment> free_;
};

Result<Repository> Repository::open(std::span<const std::string> inputs, const ReadMode& mode,
                                    const RepositoryOptions& options, Tools& tools) {
  const auto files = manifest::find_files(inputs, mode.options.excludes);
  if (!files) return fail(files);
  const bool may_render = !options.no_render && std::ranges::any_of(inputs, [](const auto& input) {
    return is_folder(input);
  });
  const auto programs =
      may_render ? find_programs(inputs, mode.options.excludes) : std::vector<manifest::Unread>();
  const auto is_mark = [](const InputFile& file) {
    return !file.named && marks_repository(file.path);
  };
  if (!may_render || (options.declared.empty() && std::ranges::none_of(*files, is_mark))) {
    Variables variables = options.overriding;
    variables.insert(options.variables.begin(), options.variables.end());
    std::string text;
    auto read = read_plain(*files, mode, variables, text);
    if (!read) return fail(read);
    if (may_render) note_values_files(*files, *read);
    read->unread.insert(read->unread.end(), programs.begin(), programs.end());
    // A pipe cannot be read again.
    const auto is_pipe = [](const InputFile& file) { return file.named && !is_file(file.path); };
    if (!may_render ||
        std::ranges::count(read->unread, Role::kDeployer, &manifest::Unread::role) == 0 ||
        std::ranges::any_of(*files, is_pipe))
      return Repository(Environment(std::move(*read), std::move(text)));
  }
  if (options.complete_revision) {
    if (const auto completed = options.complete_revision(); !completed) return fail(completed);
  }
  Repository repository;
  repository.state_ = std::make_shared<State>(inputs, options, tools);
  if (const auto found = repository.state_->find(*files, programs); !found) return fail(found);
  return repository;
}

std::vector<Environment> Repository::render(const Progress& progress) {
  Repository none;
  return render_both(*this, none, progress).first;
}

std::pair<std::vector<Environment>, std::vector<Environment>> Repository::render_both(
    Repository& before, Repository& after, const Progress& progress) {
  Deployments rest;
  std::map<std::pair<std::string, std::string>, Deployment*> keys;
  for (const Repository* side : {&before, &after}) {
    if (side->is_plain()) continue;
    side->state_->render_deployers(progress);
    for (const auto& deployment : side->state_->later()) {
      rest.push_back(deployment);
      const std::string key = deployment->key();
      if (key.empty()) continue;
      const auto [twin, is_new] = keys.try_emplace({deployment->name, key}, deployment.get());
      if (!is_new && side == &after) twin->second->is_untouched = deployment->is_untouched = true;
    }
  }
  render_deployments(rest, progress);
  const auto finish = [](Repository& side) {
    if (!side.is_plain()) return side.state_->finish();
    std::vector<Environment> one;
    one.emplace_back(std::move(side.plain_));
    return one;
  };
  return {finish(before), finish(after)};
}

}  // namespace minke::repository
