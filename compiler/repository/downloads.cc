// What --fetch downloads, and its cache.
#include <re2/re2.h>
#include <unistd.h>

#include "compiler/repository/tools.h"
#include "compiler/repository/value.h"
#include "runtime/base/file.h"
#include "runtime/base/hash.h"

namespace minke::repository {
namespace {

bool is_web_url(const std::string& url) {
  return url.starts_with("https://") || url.starts_with("http://");
}

// A full version or a commit names the same files for ever.
bool is_pinned(const std::string& version) {
  static const RE2 kPinned(R"(v?\d+\.\d+\.\d+([-+][\w.+-]+)?|(sha256:)?[0-9a-f]{40,64})");
  return RE2::FullMatch(version, kPinned);
}

// The name of a download that may move holds the hour, so that nothing is replaced while in use.
std::string download_name(const std::string& key, bool pinned) {
  const auto age = std::chrono::system_clock::now().time_since_epoch();
  return fmt::format("remote-{}", fingerprint(key).substr(0, 24)) +
         (pinned ? "" : fmt::format("-{}", age / kMovingDownloadLife));
}

void remove_stale(const fs::path& cache) {
  constexpr size_t kPinnedNameSize = 31;
  std::error_code ignored;
  for (const fs::path& name : Files::list(cache)) {
    const auto age = fs::file_time_type::clock::now() - fs::last_write_time(cache / name, ignored);
    if (name.native().size() > kPinnedNameSize && age > 24 * kMovingDownloadLife)
      fs::remove_all(cache / name, ignored);
  }
}

}  // namespace

const Result<fs::path>& Tools::cached(const std::string& key, bool is_pinned,
                                      const Download& download) {
  return downloads_.get(key, [&]() -> Result<fs::path> {
    std::error_code error;
    const auto cache = options_.cache_folder.empty()
                           ? new_folder("downloads")
                           : fs::path(options_.cache_folder) / "downloads";
    if (!cache) return cache;
    const fs::path kept = *cache / download_name(key, is_pinned);
    if (is_folder(kept)) return fs::canonical(kept, error);
    const fs::path partial = fmt::format("{}.partial-{}", kept.string(), ::getpid());
    fs::create_directories(partial, error);
    if (error) return fail("cannot make {}: {}", partial.string(), error.message());
    remove_stale(*cache);
    const Result<fs::path> made = download(partial);
    // If another run was quicker, this fails and its copy serves.
    if (made) fs::rename(*made, kept, error);
    fs::remove_all(partial, error);
    if (!made) return made;
    if (!is_folder(kept)) return fail("the download cannot be kept in {}", cache->string());
    return fs::canonical(kept, error);
  });
}

const Result<fs::path>& Tools::fetch_chart(const RemoteChart& chart) {
  const std::string key =
      fmt::format("chart {} {} {}", chart.repository, chart.name, chart.version);
  return cached(key, is_pinned(chart.version), [&](const fs::path& folder) -> Result<fs::path> {
    std::vector<std::string> words = {"helm", "pull", "--untar"};
    const bool is_digest = chart.version.starts_with("sha256:");
    if (!chart.version.empty() && !is_digest) words.push_back("--version=" + chart.version);
    if (chart.plain_http) words.emplace_back("--plain-http");
    if (chart.repository.starts_with("oci://")) {
      std::string url = chart.repository;
      if (!chart.name.empty()) url += (url.ends_with('/') ? "" : "/") + chart.name;
      words.insert(words.end(), {"--", is_digest ? url + "@" + chart.version : url});
    } else if (is_web_url(chart.repository)) {
      words.insert(words.end(), {"--repo=" + chart.repository, "--", chart.name});
    } else {
      return fail("a chart's repository needs an http, https or oci URL");
    }
    if (const auto pulled = run(words, folder, Network::kHttp); !pulled) return fail(pulled);
    for (const fs::path& name : Files::list(folder)) {
      if (is_file(folder / name / "Chart.yaml")) return folder / name;
    }
    return fail("the download holds no chart");
  });
}

const Result<fs::path>& Tools::fetch_git(const std::string& url, const std::string& revision) {
  const std::string key = fmt::format("git {} {}", url, revision);
  return cached(key, is_pinned(revision), [&](const fs::path& folder) -> Result<fs::path> {
    if (revision.starts_with('-')) return fail("{} is no revision", revision);
    const std::vector<std::vector<std::string>> steps = {
        {"git", "init", "--quiet", "--template="},
        {"git", "fetch", "--quiet", "--depth=1", "--", url, revision.empty() ? "HEAD" : revision},
        {"git", "-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "FETCH_HEAD"}};
    for (const auto& words : steps) {
      if (const auto done = run(words, folder, Network::kHttpAndGit); !done) return fail(done);
    }
    std::error_code ignored;
    fs::remove_all(folder / ".git", ignored);
    return folder;
  });
}

const Result<fs::path>& Tools::fetch_file(const std::string& url) {
  return cached("file " + url, false, [&](const fs::path& folder) -> Result<fs::path> {
    if (!is_web_url(url)) return fail("{} is no http or https URL", url);
    // Without git, kustomize cannot take the URL for a base, whose references nobody has checked.
    const Value kustomization = {{"resources", Value::array({url})}};
    const auto objects =
        run_staged({Tool::kKustomize, {"."}, {{"kustomization.yaml", to_text(kustomization)}}},
                   Network::kHttp);
    if (!objects) return fail(objects);
    if (const auto kept = replace_file(folder / "objects.yaml", *objects); !kept) return fail(kept);
    return folder;
  });
}

}  // namespace minke::repository
