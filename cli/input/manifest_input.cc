#include "cli/input/manifest_input.h"

#include <unistd.h>

#include "compiler/routes/catalog.h"
#include "runtime/artifact/artifact.h"

namespace minke::cli {
namespace {

Result<manifest::Manifests> read_paths(const std::vector<std::string>& paths, const manifest::ReadOptions& options) {
  for (const std::string& path : paths) {
    if (looks_like_artifact(path)) return fail("{} is a compiled artifact, and manifests are needed here", path);
  }
  return manifest::read_inputs(paths, options);
}

}  // namespace

void ManifestInput::declare(Flags& flags) {
  flags.group("Input");
  flags.option("--default-namespace", "NAME", read_options.default_namespace, "The namespace of objects that name none");
  flags.option("--exclude", "GLOB", read_options.excludes, "Pass over matching files and folders");
  flags.toggle("--allow-empty", allow_empty, "Accept an input with nothing in it");
}

void ManifestInput::declare_onto(Flags& flags) {
  flags.group("Input");
  flags.option("--onto", "DUMP", onto, "Lay the input over this state, replacing objects of the same name");
}

Result<manifest::Manifests> ManifestInput::read_own() const {
  if (!paths.empty()) return read_paths(paths, read_options);
  if (::isatty(STDIN_FILENO) != 0) return fail("no input: name files or folders, or pipe manifests in");
  return read_paths({"-"}, read_options);
}

Result<manifest::Manifests> ManifestInput::read_base() const { return read_paths({onto}, read_options); }

Result<manifest::Manifests> ManifestInput::read() const {
  auto own = read_own();
  if (!own || onto.empty()) return own;
  auto base = read_base();
  if (!base) return base;
  return routes::overlay(std::move(*base), std::move(*own));
}

}  // namespace minke::cli
