// Argo CD's ApplicationSet, where the repository alone says which Applications it makes, and its
// template only names parameters.
#include <fnmatch.h>

#include <algorithm>

#include "compiler/repository/deployers.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

using Parameters = std::map<std::string, std::string>;
using Generated = Result<std::vector<Parameters>>;

void flatten(const Value& value, const std::string& prefix, Parameters& parameters) {
  if (!value.is_object()) {
    parameters[prefix] = scalar_text(value);
    return;
  }
  for (const auto& [key, child] : value.items())
    flatten(child, prefix.empty() ? key : fmt::format("{}.{}", prefix, key), parameters);
}

// Both spellings: {{path}} and {{path[0]}}, and Go's {{.path.path}} and {{index .path.segments 0}}.
void add_path(const fs::path& folder, Parameters& parameters) {
  parameters["path"] = parameters["path.path"] = folder;
  std::string name = parameters["path.basename"] = folder.filename();
  std::ranges::replace_if(name, [](char c) { return !is_alnum(c) && c != '.'; }, '-');
  parameters["path.basenameNormalized"] = to_lower(name);
  size_t index = 0;
  for (const fs::path& segment : folder) {
    parameters[fmt::format("path[{}]", index)] = segment;
    parameters[fmt::format("index .path.segments {}", index++)] = segment;
  }
}

// Fails on anything in {{ }} but a parameter's name.
Result<> fill_in(Value& value, const Parameters& parameters) {
  if (value.is_structured()) {
    for (Value& child : value) {
      if (auto filled = fill_in(child, parameters); !filled) return filled;
    }
  }
  if (!value.is_string()) return {};
  auto& text = value.get_ref<std::string&>();
  for (size_t at = 0; (at = text.find("{{", at)) != std::string::npos;) {
    const size_t end = text.find("}}", at);
    std::string_view name = trim(std::string_view(text).substr(at + 2, end - at - 2));
    if (name.starts_with('.')) name.remove_prefix(1);
    const auto found = parameters.find(std::string(name));
    if (end == std::string::npos || found == parameters.end() ||
        text.size() > kMaxRenderOutputBytes / kMaxRenders)
      return fail("its template does more than name parameters");
    text.replace(at, end + 2 - at, found->second);
    at += found->second.size();
  }
  return {};
}

class Generator {
 public:
  explicit Generator(const Request& request)
      : files_(request.planning.files), home_(request.parent.home) {}

  Generated generate(const Value& generator) {
    if (generator.is_object() && generator.size() == 1) {
      const Value& options = generator.front();
      if (options.contains("template") || options.contains("pathParamPrefix") ||
          options.contains("elementsYaml"))
        return fail("its generator has options that minke does not read");
      if (generator.contains("list")) return from_list(options);
      if (generator.contains("git")) return from_git(options);
      if (generator.contains("matrix")) return from_matrix(list_at(options, "generators"));
    }
    return fail("its generator needs more than the repository");
  }

  // Of all that the git generators at any depth take from the repository.
  uint64_t hash_inputs(const Value& value) {
    uint64_t hash = 0;
    if (const Value& git = value_at(value, "git"); git.is_object()) {
      const Generated rows = from_git(git);
      if (rows) hash = hash64(to_text(*rows));
      for (const fs::path& file : used)
        hash += hash64(to_text(value_or_null(files_.bytes(file).value_or(""))));
    } else if (value.is_structured()) {
      for (const Value& child : value) hash += hash_inputs(child);
    }
    return hash;
  }

  std::set<fs::path> used;

 private:
  static Generated from_list(const Value& options) {
    std::vector<Parameters> all;
    for (const Value& element : list_at(options, "elements"))
      flatten(element, "", all.emplace_back());
    return all;
  }

