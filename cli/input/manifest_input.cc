#include "cli/input/manifest_input.h"

#include <unistd.h>

#include <algorithm>

#include "cli/core/terminal.h"
#include "cli/input/cluster_flags.h"
#include "cli/input/code_flags.h"
#include "cli/input/declared_environments.h"
#include "cli/input/settings.h"
#include "cli/render/finding_text.h"
#include "cli/render/unread.h"
#include "compiler/cluster/snapshot.h"
#include "compiler/objects/files/find_files.h"
#include "compiler/objects/names.h"
#include "compiler/routes/catalog.h"
#include "runtime/artifact/artifact.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

Result<> check_paths(const std::vector<std::string>& paths, const manifest::ReadOptions& options) {
  if (const manifest::Fault fault = manifest::dns_label(options.default_namespace))
    return fail("the default namespace {} {}", manifest::in_quotes(options.default_namespace),
                *fault);
  for (const std::string& path : paths) {
    if (looks_like_artifact(path))
      return fail("{} is a compiled artifact, and manifests are needed here", path);
  }
  const auto is_excluded = [&](const std::string& path) {
    return path != "-" && manifest::is_excluded(path, options.excludes);
  };
  if (std::ranges::all_of(paths, is_excluded))
    report_note(paths[0] + " is left out by --exclude, or by exclude in .minke.yaml");
  return {};
}

std::string names_text(const std::vector<std::string>& names) {
  constexpr size_t kMost = 20;
  return join(std::span(names).first(std::min(names.size(), kMost)), ", ") +
         (names.size() > kMost ? " and more; see minke render --list" : "");
}

Result<> add_variable(repository::Variables& variables, const std::string& assignment) {
  const std::string name = assignment.substr(0, assignment.find('='));
  if (name == assignment || !repository::is_variable_name(name))
    return fail("\"{}\" is not NAME=VALUE", assignment);
  variables[name] = assignment.substr(name.size() + 1);
  return {};
}

void declare_rendering(Flags& flags, ManifestInput& input) {
  flags.group("Repositories");
  flags.option("--env", "NAME", input.repository.wanted, "Take only this environment");
  const auto add = [&input](const std::string& text) {
    return add_variable(input.repository.variables, text);
  };
  flags.custom("--var", "NAME=VALUE", add, "Fill in ${NAME}").repeatable = true;
  flags.toggle("--fetch", input.tool_options.fetch, "Download remote charts and bases");
  flags.toggle("--no-render", input.repository.no_render, "Read files as they are");
  flags.duration("--render-timeout", input.tool_options.timeout,
                 "The longest that one run of kustomize or helm may take");
  // This comes before .minke.yaml is applied, so the variables so far are the command line's.
  flags.after_parsing([&input](const Flags& parsed) -> Result<> {
    input.given_variables = input.repository.variables;
    input.tool_options.cache_folder = CodeFlags().cache_folder();
    input.tools = std::make_shared<repository::Tools>(input.tool_options);
    const auto path = settings_path(parsed);
    if (!path) return fail(path);
    // A pipe can be read only once, and the other settings come first.
    if (std::error_code ignored; !std::filesystem::is_regular_file(*path, ignored)) return {};
    auto declared = read_declared_environments(*path);
    if (!declared) return fail(declared);
    input.repository.declared = std::move(*declared);
    return {};
  });
}

Result<> check_complete(const manifest::Manifests& read, bool is_served) {
  UnreadList unread;
  unread.add(read);
  for (const UnreadList::Item& entry : unread.entries()) {
    if (entry.unread.role != manifest::Unread::Role::kFailure) continue;
    if (is_served)
      return fail("cannot render {}; or add --no-render to read the files as they are",
                  entry.message());
    if (!entry.unread.detail.empty()) report_warning("cannot render " + entry.message());
  }
  if (!read.unread.empty() && !unread.empty()) report_warning(unread.summary());
  return {};
}

// Each of these would otherwise give an answer about something else than what the user meant.
Result<> check_cluster_usage(const ManifestInput& input, const Flags& flags) {
  if (input.from_cluster && !input.paths.empty()) {
    return fail(
        "--cluster takes the place of INPUT; to lay files over the cluster, use --onto cluster");
  }
  if (input.from_cluster || input.onto == "cluster") return {};
  for (const char* name : {"--context", "--kubeconfig", "--no-secrets", "--no-gateway-api"}) {
    if (flags.find(name)->given) return fail("{} needs --cluster or --onto cluster", name);
  }
  return {};
}

}  // namespace

void ManifestInput::declare_files(Flags& flags) {
  flags.group("Input");
  flags.option("--default-namespace", "NAME", read_options.default_namespace,
               "The namespace of objects that name none");
  flags.option("--exclude", "GLOB", read_options.excludes, "Pass over matching files and folders");
  flags.toggle("--allow-empty", allow_empty, "Accept an input with nothing in it");
  declare_rendering(flags, *this);
}

void ManifestInput::declare(Flags& flags) {
  declare_files(flags);
  flags.group("Cluster");
  flags.toggle("--cluster", from_cluster, "Read a live cluster through kubectl, in place of INPUT");
  declare_kubectl(flags, kubectl);
  declare_left_out(flags, no_secrets, no_gateway_api);
  flags.after_parsing([this](const Flags& parsed) { return check_cluster_usage(*this, parsed); });
}

