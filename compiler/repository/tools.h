// Runs kustomize, helm and git. A render sees only a private copy of the files that it needs.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/repository/files.h"
#include "compiler/repository/limits.h"
#include "runtime/base/scratch_folder.h"

namespace minke::repository {

struct ToolOptions {
  bool fetch = false;
  std::string cache_folder;  // For downloads. Empty: they last only for this run.
  std::chrono::milliseconds timeout = kDefaultRenderTimeout;
};

using Progress = std::function<void(size_t done, size_t total)>;  // Of renders.

enum class Tool : uint8_t { kNone, kKustomize, kHelm };

// All that a render's output depends on.
struct Invocation {
  Tool tool = Tool::kNone;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> files;  // Contents, by a path from the tool's own folder.

  std::string key() const;
};

struct RemoteChart {
  std::string repository;  // An http, https or oci URL.
  std::string name;        // Empty if an oci URL names the chart itself.
  std::string version;
  bool plain_http = false;
};

// Safe to call from several threads. Equal work is done once.
class Tools {
 public:
  explicit Tools(ToolOptions options) : options_(std::move(options)) {}

  // Empty if the tool is on PATH, and otherwise a sentence that says what is missing.
  static std::string missing(Tool tool);

  const Result<std::string>& render(const Invocation& invocation);

  // Each download gives a folder. None may be called unless can_fetch().
  bool can_fetch() const { return options_.fetch; }
  const Result<fs::path>& fetch_chart(const RemoteChart& chart);
  const Result<fs::path>& fetch_git(const std::string& url, const std::string& revision);
  // The folder holds the file as objects.yaml.
  const Result<fs::path>& fetch_file(const std::string& url);

 private:
  enum class Network : uint8_t { kOff, kHttp, kHttpAndGit };
  using Download = std::function<Result<fs::path>(const fs::path& empty_folder)>;

  Result<fs::path> new_folder(const std::string& name);
  Result<std::string> run(const std::vector<std::string>& words, const fs::path& folder,
                          Network network) const;
  Result<std::string> run_staged(const Invocation& invocation, Network network);
  const Result<fs::path>& cached(const std::string& key, bool is_pinned, const Download& download);

  ToolOptions options_;
  std::mutex scratch_mutex_;
  ScratchFolder scratch_;
  OncePerKey<Result<std::string>> renders_;
  OncePerKey<Result<fs::path>> downloads_;
};

}  // namespace minke::repository
