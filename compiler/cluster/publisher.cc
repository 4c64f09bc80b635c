#include "compiler/cluster/publisher.h"

#include <sys/stat.h>

#include "runtime/artifact/artifact.h"
#include "runtime/artifact/decode.h"
#include "runtime/base/file.h"
#include "runtime/base/log.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

std::string stamp_of(const std::string& path) {
  struct stat info{};
  if (::stat(path.c_str(), &info) != 0) return "absent";
  return fmt::format("{} {} {}.{}", info.st_ino, info.st_size, info.st_mtim.tv_sec,
                     info.st_mtim.tv_nsec);
}

bool holds_table(const std::string& path, const Table& table) {
  const auto artifact = Artifact::load(path);
  return artifact && decode_table(**artifact) == table;
}

}  // namespace

Publisher::Publisher(PublishOptions options)
    : options_(std::move(options)),
      cache_{.folder = options_.cache_folder},
      compiler_([this](const std::stop_token& stop) { compile_when_asked(stop); }) {}

Result<> Publisher::publish(const std::shared_ptr<const Table>& table) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const Table> before = std::exchange(table_, table);
  if (bytes_.empty() || (before != table && *before != *table)) {
    if (auto linked = link_table(); !linked) return linked;
    wants_compiler_ = lacks_code_;
    asked_.notify_one();
    // After a restart, the file may have the code that the cache lacks.
    if (!before && lacks_code_ && holds_table(options_.path, *table))
      file_stamp_ = stamp_of(options_.path);
  }
  return write();
}

bool Publisher::is_compiling() const {
  const std::scoped_lock lock(mutex_);
  return compiling_ || wants_compiler_;
}

Result<> Publisher::link_table() {
  bytes_.clear();
  file_stamp_.clear();
  auto linked = link::link_artifact(
      *table_, {.targets = options_.targets, .cached_code_only = true, .cache = &cache_});
  if (!linked) return fail(linked);
  bytes_ = std::move(linked->bytes);
  lacks_code_ = linked->awaits_code;
  return {};
}

Result<> Publisher::write() {
  if (file_stamp_ == stamp_of(options_.path)) return {};
  const bool differs =
      !looks_like_artifact(options_.path) || read_file(options_.path, kMaxArtifactBytes) != bytes_;
  if (differs) {
    if (auto written = replace_file(options_.path, bytes_); !written) return written;
  }
  file_stamp_ = stamp_of(options_.path);
  log::info("{} {}: {} in {}{}", differs ? "published" : "kept", options_.path,
            plural(table_->route_count(), "route"), plural(table_->sets.size(), "set"),
            lacks_code_ ? "; native code follows" : "");
  return {};
}

void Publisher::compile_when_asked(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (asked_.wait(lock, stop, [&] { return wants_compiler_; }) && !stop.stop_requested()) {
    wants_compiler_ = false;
    compiling_ = true;
    const std::shared_ptr<const Table> table = table_;
    link::MatcherCache cache = cache_;
    lock.unlock();
    const auto compiled =
        link::link_artifact(*table, {.targets = options_.targets, .cache = &cache});
    lock.lock();
    compiling_ = false;
    if (!compiled) {
      log::error("{}; changed sets are served from their tables", compiled.error());
      continue;
    }
    // The table may have moved on, but most of its sets have not.
    cache.last_build.merge(cache_.last_build);
    cache_ = std::move(cache);
    Result<> published = link_table();
    if (published) published = write();
    if (!published) log::error("{}", published.error());
    wants_compiler_ &= lacks_code_;
  }
}

}  // namespace minke::cluster
