// Finds the environments in some inputs, and renders them.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/repository/environment.h"
#include "compiler/repository/tools.h"
#include "compiler/repository/variables.h"

namespace minke::repository {

// One entry of an environment in .minke.yaml. Paths start from the working folder.
struct DeclaredSource {
  std::string glob;                       // Folders or files.
  std::vector<std::string> values_files;  // These three are for a chart.
  std::string release, name_space;
};

struct DeclaredEnvironment {
  std::string name;
  std::vector<DeclaredSource> sources;
  Variables variables;
};

struct RepositoryOptions {
  bool no_render = false;
  std::vector<std::string> wanted;  // Environments' names. Empty: all.
  Variables variables;              // An environment's own win over these,
  Variables overriding;             // and these win over an environment's own.
  std::vector<DeclaredEnvironment> declared;
  // Called before any file outside the inputs is needed. If set, the inputs are an old revision's,
  // which may lack what .minke.yaml names.
  std::function<Result<>()> complete_revision;
};

class EnvironmentFinder;

class Repository {
 public:
  // Reads an input that needs no rendering, and finds what to render in any other. Paths start from
  // the working folder, which may change afterwards.
  static Result<Repository> open(std::span<const std::string> inputs, const ReadMode& mode,
                                 const RepositoryOptions& options, Tools& tools);

  explicit Repository(Environment plain = Environment()) : plain_(std::move(plain)) {}

  // Sorted by name, and never none. Either of these can be called once.
  std::vector<Environment> render(const Progress& progress);

  // For a comparison: what is sure to be the same in both is not rendered.
  static std::pair<std::vector<Environment>, std::vector<Environment>> render_both(
      Repository& before, Repository& after, const Progress& progress);

  bool is_plain() const { return !finder_; }

 private:
  Environment plain_;
  std::shared_ptr<EnvironmentFinder> finder_;
};

}  // namespace minke::repository
