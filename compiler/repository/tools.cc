#include "compiler/repository/tools.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "compiler/diag/excerpt.h"
#include "compiler/objects/words.h"
#include "runtime/base/hash.h"
#include "runtime/base/process.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

// An absolute path, since tools run among the repository's files, where "." on PATH would find
// a program of the repository's own. Empty if there is none.
std::string find_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
    const fs::path program = fs::path(folder) / name;
    if (program.is_absolute() && is_file(program) && ::access(program.c_str(), X_OK) == 0)
      return program;
  }
  return "";
}

std::vector<std::string> command_of(Tool tool) {
  if (tool == Tool::kHelm) return {"helm", "template"};
  if (!find_program("kustomize").empty()) return {"kustomize", "build"};
  return {"kubectl", "kustomize"};
}

// An old kustomize fills a generator's keys from its environment, where CI keeps its secrets. So a
// render gets only what a version manager's wrapper needs to find the real program.
bool is_needed_offline(std::string_view variable) {
  return std::ranges::any_of(
      std::array{"PATH=", "HOME=", "TMPDIR=", "XDG_", "ASDF_", "MISE_", "AQUA_"},
      [&](const char* start) { return variable.starts_with(start); });
}

// The tool's last word, without the advice to run it again.
std::string error_line(std::string_view errors) {
  constexpr size_t kLongest = 600;
  if (const size_t at = errors.rfind("Error: "); at != std::string_view::npos) {
    const size_t line = errors.rfind('\n', at);
    errors.remove_prefix(line == std::string_view::npos ? 0 : line + 1);
  }
  if (errors.starts_with("Error: ")) errors.remove_prefix(std::string_view("Error: ").size());
  std::string line(first_characters(trim(errors.substr(0, errors.find("\n\n"))), kLongest));
  std::ranges::replace(line, '\n', ' ');
  return line;
}

Result<> write_files(const fs::path& folder, const std::map<std::string, std::string>& files) {
  for (const auto& [name, bytes] : files) {
    const fs::path path = folder / name;
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
      return fail("cannot write a temporary copy of {}: {}", name, errno_text());
  }
  return {};
}

}  // namespace

std::string Invocation::key() const {
  std::string text = std::to_string(static_cast<int>(tool));
  for (const std::string& argument : arguments) text += fingerprint(argument);
  for (const auto& [name, bytes] : files) text += fingerprint(name) + fingerprint(bytes);
  return fingerprint(text);
}

std::string Tools::missing(Tool tool) {
  if (tool == Tool::kNone || !find_program(command_of(tool)[0]).empty()) return "";
  return tool == Tool::kHelm ? "helm is not on PATH" : "neither kustomize nor kubectl is on PATH";
}

const Result<std::string>& Tools::render(const Invocation& invocation) {
  return renders_.get(invocation.key(), [&] { return run_staged(invocation, Network::kOff); });
}

Result<fs::path> Tools::new_folder(const std::string& name) {
  const std::scoped_lock lock(scratch_mutex_);
  if (scratch_.path().empty()) {
    if (const auto created = scratch_.create(); !created) return fail(created);
  }
  std::error_code error;
  fs::create_directory(scratch_.path() / name, error);
  if (error) return fail("cannot make a temporary folder: {}", error.message());
  return scratch_.path() / name;
}

Result<std::string> Tools::run_staged(const Invocation& invocation, Network network) {
  const auto folder = new_folder(invocation.key());
  if (!folder) return fail(folder);
  if (const auto written = write_files(*folder, invocation.files); !written) return fail(written);
  std::vector<std::string> words = command_of(invocation.tool);
  words.insert(words.end(), invocation.arguments.begin(), invocation.arguments.end());
  Result<std::string> output = run(words, *folder, network);
  if (!output) {
    replace_all(output.error(), (*folder / "repository/").native(), "");
    replace_all(output.error(), (*folder / "").native(), "");
  }
  std::error_code ignored;
  fs::remove_all(*folder, ignored);
  return output;
}

Result<std::string> Tools::run(const std::vector<std::string>& words, const fs::path& folder,
                               Network network) const {
  std::vector<std::string> arguments = words;
  arguments[0] = find_program(words[0]);
  if (arguments[0].empty()) return fail("{} is not on PATH", words[0]);
  // Of two variables with one name, some programs take the first and some the last.
  std::vector<std::string> variables = {
      "HELM_PLUGINS=" + (folder / "no-plugins").string(), "GIT_TERMINAL_PROMPT=0",
      network == Network::kHttpAndGit ? "GIT_ALLOW_PROTOCOL=http:https:ssh"
                                      : "GIT_ALLOW_PROTOCOL=none",
      "KUBECONFIG=/dev/null"};
  const size_t own = variables.size();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry, name = variable.substr(0, variable.find('=') + 1);
    const bool is_set = std::ranges::any_of(std::span(variables).first(own),
                                            [&](const auto& set) { return set.starts_with(name); });
    // A git hook's variables would make git work on the user's own repository.
    const bool is_hooks =
        name == "GIT_DIR=" || name == "GIT_WORK_TREE=" || name == "GIT_INDEX_FILE=";
    if (!is_set && !is_hooks && (network != Network::kOff || is_needed_offline(variable)))
      variables.emplace_back(variable);
  }

  std::string output;
  const auto take = [&](std::string_view more) -> Result<> {
    if (output.append(more).size() <= kMaxRenderOutputBytes) return {};
    return fail("{} printed more than the limit of {} MiB", words[0], kMaxRenderOutputBytes >> 20);
  };
  const auto finished = run_program(arguments, {.timeout = options_.timeout,
                                                .take_output = take,
                                                .folder = folder,
                                                .environment = std::move(variables),
                                                .max_memory_bytes = kMaxRenderMemoryBytes});
  if (!finished) {
    std::string message = finished.error();
    replace_all(message, (fs::path(arguments[0]).parent_path() / "").native(), "");
    return fail("{}", message);
  }
  if (finished->status != 0) return fail("{}: {}", words[0], error_line(finished->errors));
  return output;
}

}  // namespace minke::repository
