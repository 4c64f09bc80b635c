// From the inputs on a command line to the objects in them.
#include <unistd.h>

#include <filesystem>
#include <map>

#include "compiler/objects/files/find_files.h"
#include "compiler/objects/files/tool_text.h"
#include "compiler/objects/files/unrendered.h"
#include "compiler/objects/makers.h"
#include "compiler/objects/manifests.h"
#include "compiler/objects/names.h"
#include "compiler/yaml/encoding.h"
#include "runtime/artifact/format.h"
#include "runtime/base/file.h"
#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"

namespace minke::manifest {
namespace {

namespace fs = std::filesystem;

// A larger file is read alone, since its own pieces fill the cores.
constexpr size_t kSmallFileBytes = 256 << 10;

std::string folder_of(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

// Reading one may never end.
bool is_device(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return (fs::is_character_file(status) || fs::is_block_file(status)) && path != "/dev/null";
}

// What the kustomizations among the files name as patches, each with its kustomization's folder.
class PatchFiles {
 public:
  explicit PatchFiles(std::span<const InputFile> files) {
    for (const InputFile& file : files) {
      if (file.named || file.leads_outside || !is_kustomization(file.path)) continue;
      const auto source = load_source(file.path);
      if (!source) continue;  // It fails again when it is read as an input.
      for (std::string& patch : find_patches(**source).files) {
        folders_.try_emplace(std::move(patch), folder_of(file.path));
      }
    }
  }

  const std::string* folder_for(const std::string& path) const {
    if (folders_.empty()) return nullptr;
    std::error_code ignored;
    const auto found = folders_.find(fs::canonical(path, ignored));
    return found == folders_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, std::string> folders_;
};

Manifests only(Unrendered file) { return {.unrendered = {std::move(file)}}; }

// A folder holds all sorts of files, which nobody has said are manifests.
Manifests read_found(const std::shared_ptr<const Source>& source, const PatchFiles& patches,
                     const ReadOptions& options) {
  constexpr auto kKustomize = Unrendered::Tool::kKustomize;
  if (const std::string* folder = patches.folder_for(source->name())) {
    return only({kKustomize, source, {1, 1, 0}, *folder});
  }
  if (is_kustomization(source->name())) {
    const Span patch = find_patches(*source).inline_patch;
    if (patch.line != 0) return only({kKustomize, source, patch, folder_of(source->name())});
  }
  if (is_chart_template(*source)) return only(as_helm_template(source));
  Manifests read = read_source(source, options);
  const bool names_a_kind =
      source->text().contains("apiVersion") && source->text().contains("kind");
  if (read.object_count == 0 && !names_a_kind) return {};
  return fails_as_template(*source, read.findings) ? only(as_helm_template(source))
                                                   : std::move(read);
}

Manifests read_one(std::shared_ptr<const Source> source, bool named, const PatchFiles& patches,
                   const ReadOptions& options) {
  if (options.substitute && source->text().contains("${"))
    source = std::make_shared<const Source>(source->name(), options.substitute(source->text()));
  Manifests read = named ? read_source(source, options) : read_found(source, patches, options);
  if (is_kustomization(source->name())) promise_generated_secrets(source, read);
  return read;
}

Result<Manifests> read_input_file(const InputFile& file, const PatchFiles& patches,
                                  const ReadOptions& options) {
  if (file.leads_outside) return Manifests{.unread = {unread_link(file.path)}};
  const auto source = load_source(file.path);
  if (!source) return fail(source);
  return read_one(*source, file.named, patches, options);
}

}  // namespace

Result<std::shared_ptr<const Source>> load_source(const std::string& path) {
  if (is_device(path)) return fail("cannot read {}: it is a device, not a file", path);
  auto bytes = path == "-" ? read_all(STDIN_FILENO, "standard input") : read_file(path);
  if (!bytes) return fail(bytes);
  std::string name = path == "-" ? "<stdin>" : path;
  if (bytes->starts_with(format::kMagic)) {
    return fail("{} holds a compiled artifact, which is read only from a file that is named alone",
                name);
  }
  return std::make_shared<const Source>(std::move(name),
                                        without_tool_text(to_utf8(std::move(*bytes))));
}

Unread unread_link(const std::string& path) {
  std::error_code ignored;
  return {.source = std::make_shared<const Source>(path, ""),
          .noun = "link",
          .reason = "it leads out of the repository",
          .hash = hash64(fs::read_symlink(path, ignored).native())};
}

Manifests read_loaded(std::shared_ptr<const Source> source, bool named,
                      const ReadOptions& options) {
  return read_one(std::move(source), named, PatchFiles({}), options);
}

Result<Manifests> read_inputs(std::span<const std::string> inputs, const ReadOptions& options) {
  const auto files = find_files(inputs, options.excludes);
  if (!files) return fail(files);
  return read_files(*files, options);
}

Result<Manifests> read_files(std::span<const InputFile> files, const ReadOptions& options) {
  if (const Fault fault = dns_label(options.default_namespace)) {
    return fail("the default namespace {} {}", in_quotes(options.default_namespace), *fault);
  }
  const PatchFiles patches(files);
  std::vector<Result<Manifests>> results(files.size());
  const auto read = [&](size_t i) { results[i] = read_input_file(files[i], patches, options); };
  const auto is_small = [&](size_t i) { return files[i].size <= kSmallFileBytes; };
  parallel_for(files.size(), [&](size_t i) {
    if (is_small(i)) read(i);
  });
  Manifests all;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!is_small(i)) read(i);
    if (!results[i]) return fail(results[i]);
    append(all, std::move(*results[i]));
  }
  return all;
}

}  // namespace minke::manifest
