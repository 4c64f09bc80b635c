#include "cli/input/manifest_input.h"

#include <unistd.h>

#include <algorithm>

#include "cli/core/terminal.h"
#include "cli/input/cluster_flags.h"
#include "cli/render/finding_text.h"
#include "compiler/cluster/snapshot.h"
#include "compiler/objects/files/find_files.h"
#include "compiler/routes/catalog.h"
#include "runtime/artifact/artifact.h"

namespace minke::cli {
namespace {

Result<manifest::Manifests> read_paths(const std::vector<std::string>& paths,
                                       const manifest::ReadOptions& options) {
  for (const std::string& path : paths) {
    if (looks_like_artifact(path))
      return fail("{} is a compiled artifact, and manifests are needed here", path);
  }
  const auto is_excluded = [&](const std::string& path) {
    return path != "-" && manifest::is_excluded(path, options.excludes);
  };
  if (std::ranges::all_of(paths, is_excluded))
    report_note(paths[0] + " is left out by --exclude, or by exclude in .minke.yaml");
  return manifest::read_inputs(paths, options);
}

// Each of these would otherwise give an answer about something else than what the user meant.
Result<> check_cluster_usage(const ManifestInput& input, const Flags& flags) {
  if (input.from_cluster && !input.paths.empty()) {
    return fail(
        "--cluster takes the place of INPUT; to lay files over the cluster, use --onto cluster");
  }
  if (input.from_cluster || input.onto == "cluster") return {};
  for (const char* name : {"--context", "--kubeconfig", "--no-secrets"}) {
    if (flags.find(name)->given) return fail("{} needs --cluster or --onto cluster", name);
  }
  return {};
}

}  // namespace

void ManifestInput::declare(Flags& flags) {
  flags.group("Input");
  flags.option("--default-namespace", "NAME", read_options.default_namespace,
               "The namespace of objects that name none");
  flags.option("--exclude", "GLOB", read_options.excludes, "Pass over matching files and folders");
  flags.toggle("--allow-empty", allow_empty, "Accept an input with nothing in it");
  flags.group("Cluster");
  flags.toggle("--cluster", from_cluster, "Read a live cluster through kubectl, in place of INPUT");
  declare_kubectl(flags, kubectl);
  declare_no_secrets(flags, no_secrets);
  flags.after_parsing([this](const Flags& parsed) { return check_cluster_usage(*this, parsed); });
}

void ManifestInput::declare_onto(Flags& flags) {
  flags.group("Input");
  flags.option("--onto", "DUMP|cluster", onto,
               "Lay the input over this state, replacing objects of the same name");
}

Result<manifest::Manifests> ManifestInput::read_own(const Namespaces& namespaces) const {
  if (!paths.empty()) return read_paths(paths, read_options);
  if (from_cluster) return read_cluster(namespaces);
  if (::isatty(STDIN_FILENO) != 0)
    return fail("no input: name files or folders, pipe manifests in, or add --cluster");
  return read_paths({"-"}, read_options);
}

Result<manifest::Manifests> ManifestInput::read_base(const Namespaces& namespaces) const {
  if (onto == "cluster") return read_cluster(namespaces);
  // A dump that lies among the manifests is excluded so that it is no INPUT.
  manifest::ReadOptions options = read_options;
  std::erase_if(options.excludes,
                [&](const std::string& glob) { return manifest::is_excluded(onto, {&glob, 1}); });
  auto state = read_paths({onto}, options);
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
  auto base = read_base(namespaces);
  if (!base) return base;
  return routes::overlay(std::move(*base), std::move(*own));
}

Result<manifest::Manifests> ManifestInput::read_cluster(const Namespaces& namespaces) const {
  const auto snapshot =
      cluster::take_snapshot(kubectl, {.namespaces = namespaces, .secrets = !no_secrets});
  if (!snapshot) return fail(snapshot);
  return cluster::to_manifests(*snapshot);
}

}  // namespace minke::cli
