// Renders parts, and then whatever their objects ask Flux or Argo CD for, until nothing is left.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>

#include "compiler/repository/deployers.h"

namespace minke::repository {

// A part that the repository's layout or .minke.yaml gives, and no deployer.
struct Seed {
  Part part;  // Planned with no downloads.
  std::function<Plan(const Planning&)> plan_again;
};

// All that grows from one folder. It is one environment, unless it deploys to several clusters.
class Deployment {
 public:
  Deployment(std::string title, std::vector<Seed> seeds, Variables given, Planning planning)
      : name(std::move(title)),
        variables(std::move(given)),
        seeds_(std::move(seeds)),
        planning_(planning) {}

  // The renders of all of them run side by side.
  static void render_all(std::span<Deployment* const> deployments, const Progress& progress);

  const std::vector<Seed>& seeds() const { return seeds_; }

  // Equal for deployments that are sure to give the same objects. Empty if only a render can tell.
  std::string key() const;

  std::string name;
  Variables variables;
  std::deque<Part> parts;
  std::map<std::string, manifest::Unread> encrypted;  // Variables, each with its name as the noun.
  bool is_untouched = false;  // It is the same in the other revision, and so was not rendered.

 private:
  using Task = std::function<std::vector<Part>()>;

  std::vector<Task> seed_tasks();
  std::vector<Task> next_tasks();
  void take(Part part);
  void settle(Part& part);
  bool settle_some(bool by_force);
  std::vector<Part> plan_deployer(const Object& object, const Part& parent) const;

  struct Waiting {
    const Object* object;
    const Part* parent;
  };

  std::vector<Seed> seeds_;
  Planning planning_;
  std::map<std::string, Cluster> clusters_;
  std::vector<Part*> unsettled_;  // Their variables are still to be filled in.
  std::vector<Waiting> waiting_;
  std::set<std::string> seen_;
};

}  // namespace minke::repository
