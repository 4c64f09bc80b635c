#include "compiler/repository/leftovers.h"

#include <re2/re2.h>

#include <algorithm>

#include "compiler/objects/manifests.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

using manifest::Unread;

bool writes_routes(std::string_view text) {
  static const RE2 kRoutes(
      R"(kind\W{1,6}(Ingress|\w*Route(TCP|UDP)?|HTTPProxy|Virtual(Service|Server)|Mapping)"
      R"(|Gateway|ListenerSet)\b|kubernetes_ingress|\bingress\.new\(|#Ingress\b)"
      R"(|resource\s+"helm_release")");
  return RE2::PartialMatch(text, kRoutes);
}

bool has_ingress_key(const Value& values) {
  const auto has_own = [](const Value& map) { return value_at(map, "ingress").is_object(); };
  return has_own(values) || std::any_of(values.begin(), values.end(), has_own);
}

bool has_mostly(const Value& values, const std::set<std::string>& keys) {
  size_t known = 0;
  for (const auto& entry : values.items()) known += keys.count(entry.key());
  return 2 * known > values.size();
}

bool is_program(const fs::path& file) {
  static const std::set<fs::path> kExtensions = {".cue",     ".gotmpl",    ".j2",       ".jinja",
                                                 ".jsonnet", ".libsonnet", ".template", ".tf",
                                                 ".tfvars",  ".tftpl",     ".tmpl"};
  const fs::path name = file.filename();
  // A chart's helpers end in .tpl too.
  if (name.extension() == ".tpl") return has_yaml_name(name.stem());
  return kExtensions.contains(name.extension());
}

// The files of one program. Any of them may hold a value that another puts into a route. Empty
// for a file that stands alone.
std::string program_of(const fs::path& file) {
  const fs::path extension = file.extension();
  if (extension == ".tf") return file.parent_path() / extension;
  if (extension == ".libsonnet") return ".jsonnet";
  return extension == ".jsonnet" || extension == ".cue" || extension == ".tfvars"
             ? extension.string()
             : "";
}

bool may_make_routes(const fs::path& file, std::string_view text) {
  const std::string name = file.filename();
  return (name.ends_with(".gotmpl") && (name.contains(".yaml.") || name.contains("helmfile"))) ||
         writes_routes(text);
}

// The values that a template names, for any subchart too. A rendered plan keeps no other files.
uint64_t hash_named_values(std::string_view text, const Plan& plan) {
  static const RE2 kValue(R"(\.Values\.(\w+(?:\.\w+)*))");
  std::set<std::string> paths;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string path; RE2::FindAndConsume(&rest, kValue, &path);) paths.insert(path);
  uint64_t hash = 0;
  const auto add = [&](const Value& values) {
    for (const std::string& path : paths) {
      const Value& value = value_at(values, path);
      if (!value.is_null()) hash += hash_of_parts({path, to_text(value)});
    }
  };
  for (const auto& [name, bytes] : plan.invocation.files) {
    const Value values = value_or_null(bytes);
    add(values);
    std::for_each(values.begin(), values.end(), add);
  }
  return hash;
}

// A patch takes away the comments in which Helm names each object's template.
bool shows_templates(const Part& part) {
  return part.plan.invocation.tool == Tool::kHelm && part.patches.empty() && !part.failed;
}

}  // namespace

Unread unread_file(const SourcePtr& source, Unread::Role role, std::string noun,
                   std::string reason) {
  const std::string_view text = source->text();
  const Result<Value> value = text.contains("\n---") ? Value() : parse_value(text);
  return {.role = role,
          .source = source,
          .span = {1, 1, 0},
          .noun = std::move(noun),
          .reason = std::move(reason),
          .hash = value && !value->is_null() ? hash64(to_text(*value)) : hash64(text)};
}

std::optional<Unread> as_unused_values(const SourcePtr& source,
                                       const std::set<std::string>& chart_keys) {
  const fs::path file = source->name();
  if (!has_yaml_name(file) || file.filename().native().starts_with('.')) return std::nullopt;
  const std::string name = file.parent_path().filename() / file.filename();
  if (!name.contains("values") && !name.contains("helmfile")) {
    if (chart_keys.empty() && !source->text().contains("ingress")) return std::nullopt;
    const Value values = value_or_null(source->text());
    if (!values.is_object() || !(has_ingress_key(values) || has_mostly(values, chart_keys)))
      return std::nullopt;
  }
  return unread_file(source, Unread::Role::kRoutes, "values file",
                     "no release that minke knows uses it");
}

std::vector<Unread> find_programs(std::span<const std::string> inputs,
                                  std::span<const std::string> excludes) {
  std::set<fs::path> files;
  for (const std::string& input : inputs) {
    std::error_code error, ignored;
    for (fs::recursive_directory_iterator at(input, error), end; !error && at != end;
         at.increment(error)) {
      const fs::path name = at->path().filename();
      if (name == ".git" || name == "node_modules" || name == ".terraform")
        at.disable_recursion_pending();
      if (is_program(name) && !at->is_symlink(ignored) && at->is_regular_file(ignored))
        files.insert(at->path().lexically_normal());
    }
  }
  std::vector<Unread> found;
  std::map<std::string, uint64_t> programs;
  for (const fs::path& file : files) {
    if (manifest::is_excluded(file, excludes)) continue;
    const auto source = manifest::load_source(file);
    if (!source) continue;
    const uint64_t hash = hash64((*source)->text());
    programs[program_of(file)] += hash;
    if (!may_make_routes(file, (*source)->text())) continue;
    found.push_back(
        unread_file(*source, Unread::Role::kRoutes, "file", "minke does not run its language"));
    found.back().hash = hash;
  }
  programs.erase("");
  for (Unread& unread : found) {
    const fs::path file = unread.source->name();
    unread.hash +=
        programs[program_of(file)] + (file.extension() == ".tf" ? programs[".tfvars"] : 0);
  }
  return found;
}

void note_idle_templates(std::span<Part* const> parts) {
  std::set<std::string_view> busy;
  for (const Part* part : parts) {
    for (const auto& [title, source] : part->plan.templates) {
      if (!shows_templates(*part) || part->output.contains("# Source: " + title + "\n"))
        busy.insert(source->name());
    }
  }
  for (Part* part : parts) {
    for (const auto& [title, source] : part->plan.templates) {
      const std::string_view text = source->text();
      const bool asks_cluster = text.contains("APIVersions.Has") || text.contains("lookup ");
      const bool is_helper = fs::path(title).filename().native().starts_with('_');
      if (busy.contains(source->name()) || is_helper || !(part->is_guess || asks_cluster) ||
          !writes_routes(text))
        continue;
      part->plan.unread.push_back(
          {.role = Unread::Role::kSetting,
           .source = source,
           .span = {1, 1, 0},
           .noun = "template",
           .name = title,
           .reason = "it gives nothing here, but may with other values or in a cluster",
           .hash = hash64(text, hash_named_values(text, part->plan))});
    }
  }
}

}  // namespace minke::repository
