// Turns a survey's candidates into environments. Only a render shows which files a deployer takes,
// so finding and rendering go in turns.
#pragma once

#include "compiler/repository/repository.h"
#include "compiler/repository/survey.h"

namespace minke::repository {

using Deployments = std::vector<std::shared_ptr<Deployment>>;

// Renders those that are not untouched.
void render_deployments(const Deployments& deployments, const Progress& progress);

class EnvironmentFinder {
 public:
  EnvironmentFinder(std::span<const std::string> inputs, RepositoryOptions options, Tools& tools);

  Result<> find(const std::vector<manifest::InputFile>& inputs,
                std::vector<manifest::Unread> programs);

  // Those with deployers come first, since only their renders show what else they take.
  void render_deployers(const Progress& progress);

  // What is left after that.
  const Deployments& later() const { return later_; }

  std::vector<Environment> finish();

 private:
  std::string name_of(const fs::path& folder) const;
  std::shared_ptr<Deployment> deployment(std::string name, std::vector<Seed> seeds,
                                         Variables variables = {});
  bool keep_wanted(Deployments& deployments) const;
  void run(const Deployments& deployments, const Progress& progress);
  bool is_taken(const fs::path& file) const;
  Deployments take_deployers(bool is_first);
  std::shared_ptr<Deployment> take_free_files();
  Result<> add_declared(const DeclaredEnvironment& declared);
  Result<> add_declared_path(const fs::path& path, const DeclaredSource& source,
                             std::vector<Seed>& seeds);
  void add_all_under(const fs::path& folder, std::vector<Seed>& seeds);
  void note_leftovers();
  void mix_in_claims();
  bool is_nested(const Deployment& deployment) const;
  bool is_empty(const Deployment& deployment) const;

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

}  // namespace minke::repository
