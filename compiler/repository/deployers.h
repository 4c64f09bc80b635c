// What Flux's and Argo CD's objects ask to have rendered.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/repository/part.h"
#include "compiler/repository/variables.h"

namespace minke::repository {

// The objects of one cluster that others may refer to.
class Cluster {
 public:
  void add(const Object& object);

  // Null if there is none. Files may leave a namespace to the tool that applies them, so an object
  // that is the only one of its kind and name will do too.
  const Object* find(const std::string& kind, const std::string& name_space,
                     const std::string& name) const;

 private:
  std::map<std::pair<std::string, std::string>, std::map<std::string, Object>> objects_;
};

// One deployer, and what is known around it.
struct Request {
  const Object& object;
  const Part& parent;
  const Cluster& cluster;
  const Planning& planning;

  const Value& spec() const { return value_at(object.value, "spec"); }
};

// Where a deployer takes its files from.
struct GitSource {
  std::string url;  // Empty if it is not known.
  std::string revision;
  bool is_git = true;
  std::string ignore;  // The files that Flux leaves out.
};

// `path` in the repository that `home` lies in. A copy of a repository need not have a .git, so the
// path may start from any folder between the top and `home`.
Result<fs::path> find_in_repository(const Files& files, const fs::path& home,
                                    std::string_view path);

// Whether the path names the top of a repository, which every repository has.
bool is_top(std::string_view path);

// The folder for `part`, here or in a download. If there is none, the part says why, and `identity`
// stands for what it would have held.
std::optional<fs::path> find_folder(const Request& request, const GitSource& source,
                                    const std::string& path, const Value& identity, Part& part);

std::optional<fs::path> fetch_chart(const Request& request, const RemoteChart& chart,
                                    const Value& identity, Part& part);

// The values that a deployer gives as text. If they do not parse, the part is refused.
Value values_in(std::string_view text, const Place& place, Part& part);

// Gives the part a plan, and keeps what it had from its deployer.
void adopt(Part& part, Plan plan);

// Each gives parts that are planned, and not yet rendered.
Part flux_kustomization(const Request& request);
Part flux_release(const Request& request);
std::vector<Part> argo_application(const Request& request);
Part argo_application_set(const Request& request);

// Whether all that the part's postBuild takes its variables from is there.
bool has_variable_sources(const Part& part, const Cluster& cluster);

// Fills in the output's variables. `given` win over the cluster's. The ciphertext of each variable
// that is encrypted goes into `encrypted`.
void apply_post_build(Part& part, const Cluster& cluster, const Variables& given,
                      std::map<std::string, manifest::Unread>& encrypted);

}  // namespace minke::repository
