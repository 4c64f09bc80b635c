#include "compiler/repository/deployment.h"

#include <algorithm>
#include <atomic>

#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"

namespace minke::repository {

std::string Deployment::key() const {
  std::string text;
  for (const Seed& seed : seeds_) {
    const Plan& plan = seed.part.plan;
    const auto deploys = [](const auto& file) { return may_hold_deployer(file.second); };
    const auto chart_deploys = [&](const auto& chart) {
      return std::ranges::any_of(chart.invocation.files, deploys);
    };
    if (!seed.part.objects.empty() || std::ranges::any_of(plan.invocation.files, deploys) ||
        std::ranges::any_of(plan.charts, chart_deploys))
      return "";
    text += plan.key();
  }
  return fingerprint(text);
}

void Deployment::render_all(std::span<Deployment* const> deployments, const Progress& progress) {
  std::atomic<size_t> done = 0;
  for (bool is_first = true;; is_first = false) {
    std::vector<std::pair<Deployment*, Task>> tasks;
    for (Deployment* deployment : deployments) {
      for (Task& task : is_first ? deployment->seed_tasks() : deployment->next_tasks())
        tasks.emplace_back(deployment, std::move(task));
    }
    if (tasks.empty()) return;
    const size_t total = done + tasks.size();
    std::vector<std::vector<Part>> results(tasks.size());
    parallel_for(tasks.size(), [&](size_t i) {
      const auto& [deployment, task] = tasks[i];
      results[i] = task();
      for (Part& part : results[i]) {
        render(part, deployment->planning_);
        if (!part.post_build.is_object())
          part.output = substitute_known(part.output, deployment->variables);
        find_objects(part);
      }
      if (progress) progress(++done, total);
    });
    for (size_t i = 0; i < tasks.size(); ++i) {
      for (Part& part : results[i]) tasks[i].first->take(std::move(part));
    }
  }
}

std::vector<Deployment::Task> Deployment::seed_tasks() {
  std::vector<Task> tasks;
  tasks.reserve(seeds_.size());
  for (const Seed& seed : seeds_) {
    tasks.emplace_back([this, &seed] {
      std::vector<Part> made = {seed.part};
      if (planning_.can_fetch() && seed.plan_again) made[0].plan = seed.plan_again(planning_);
      return made;
    });
  }
  return tasks;
}

void Deployment::take(Part part) {
  Part& kept = parts.emplace_back(std::move(part));
  if (!kept.post_build.is_object()) return settle(kept);
  // A Kustomization often takes its variables from its own output.
  for (const Object& object : kept.objects) clusters_[kept.cluster].add(object);
  unsettled_.push_back(&kept);
}

void Deployment::settle(Part& part) {
  for (Object& object : part.objects) {
    if (object.name_space.empty()) object.name_space = part.name_space;
    if (!object.is_deployer()) {
      clusters_[part.cluster].add(object);
      continue;
    }
    // What installs Flux or Argo CD is among the objects that it deploys.
    const std::string title = part.cluster + " " + object.kind + "/" + object.name + " ";
    const bool is_bootstrap = part.depth == 0 && part.plan.resources.empty() && part.output.empty();
    const std::string target =
        to_text({value_at(object.value, "spec.path"), value_at(object.value, "spec.source.path")});
    const std::string bootstrap = fmt::format("{}bootstrap {}", title, target);
    if (seen_.contains(bootstrap)) continue;
    if (is_bootstrap) seen_.insert(bootstrap);
    const std::string spec = to_text(value_at(object.value, "spec"));
    if (seen_.insert(title + object.name_space + fingerprint(spec)).second)
      waiting_.push_back({&object, &part});
  }
}

// By force, it takes those that may lead to more objects first, since a missing source may be one.
bool Deployment::settle_some(bool by_force) {
  const auto leads_on = [](const Part* part) {
    return std::ranges::count(part->objects, "Kustomization", &Object::kind) > 0;
  };
  const bool some_lead_on = std::ranges::any_of(unsettled_, leads_on);
  return std::erase_if(unsettled_, [&](Part* part) {
           // Its variables are in the cluster of the Kustomization, wherever its objects go.
           const Cluster& cluster = clusters_[part->own_cluster];
           if (by_force ? some_lead_on && !leads_on(part) : !has_variable_sources(*part, cluster))
             return false;
           apply_post_build(*part, cluster, variables, encrypted);
           find_objects(*part);
           settle(*part);
           return true;
         }) > 0;
}

std::vector<Deployment::Task> Deployment::next_tasks() {
  const auto is_release = [](const Waiting& entry) { return entry.object->kind == "HelmRelease"; };
  while (settle_some(false)) continue;
  while (std::ranges::all_of(waiting_, is_release) && settle_some(true)) continue;
  // A release waits for all else, which may hold its values or its source.
  const bool takes_releases = std::ranges::all_of(waiting_, is_release);
  std::vector<Task> tasks;
  std::erase_if(waiting_, [&](const Waiting& entry) {
    if (is_release(entry) != takes_releases) return false;
    clusters_.try_emplace(entry.parent->cluster);
    const bool is_past_limit =
        entry.parent->depth > kMaxRenderDepth || parts.size() + tasks.size() > kMaxRenders;
    tasks.emplace_back([this, entry, is_past_limit] {
      if (!is_past_limit) return plan_deployer(*entry.object, *entry.parent);
      std::vector<Part> made = {entry.parent->child(*entry.object)};
      made[0].plan.refuse("it is past the limit on renders in one environment",
                          entry.object->place);
      return made;
    });
    return true;
  });
  return tasks;
}

std::vector<Part> Deployment::plan_deployer(const Object& object, const Part& parent) const {
  const Request request{object, parent, clusters_.at(parent.cluster), planning_};
  if (object.kind == "Application") return argo_application(request);
  std::vector<Part> made;
  made.push_back(object.kind == "Kustomization" ? flux_kustomization(request)
                 : object.kind == "HelmRelease" ? flux_release(request)
                                                : argo_application_set(request));
  return made;
}

}  // namespace minke::repository
