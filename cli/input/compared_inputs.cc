#include "cli/input/compared_inputs.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/core/backslash.h"
#include "cli/core/terminal.h"

namespace minke::cli {
namespace {

using repository::Environment;
using repository::Repository;

Result<Repository> open_before(const Comparison& comparison, GitRevision& revision) {
  if (comparison.base.empty()) {
    auto opened = comparison.before.open();
    const std::string& path = comparison.before.paths.at(0);
    if (std::error_code absent; !opened && path != "-" && !std::filesystem::exists(path, absent))
      return fail("{}; a git revision goes after --base", opened.error());
    return opened;
  }
  const auto input = enter_revision(revision, comparison.base, comparison.before);
  if (!input) return fail(input);
  auto opened = input->paths.empty() ? Repository() : input->open();
  revision.leave();
  if (!opened) return fail("in {}: {}", comparison.base, opened.error());
  return opened;
}

// It is read once, since it may be a pipe.
Result<std::vector<ComparedInputs>> read_twice(const ManifestInput& input) {
  auto environments = input.environments();
  if (!environments) return fail(environments);
  std::vector<ComparedInputs> pairs;
  for (Environment& environment : *environments) {
    const manifest::Manifests read = environment.read(input.mode());
    pairs.push_back({environment.name(), read, read});
  }
  return pairs;
}

}  // namespace

Result<std::vector<ComparedInputs>> read_compared(const Comparison& comparison) {
  const ManifestInput& input = comparison.after;
  if (comparison.base.empty() && comparison.before.paths == input.paths) return read_twice(input);
  GitRevision revision;
  auto before = open_before(comparison, revision);
  if (!before) return fail(before);
  auto after = input.open();
  if (!after) return fail(after);
  Progress progress("rendering");
  const auto report = [&](size_t done, size_t total) { progress.update(done, total); };
  auto [olds, news] = comparison.skips_the_same
                          ? Repository::render_both(*before, *after, report)
                          : std::pair(before->render(report), after->render(report));

  // Where each side is one environment, they are each other's, whatever their names.
  const bool is_one_pair = olds.size() == 1 && news.size() == 1;
  std::map<std::string, std::pair<Environment*, Environment*>> by_name;
  const auto name_of = [&, only = news[0].name().empty() ? olds[0].name()
                                                         : news[0].name()](const Environment& one) {
    return is_one_pair ? only : one.name().empty() ? "." : one.name();
  };
  for (Environment& one : olds) by_name[name_of(one)].first = &one;
  for (Environment& one : news) by_name[name_of(one)].second = &one;
  std::vector<std::string> names;
  names.reserve(by_name.size());
  for (const auto& [name, sides] : by_name) names.push_back(name);
  if (const auto known = input.check_wanted(names); !known) return fail(known);

  std::vector<ComparedInputs> pairs;
  for (const auto& [name, sides] : by_name) {
    if (!input.wants(name)) continue;
    const auto [old_one, new_one] = sides;
    ComparedInputs& pair = pairs.emplace_back(ComparedInputs{name});
    if (old_one != nullptr) pair.before = old_one->read(input.mode(), new_one);
    if (new_one != nullptr) pair.after = new_one->read(input.mode(), old_one);
    if (old_one == nullptr || new_one == nullptr) continue;
    std::ranges::move(old_one->deployers_lacking_in(*new_one, pair.after),
                      std::back_inserter(pair.before.unread));
    std::ranges::move(new_one->deployers_lacking_in(*old_one, pair.before),
                      std::back_inserter(pair.after.unread));
  }
  return pairs;
}

Result<ManifestInput> enter_revision(GitRevision& revision, const std::string& name,
                                     ManifestInput input) {
  if (input.paths.empty()) return fail("--base needs the files or folders to compare");
  auto paths = revision.enter(name, input.paths);
  if (!paths) return fail(paths);
  input.paths = std::move(*paths);
  input.allow_empty = true;  // The change may bring the first route.
  input.repository.complete_revision = [&revision] { return revision.complete(); };
  // The globs of .minke.yaml are absolute.
  std::vector<std::string>& globs = input.read_options.excludes;
  for (const std::string& glob : std::vector(globs)) {
    if (glob.starts_with('/')) globs.push_back(literal_glob(revision.root().native()) + glob);
  }
  return input;
}

}  // namespace minke::cli