  Generated from_matrix(const Value::array_t& pair) {
    if (pair.size() != 2) return fail("its matrix does not have two generators");
    Generated rows = generate(pair[0]);
    if (!rows) return rows;
    std::vector<Parameters> all;
    for (const Parameters& row : *rows) {
      Value second = pair[1];
      if (const auto filled = fill_in(second, row); !filled) return fail(filled);
      Generated columns = generate(second);
      if (!columns) return columns;
      for (const Parameters& column : *columns)
        all.emplace_back(row).insert(column.begin(), column.end());
      if (all.size() > kMaxRenders) return fail("it makes more Applications than the limit");
    }
    return all;
  }

  Generated from_git(const Value& options) {
    const bool wants_files = options.contains("files");
    const Value::array_t& globs = list_at(options, wants_files ? "files" : "directories");
    std::map<fs::path, fs::path> found;
    for (const Value& glob : globs) {
      if (value_at(glob, "exclude") == true) continue;
      const std::string pattern = text_at(glob, "path");
      const fs::path fixed =
          fs::path(pattern.substr(0, pattern.find_first_of("*?["))).parent_path();
      const auto start = find_in_repository(files_, home_, fixed.native());
      if (!start) return fail("its generator reads another repository");
      find_matches(*start, fixed, pattern, wants_files, found);
    }
    std::vector<Parameters> all;
    for (const auto& [path, real] : found) {
      const bool is_excluded = std::ranges::any_of(globs, [&](const Value& glob) {
        return value_at(glob, "exclude") == true &&
               ::fnmatch(text_at(glob, "path").c_str(), path.c_str(), FNM_PATHNAME) == 0;
      });
      if (is_excluded) continue;
      if (wants_files) used.insert(real);
      const Value content = wants_files ? value_or_null(files_.bytes(real).value_or("")) : Value();
      for (const Value& entry : content.is_array() ? content : Value::array({content})) {
        Parameters& parameters = all.emplace_back();
        flatten(entry, "", parameters);
        add_path(wants_files ? path.parent_path() : path, parameters);
        if (wants_files) parameters["path.filename"] = path.filename();
        flatten(value_at(options, "values"), "values", parameters);
      }
    }
    return all;
  }

  // For files, Argo CD's * matches across folders.
  void find_matches(const fs::path& folder, const fs::path& under, const std::string& pattern,
                    bool wants_files, std::map<fs::path, fs::path>& found) const {
    for (const fs::path& name : Files::list(folder)) {
      const auto real = files_.resolve(folder, name.native());
      if (!real || name.native().starts_with('.')) continue;
      const fs::path path = under / name;
      if (is_file(*real) == wants_files &&
          ::fnmatch(pattern.c_str(), path.c_str(), wants_files ? 0 : FNM_PATHNAME) == 0)
        found[path] = *real;
      if (*real == folder / name && is_folder(*real))
        find_matches(*real, path, pattern, wants_files, found);
    }
  }

  Files& files_;
  fs::path home_;
};

Result<> add_applications(const Request& request, Part& part) {
  if (request.spec().contains("templatePatch"))
    return fail("its template does more than name parameters");
  Generator generator(request);
  for (const Value& entry : list_at(request.spec(), "generators")) {
    const Generated generated = generator.generate(entry);
    if (!generated) return fail(generated);
    for (const Parameters& parameters : *generated) {
      Value application = value_at(request.spec(), "template");
      if (auto filled = fill_in(application, parameters); !filled) return filled;
      merge_values(application, {{"apiVersion", "argoproj.io/v1alpha1"}});
      const std::string name = text_at(application, "metadata.name");
      part.objects.push_back({std::move(application), request.object.place, "Application",
                              request.object.name_space, name});
    }
  }
  part.plan.used = std::move(generator.used);
  return {};
}

}  // namespace

Part argo_application_set(const Request& request) {
  Part part = request.parent.child(request.object);
  if (const auto added = add_applications(request, part); !added) {
    part.objects.clear();
    part.give_up(added.error(), "",
                 hash64(to_text(request.spec()),
                        Generator(request).hash_inputs(value_at(request.spec(), "generators"))));
  }
  return part;
}

}  // namespace minke::repository
