// What tools and controllers will yet do with the input, as far as it shows.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "compiler/lint/subject.h"

namespace minke::lint {

class Deployment {
 public:
  // Only lint expects Helm and kustomize to do more. To the others, objects stay where they are.
  explicit Deployment(const Input& input);

  // Whether two kustomizations hold them, such as the overlays of two clusters. If one build took
  // both, kustomize itself would refuse it.
  bool keeps_apart(const manifest::Object& a, const manifest::Object& b) const;

  // Whether a Service or Secret of this name may yet appear in the namespace of `user`.
  bool may_bring(std::string_view kind, std::string_view name, const manifest::Object& user) const;

 private:
  using Pair = std::pair<std::string_view, std::string_view>;

  void find_promises(const Input& input);
  std::string kustomization_of(const manifest::Object& object) const;
  bool awaits_namespace(const manifest::Object& object) const;

  // A kind, a namespace that is empty for any, and a name.
  std::set<std::tuple<std::string_view, std::string_view, std::string_view>> promises_;
  const bool expects_tools_;
  mutable std::map<std::filesystem::path, bool> has_kustomization_;
  std::map<Pair, bool> targets_;  // By kind and name: whether one of them awaits its namespace.
};

}  // namespace minke::lint
