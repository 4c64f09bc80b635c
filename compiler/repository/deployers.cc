#include "compiler/repository/deployers.h"

#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

// One repository has many URLs: over ssh and https, and in each fork.
std::string repository_name(std::string_view url) {
  while (url.ends_with('/')) url.remove_suffix(1);
  if (url.ends_with(".git")) url.remove_suffix(4);
  return to_lower(url.substr(url.find_last_of("/:") + 1));
}

// Those of the source, and of each .sourceignore in or above the folder.
uint64_t hash_ignore_rules(Files& files, const fs::path& folder, const GitSource& source) {
  uint64_t hash = hash_of_parts({"ignore", source.ignore});
  for (fs::path at = folder; !files.root_of(at).empty() && at.has_relative_path();
       at = at.parent_path()) {
    if (const auto file = files.resolve(at, ".sourceignore"))
      hash = hash64(files.bytes(*file).value_or(""), hash);
  }
  return hash;
}

std::optional<fs::path> take_download(const Request& request, const Value& identity, Part& part,
                                      const auto& download) {
  const uint64_t hash = hash64(to_text(identity));
  if (!request.planning.can_fetch()) {
    part.give_up(kAddFetch, "", hash);
    return std::nullopt;
  }
  const auto folder = request.planning.admit(download(*request.planning.tools));
  if (folder) return *folder;
  part.give_up("the download failed", folder.error(), hash);
  return std::nullopt;
}

}  // namespace

void Cluster::add(const Object& object) {
  objects_[{object.kind, object.name}].insert_or_assign(object.name_space, object);
}

const Object* Cluster::find(const std::string& kind, const std::string& name_space,
                            const std::string& name) const {
  const auto named = objects_.find({kind, name});
  if (named == objects_.end()) return nullptr;
  const auto& by_namespace = named->second;
  if (const auto found = by_namespace.find(name_space); found != by_namespace.end())
    return &found->second;
  const auto& [its_namespace, only] = *by_namespace.begin();
  return by_namespace.size() == 1 && (its_namespace.empty() || name_space.empty()) ? &only
                                                                                   : nullptr;
}

Result<fs::path> find_in_repository(const Files& files, const fs::path& home,
                                    std::string_view path) {
  const std::string relative = fs::path(path).relative_path();
  fs::path start = files.root_of(home);
  const auto from_top = files.resolve(start, relative);
  if (from_top) return from_top;
  for (const fs::path& name : home.lexically_relative(start)) {
    if (auto found = files.resolve(start /= name, relative)) return found;
  }
  return from_top;
}

bool is_top(std::string_view path) {
  return path.find_first_not_of("./") == std::string_view::npos;
}

std::optional<fs::path> find_folder(const Request& request, const GitSource& source,
                                    const std::string& path, const Value& identity, Part& part) {
  const Files& files = request.planning.files;
  auto folder = find_in_repository(files, part.home, path);
  const bool can_tell = !source.url.empty() && !part.repository_url.empty();
  const bool is_here = can_tell
                           ? repository_name(source.url) == repository_name(part.repository_url)
                           : folder && (!is_top(path) || request.object.name == "flux-system");
  const Value whole = {identity, source.url, source.revision, source.ignore};
  if (is_here) {
    if (!source.url.empty()) part.repository_url = source.url;
    // The files are read as they are now, whichever revision the cluster follows.
    part.add_unread(manifest::Unread::Role::kSetting, "the revision that it follows",
                    hash64(source.revision == "HEAD" ? "" : source.revision));
    if (!source.url.empty()) {
      part.add_unread(manifest::Unread::Role::kSetting, "the repository that it follows",
                      hash64(repository_name(source.url)));
    }
    if (folder && request.object.kind != "Application") {
      part.add_unread(manifest::Unread::Role::kSetting, "the files that its source ignores",
                      hash_ignore_rules(request.planning.files, *folder, source));
    }
  } else if (source.url.empty() || !source.is_git) {
    part.give_up(source.url.empty() ? "its source is not in the input" : "its source is not git",
                 "", hash64(to_text(whole)));
    return std::nullopt;
  } else {
    const auto top = take_download(request, whole, part, [&](Tools& tools) {
      return tools.fetch_git(source.url, source.revision);
    });
    if (!top) return std::nullopt;
    folder = files.resolve(*top, fs::path(path).relative_path().native());
  }
  if (folder && is_folder(*folder)) return *folder;
  part.plan.refuse(folder ? path + " is no folder" : folder.error(),
                   place_of(request.object.place, path));
  return std::nullopt;
}

std::optional<fs::path> fetch_chart(const Request& request, const RemoteChart& chart,
                                    const Value& identity, Part& part) {
  return take_download(request, {identity, chart.repository, chart.name, chart.version}, part,
                       [&](Tools& tools) { return tools.fetch_chart(chart); });
}

Value values_in(std::string_view text, const Place& place, Part& part) {
  const Result<Value> values = parse_value(text);
  if (values && (values->is_object() || values->is_null())) return *values;
  // The parser's message might quote a Secret.
  part.plan.refuse("its values are no map in YAML", place);
  return {};
}

void adopt(Part& part, Plan plan) {
  Plan& asked = part.plan;
  // A deployer's values and patches win over those in the files that it names.
  plan.editors.insert(plan.editors.begin(), asked.editors.begin(), asked.editors.end());
  for (manifest::Unread& unread : plan.unread) {
    if (!unread.source)
      std::tie(unread.source, unread.span) = std::tie(asked.declared.source, asked.declared.span);
  }
  plan.unread.insert(plan.unread.end(), asked.unread.begin(), asked.unread.end());
  plan.used.insert(asked.used.begin(), asked.used.end());
  plan.declared = asked.declared;
  if (!asked.problem.empty()) plan.refuse(asked.problem, asked.problem_place);
  if (!plan.problem_place.source) plan.problem_place = asked.declared;
  asked = std::move(plan);
}

}  // namespace minke::repository
