#include "compiler/repository/repository.h"

#include <algorithm>

#include "compiler/repository/environment_finder.h"
#include "compiler/repository/leftovers.h"
#include "compiler/repository/survey.h"

namespace minke::repository {
namespace {

using manifest::InputFile;
using Role = manifest::Unread::Role;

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

}  // namespace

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
  repository.finder_ = std::make_shared<EnvironmentFinder>(inputs, options, tools);
  if (const auto found = repository.finder_->find(*files, programs); !found) return fail(found);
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
    side->finder_->render_deployers(progress);
    for (const auto& deployment : side->finder_->later()) {
      rest.push_back(deployment);
      const std::string key = deployment->key();
      if (key.empty()) continue;
      const auto [twin, is_new] = keys.try_emplace({deployment->name, key}, deployment.get());
      if (!is_new && side == &after) twin->second->is_untouched = deployment->is_untouched = true;
    }
  }
  render_deployments(rest, progress);
  const auto finish = [](Repository& side) {
    if (!side.is_plain()) return side.finder_->finish();
    std::vector<Environment> one;
    one.emplace_back(std::move(side.plain_));
    return one;
  };
  return {finish(before), finish(after)};
}

}  // namespace minke::repository
