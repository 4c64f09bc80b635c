#include "compiler/cluster/publisher.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "runtime/artifact/artifact.h"
#include "runtime/artifact/decode.h"
#include "runtime/base/file.h"
#include "runtime/base/log.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

// The gateway is loading the tables just then, and should not have to share a core with LLVM.
constexpr Duration kCompilerDelay{25};
// LLVM rests for as long as it last worked, up to this.
constexpr Duration kLongestCompilerRest{5000};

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

// The header has a checksum, so it mostly saves reading the rest.
bool holds_bytes(const std::string& path, const std::string& bytes) {
  if (!looks_like_artifact(path)) return false;
  std::string header(sizeof(format::Header), '\0');
  std::ifstream(path).read(header.data(), std::ssize(header));
  return bytes.starts_with(header) && read_file(path, kMaxArtifactBytes) == bytes;
}

}  // namespace

Publisher::Publisher(PublishOptions options)
    : options_(std::move(options)),
      cache_{.folder = options_.cache_folder},
      compiler_([this](const std::stop_token& stop) { compile_when_asked(stop); }) {}

Result<> Publisher::publish(const std::shared_ptr<const Table>& table) {
  const std::scoped_lock lock(mutex_);
  if (table != table_) {
    table_ = table;
    addresses_ = link::addresses_of(*table);
    draft_.reset();
  }
  return bring_up_to_date();
}

bool Publisher::set_addresses(NewAddresses addresses) {
  const std::scoped_lock lock(mutex_);
  bool differs = false;
  for (auto& [backend, list] : addresses) {
    differs |= addresses_.at(backend) != list;
    addresses_[backend] = std::move(list);
  }
  is_finished_ &= !differs;
  return differs;
}

bool Publisher::is_compiling() const {
  const std::scoped_lock lock(mutex_);
  return compiling_ || wants_compiler_;
}

Result<> Publisher::bring_up_to_date() {
  Result<> done = draft_ ? Result<>() : link_table();
  if (done && !is_finished_) done = finish_draft();
  return done ? write() : done;
}

Result<> Publisher::link_table() {
  auto draft = link::link_draft(
      *table_, {.targets = options_.targets, .cached_code_only = true, .cache = &cache_});
  if (!draft) return fail(draft);
  draft_ = std::move(*draft);
  is_finished_ = false;
  wants_compiler_ = draft_->awaits_code;
  asked_.notify_one();
  return {};
}

Result<> Publisher::finish_draft() {
  auto bytes = draft_->finish(addresses_);
  if (!bytes) return fail(bytes);
  if (*bytes != bytes_) file_stamp_.clear();
  // After a restart, the file may have the code that the cache lacks.
  if (bytes_.empty() && draft_->awaits_code && addresses_ == link::addresses_of(*table_) &&
      holds_table(options_.path, *table_))
    file_stamp_ = stamp_of(options_.path);
  bytes_ = std::move(*bytes);
  is_finished_ = true;
  return {};
}

Result<> Publisher::write() {
  if (file_stamp_ == stamp_of(options_.path)) return {};
  const bool differs = !holds_bytes(options_.path, bytes_);
  if (differs) {
    if (auto written = replace_file(options_.path, bytes_); !written) return written;
  }
  file_stamp_ = stamp_of(options_.path);
  log::info("{} {}: {} in {}{}", differs ? "published" : "kept", options_.path,
            plural(table_->route_count(), "route"), plural(table_->sets.size(), "set"),
            draft_->awaits_code ? "; native code follows" : "");
  return {};
}

void Publisher::compile_when_asked(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Clock::time_point rested;
  while (asked_.wait(lock, stop, [&] { return wants_compiler_; })) {
    const Clock::time_point start = std::max(rested, Clock::now() + kCompilerDelay);
    asked_.wait_until(lock, stop, start, [] { return false; });
    if (stop.stop_requested()) return;
    if (!std::exchange(wants_compiler_, false)) continue;
    if (const Result<> compiled = compile(lock); !compiled) log::error("{}", compiled.error());
    const Clock::time_point end = Clock::now();
    rested = end + std::min<Clock::duration>(end - start, kLongestCompilerRest);
  }
}

// Changes go on being published while LLVM runs.
Result<> Publisher::compile(std::unique_lock<std::mutex>& lock) {
  compiling_ = true;
  const std::shared_ptr<const Table> table = table_;
  link::MatcherCache cache = cache_;
  lock.unlock();
  auto draft = link::link_draft(*table, {.targets = options_.targets, .cache = &cache});
  lock.lock();
  compiling_ = false;
  if (!draft) return fail("{}; changed sets are served from their tables", draft.error());
  // The table may have moved on, but most of its sets have not.
  cache.last_build.merge(cache_.last_build);
  cache_ = std::move(cache);
  draft_ = table == table_ ? std::optional(std::move(*draft)) : std::nullopt;
  is_finished_ = false;
  return bring_up_to_date();
}

}  // namespace minke::cluster