void ManifestInput::declare_onto(Flags& flags) {
  flags.group("Input");
  flags.option("--onto", "DUMP|cluster", onto,
               "Lay the input over this state, replacing objects of the same name");
}

repository::ReadMode ManifestInput::mode() const {
  return {.options = read_options, .stand_ins = !is_served, .keeps_text = keeps_text};
}

Result<repository::Repository> ManifestInput::open(const Namespaces& namespaces) const {
  if (paths.empty() && from_cluster) {
    auto read = read_cluster(namespaces);
    if (!read) return fail(read);
    return repository::Repository(repository::Environment(std::move(*read)));
  }
  if (paths.empty() && ::isatty(STDIN_FILENO) != 0)
    return fail("no input: name files or folders, pipe manifests in, or add --cluster");
  const std::vector<std::string> inputs = paths.empty() ? std::vector<std::string>{"-"} : paths;
  if (const auto usable = check_paths(inputs, read_options); !usable) return fail(usable);
  repository::RepositoryOptions options = repository;
  options.overriding = given_variables;
  return repository::Repository::open(inputs, mode(), options, *tools);
}

Result<std::vector<repository::Environment>> ManifestInput::environments(
    const Namespaces& namespaces) const {
  auto opened = open(namespaces);
  if (!opened) return fail(opened);
  Progress progress("rendering");
  auto all = opened->render([&](size_t done, size_t total) { progress.update(done, total); });
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const repository::Environment& environment : all) names.push_back(environment.name());
  if (const auto known = check_wanted(names); !known) return fail(known);
  std::erase_if(all, [&](const auto& environment) { return !wants(environment.name()); });
  return all;
}

bool ManifestInput::wants(const std::string& environment) const {
  const std::vector<std::string>& wanted = repository.wanted;
  return wanted.empty() || std::ranges::count(wanted, environment.empty() ? "." : environment) > 0;
}

Result<> ManifestInput::check_wanted(const std::vector<std::string>& names) const {
  for (const std::string& wanted : repository.wanted) {
    if (std::ranges::count(names, wanted) > 0 || (wanted == "." && names[0].empty())) continue;
    if (names[0].empty())
      return fail("there is no environment \"{}\": the input is plain manifests", wanted);
    return fail("there is no environment \"{}\"; the input has {}", wanted, names_text(names));
  }
  return {};
}

Result<manifest::Manifests> ManifestInput::read_own(const Namespaces& namespaces) const {
  auto all = environments(namespaces);
  if (!all) return fail(all);
  manifest::Manifests chosen, others;
  std::vector<std::string> names;
  for (repository::Environment& environment : *all) {
    manifest::Manifests read = environment.read(mode());
    if (all->size() > 1 && !has_routing_objects(read)) {
      append(others, std::move(read));
      continue;
    }
    names.push_back(environment.name());
    chosen = std::move(read);
  }
  if (names.size() > 1)
    return fail("the input has several environments; choose one with --env: {}", names_text(names));
  // What another environment hides may have been meant for this one.
  append(chosen,
         {.unrendered = others.unrendered, .unread = others.unread, .findings = others.findings});
  if (const auto complete = check_complete(chosen, is_served); !complete) return fail(complete);
  return chosen;
}

Result<manifest::Manifests> ManifestInput::read_base(const manifest::Manifests& own,
                                                     const Namespaces& namespaces) const {
  if (onto == "cluster") return read_cluster(namespaces, own.store);
  // A dump that lies among the manifests is excluded so that it is no INPUT.
  manifest::ReadOptions options = read_options;
  std::erase_if(options.excludes,
                [&](const std::string& glob) { return manifest::is_excluded(onto, {&glob, 1}); });
  if (const auto usable = check_paths({onto}, options); !usable) return fail(usable);
  auto state = manifest::read_inputs({&onto, 1}, options);
  if (!state || state->object_count > 0) return state;
  // What a failed dump leaves must not pass for a cluster in which nothing conflicts.
  if (!state->findings.empty()) {
    print_error(findings_text(state->findings, Painter::for_errors()));
    return fail("--onto: {} cannot be parsed; make it again with minke dump", onto);
  }
  if (allow_empty) return state;
  return fail("--onto: {} holds no Kubernetes object; if that is meant, add --allow-empty", onto);
}

Result<manifest::Manifests> ManifestInput::read(const Namespaces& namespaces) const {
  auto own = read_own(namespaces);
  if (!own || onto.empty()) return own;
  auto base = read_base(*own, namespaces);
  if (!base) return base;
  return routes::overlay(std::move(*base), std::move(*own));
}

Result<manifest::Manifests> ManifestInput::read_cluster(const Namespaces& namespaces,
                                                        const manifest::Store& laid_over) const {
  const auto snapshot = cluster::take_snapshot(
      kubectl, {.namespaces = namespaces, .secrets = !no_secrets, .gateway_api = !no_gateway_api},
      laid_over);
  if (!snapshot) return fail(snapshot);
  if (!snapshot->warning.empty()) report_warning(snapshot->warning);
  return cluster::to_manifests(*snapshot);
}

}  // namespace minke::cli
