#include "compiler/repository/plan.h"

#include <algorithm>

#include "runtime/base/hash.h"

namespace minke::repository {

std::string Plan::key() const {
  std::string text = invocation.key() + problem;
  for (const Plan& chart : charts) text += chart.key();
  for (const manifest::Unread& part : unread) text += std::to_string(part.hash);
  return fingerprint(text);
}

bool Plan::is_partial() const {
  return std::ranges::count(unread, manifest::Unread::Role::kFailure, &manifest::Unread::role) > 0;
}

void Plan::depend_on(uint64_t hash) {
  for (manifest::Unread& part : unread) {
    if (part.role == manifest::Unread::Role::kFailure) part.hash += hash;
  }
}

void Plan::refuse(std::string why, const Place& place) {
  if (!problem.empty()) return;
  problem = std::move(why);
  problem_place = place;
}

void Plan::stage(const std::string& name, std::string bytes) {
  staged_bytes += bytes.size();
  if (staged_bytes > kMaxRenderInputBytes || invocation.files.size() >= kMaxRenderFiles) {
    return refuse(fmt::format("it needs more than the limit of {} files or {} MiB", kMaxRenderFiles,
                              kMaxRenderInputBytes >> 20),
                  declared);
  }
  invocation.files[name] = std::move(bytes);
}

bool Plan::stage_file(Files& files, const fs::path& file, const std::string& name) {
  used.insert(file);
  // What was checked and written anew is never replaced by the original.
  if (invocation.files.contains(name)) return true;
  if (staged_bytes > kMaxRenderInputBytes) return false;
  const Result<std::string>& bytes = files.bytes(file);
  if (bytes) {
    stage(name, *bytes);
  } else {
    refuse(bytes.error(), declared);
  }
  return bytes.has_value();
}

Result<fs::path> Planning::admit(const Result<fs::path>& download) const {
  if (download) files.add_root(*download, true);
  return download;
}

fs::path kustomization_in(const fs::path& folder) {
  for (const char* name : {"kustomization.yaml", "kustomization.yml", "Kustomization"}) {
    if (is_file(folder / name)) return folder / name;
  }
  return {};
}

Plan plan_files(Files& files, const std::vector<fs::path>& paths) {
  Plan plan;
  for (const fs::path& path : paths) {
    if (plan.stage_file(files, path, files.staged_name(path)))
      plan.resources.push_back(*files.source(path));
  }
  return plan;
}

}  // namespace minke::repository
